// Hooks two of jest's modules as they load, which leaves every setting of the project alone.
const Module = require("node:module");
const { attempt, intercept } = require("./hooks.cjs");
const { inRepository } = require("./paths.cjs");
const trace = require("./trace.cjs");
const verdicts = require("./verdicts.cjs");

const CIRCUS = /[\\/]jest-circus[\\/](build[\\/])?runner\.js$/;
const RUNNER = /[\\/]jest-runner[\\/]build[\\/]index\.js$/;

function install() {
  intercept(Module.prototype, "load", (call, args, loaded) => {
    const result = call(args);
    if (CIRCUS.test(args[0])) attempt(() => traceFiles(loaded));
    else if (RUNNER.test(args[0])) attempt(() => watchResults(loaded.exports.default.prototype));
    return result;
  });
}

/**
 * Circus loads before the first file's `setupFiles`, and each trace starts where the last one ended.
 * @param {NodeJS.Module} circus
 */
function traceFiles(circus) {
  const [owner, name] = circus.exports.default ? [circus.exports, "default"] : [circus, "exports"];
  intercept(owner, name, async (call, args) => {
    try {
      return await call(args);
    } finally {
      const test = inRepository(args[4]);
      if (test) attempt(() => trace.report(test));
      trace.startSandbox();
    }
  });
  trace.startSandbox();
}

/** @param {object} runner */
function watchResults(runner) {
  /** @type {Map<object, import("./verdicts.cjs").Run>} */
  const runs = new Map();
  let wasCutShort = () => false;

  intercept(runner, "runTests", (call, args, self) => {
    const [tests, watcher] = args;
    attempt(() => {
      const all = () => [...runs.values()];
      if (!runs.size) verdicts.logAtExit(all, () => wasCutShort());
      // Projects run one after another, so a later one may never get to its share of a file.
      wasCutShort = () =>
        watcher.isInterrupted() || (self._globalConfig.bail && all().some(({ state }) => state === "failed"));
      for (const test of tests) runs.set(test, { file: test.path, state: "failed" });
      self.on("test-file-success", (/** @type {any[]} */ [test, result]) => {
        if (result.numFailingTests || result.testExecError) return;
        const state = CIRCUS.test(test.context.config.testRunner) ? "passed" : "untraced";
        runs.set(test, { file: test.path, state, millis: result.perfStats?.runtime });
      });
    });
    return call(args);
  });
}

module.exports = { install };
