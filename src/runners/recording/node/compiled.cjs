// Keeps the text of the repository scripts that runners compile through node:vm. V8's debugger has it
// too, but hashes every script in the process first, which takes longer than many a test file.
const vm = require("node:vm");
const { attempt, intercept } = require("./hooks.cjs");
const { scriptPath } = require("./paths.cjs");

// Where each function takes its options.
const COMPILERS = {
  Script: 1,
  SourceTextModule: 1,
  runInThisContext: 1,
  runInContext: 2,
  compileFunction: 2,
};

/** @type {Map<string, Set<string>>} */
const texts = new Map();
let suffix = "";
let round = 0;

function install() {
  for (const [name, at] of Object.entries(COMPILERS)) {
    intercept(vm, name, (call, args) => {
      const [text, options] = [args[0], args[at]];
      const path = attempt(() => scriptPath(options.filename ?? options.identifier));
      if (!path || typeof text !== "string") return call(args);
      const marked = options.cachedData ? text : text + suffix;
      texts.set(path, (texts.get(path) ?? new Set()).add(marked));
      return call([marked, ...args.slice(1)]);
    });
  }
}

/** V8 reports a function once, and reuses a script whose text it knows. A new comment makes it new. */
function renew() {
  texts.clear();
  suffix = `\n//${++round}`;
}

/**
 * The text of the script from `path` that has this length, if there is just one.
 * @param {string} path
 * @param {number} length
 */
function textOf(path, length) {
  const matching = [...(texts.get(path) ?? [])].filter((text) => text.length === length);
  return matching.length === 1 ? matching[0] : undefined;
}

module.exports = { install, paths: () => [...texts.keys()], renew, textOf };
