// Names files as the log does: from the repository's root, with forward slashes.
const { realpathSync } = require("node:fs");
const { isAbsolute, join, relative, sep } = require("node:path");
const { fileURLToPath } = require("node:url");
const { attempt } = require("./hooks.cjs");

const DEPENDENCY = /(^|[\\/])node_modules([\\/]|$)/;

const root = process.env.REVGRAPH_TRACE_ROOT ?? "";
const realpath = realpathSync.native;
/** @type {Map<string, string | undefined>} */
const scriptPaths = new Map();

/**
 * The name of a path as it is spelled, unless it is outside the repository or in a dependency.
 * @param {string} file
 */
function nameOf(file) {
  const name = relative(root, file).replaceAll(sep, "/");
  return isAbsolute(name) || /^\.\.(\/|$)/.test(name) || DEPENDENCY.test(name) ? undefined : name;
}

/**
 * The name of what an existing path leads to: workspaces are links in node_modules.
 * @param {string} file
 */
function inRepository(file) {
  return attempt(() => nameOf(realpath(file)));
}

/**
 * The repository file that a script's name or URL stands for.
 * @param {string} url
 */
function scriptPath(url) {
  if (!scriptPaths.has(url)) {
    const file = url.startsWith("file:") ? attempt(() => fileURLToPath(url)) : url;
    // Loaders resolve links, so a script in node_modules is a dependency. Vite appends queries.
    const isCandidate =
      file && isAbsolute(file) && !file.startsWith(__dirname) && !DEPENDENCY.test(file.replace(root, ""));
    scriptPaths.set(url, isCandidate ? (inRepository(file) ?? inRepository(file.split("?")[0])) : undefined);
  }
  return scriptPaths.get(url);
}

/** @param {string} name */
function onDisk(name) {
  return join(root, name);
}

module.exports = { inRepository, nameOf, onDisk, scriptPath };
