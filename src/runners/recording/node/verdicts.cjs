// The results that a runner's main process has seen. They are logged when it exits, because only then
// is it known whether the run was whole.
const { atExit } = require("./hooks.cjs");
const log = require("./log.cjs");
const { inRepository } = require("./paths.cjs");

/** @typedef {{file: string, state: "passed" | "failed" | "untraced", millis?: number, skipped?: string[]}} Run */

/**
 * @param {() => Run[]} runs
 * @param {() => boolean} wasCutShort
 */
function logAtExit(runs, wasCutShort) {
  atExit((code) => {
    const all = runs();
    // A failure that no file owns may be any file's.
    const isVoid = wasCutShort() || (code !== 0 && all.every(({ state }) => state !== "failed"));
    log.write(
      all.flatMap(({ file, state, millis = 0, skipped = [] }) => {
        const test = inRepository(file);
        if (!test) return [];
        if (isVoid || state !== "passed") return [{ kind: "failed", test }];
        return [
          ...skipped.map((path) => ({ kind: "skipped", test, path })),
          { kind: "passed", test, millis: Math.round(millis) },
        ];
      }),
    );
  });
}

module.exports = { logAtExit };
