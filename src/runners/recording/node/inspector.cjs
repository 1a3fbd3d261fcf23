// This thread's connection to V8's coverage counters and scripts.

/** @type {import("node:inspector").Session | undefined} */
let session;

/** Counts from zero. That walks the heap and discards optimized code. */
function startCoverage() {
  // V8 has one set of counters, and reading resets them.
  if (process.env.NODE_V8_COVERAGE) return;
  if (session) post("Profiler.stopPreciseCoverage");
  else {
    session = new (require("node:inspector").Session)();
    session.connect();
    post("Profiler.enable");
  }
  // Counting calls would turn the optimizing compiler off.
  post("Profiler.startPreciseCoverage", { callCount: false, detailed: false });
}

/**
 * The functions that have run for the first time since the last call.
 * @returns {import("node:inspector").Profiler.ScriptCoverage[]}
 */
function takeCoverage() {
  return post("Profiler.takePreciseCoverage").result;
}

/**
 * @param {string[]} scriptIds
 * @returns {string[]}
 */
function textsOf(scriptIds) {
  if (!scriptIds.length) return [];
  // Only for a moment, because a debugger slows the tests and stops at `debugger` statements.
  post("Debugger.enable");
  try {
    return scriptIds.map((scriptId) => post("Debugger.getScriptSource", { scriptId }).scriptSource);
  } finally {
    post("Debugger.disable");
  }
}

/**
 * A session with its own thread answers before `post` returns.
 * @param {string} method
 * @param {object} [params]
 * @returns {any}
 */
function post(method, params) {
  let answer;
  session?.post(method, params, (error, result) => {
    if (!error) answer = result;
  });
  if (!answer) throw new Error(`${method} failed`);
  return answer;
}

module.exports = { startCoverage, takeCoverage, textsOf };
