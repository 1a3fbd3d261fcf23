// Runs first in every Node process and thread below the test command, and works out what that one is.
// Launchers and a runner's main process only get idle hooks: coverage starts where test code runs.
const { existsSync, readFileSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

const { REVGRAPH_TRACE, REVGRAPH_TRACE_ROOT, REVGRAPH_TRACE_TESTS } = process.env;

try {
  if (REVGRAPH_TRACE && REVGRAPH_TRACE_ROOT) install(REVGRAPH_TRACE);
} catch {
  // Nothing gets `traced`, and the tests run as they would without us.
}

/** @param {string} inherited */
function install(inherited) {
  const { atExit, attempt } = require("./hooks.cjs");
  const log = require("./log.cjs");
  const trace = require("./trace.cjs");

  // A folder that has a log belongs to a traced process, so a test started this one.
  const parent = isMainThread
    ? existsSync(`${inherited}/log`) && inherited
    : require("./children.cjs").folderOfThread();
  if (parent) {
    log.nestIn(parent);
    log.write([{ kind: "started" }]);
    trace.start();
    atExit(() => log.write([...trace.events(), { kind: "finished" }]));
    return;
  }

  require("./jest.cjs").install();
  require("./vitest.cjs").install();
  const test = attempt(entryTest);
  if (!test) return;
  trace.start();
  atExit((code) => {
    const millis = Math.round(performance.now());
    trace.report(test);
    log.write([code ? { kind: "failed", test } : { kind: "passed", test, millis }]);
  });
}

/** The test file that this process runs as its program, as under node:test. */
function entryTest() {
  // The parent in `node --test` has test files for arguments too.
  const isParent = process.execArgv.includes("--test") && !process.env.NODE_TEST_CONTEXT;
  if (!isMainThread || isParent || !process.argv[1] || !REVGRAPH_TRACE_TESTS) return;
  const entry = require("./paths.cjs").inRepository(process.argv[1]);
  return entry && JSON.parse(readFileSync(REVGRAPH_TRACE_TESTS, "utf8")).includes(entry) ? entry : undefined;
}
