// What this thread has done since `start`: the code that ran, the files read, the children started.
const { syncBuiltinESMExports } = require("node:module");
const children = require("./children.cjs");
const compiled = require("./compiled.cjs");
const coverage = require("./coverage.cjs");
const files = require("./files.cjs");
const { attempt } = require("./hooks.cjs");
const log = require("./log.cjs");

// Before any library takes its own copy of these functions.
files.install();
children.install();
compiled.install();
syncBuiltinESMExports();

/** Starts for good: test files that share a thread share modules, so their traces accumulate. */
function start() {
  files.start();
  children.start();
  attempt(coverage.start);
}

/** Starts afresh, for a test file that gets its own copy of every module. */
function startSandbox() {
  files.start();
  children.start();
  attempt(coverage.startSandbox);
}

function events() {
  return files.unwatched(() => [...coverage.events(), ...files.events(), ...children.events()]);
}

/**
 * Logs the trace as that of `test`, and tells whether that worked.
 * @param {string} test
 */
function report(test) {
  const found = attempt(events);
  if (found?.some(({ kind, path }) => kind === "loaded" && path === test)) {
    log.write([...found, { kind: "traced" }].map((event) => ({ ...event, test })));
    return true;
  }
  // Another project's trace of the same file must not pass for the whole.
  log.write([{ kind: "failed", test }]);
  return false;
}

module.exports = { events, report, start, startSandbox };
