// Which repository scripts and functions ran. A file whose functions we cannot vouch for is reported as
// opened, so that all of it counts.
const compiled = require("./compiled.cjs");
const inspector = require("./inspector.cjs");
const { scriptPath } = require("./paths.cjs");
const { locate } = require("./script.cjs");

/** @typedef {import("./log.cjs").Event} Event */

const INITIALIZER = /^<\w+_initializer>$/;
// Coverage keeps finished sandboxes alive until it restarts, and restarting is slow.
const LEAK_BYTES = 200e6;

const { memoryUsage } = process;
/** @type {Map<string, Event>} */
const found = new Map();
/** @type {Map<string, string>} The text of each script whose top level ran while we watched, by id. */
const evaluated = new Map();
/** @type {Set<string>} Files that ran before we watched, or that outlive a sandbox. */
const shared = new Set();
/** @type {Set<string>} */
const sandboxed = new Set();
let isSandbox = false;
/** @type {number | undefined} */
let lowestHeap;

function start() {
  noteShared();
  inspector.startCoverage();
}

function startSandbox() {
  noteShared();
  isSandbox = true;
  found.clear();
  evaluated.clear();
  compiled.renew();
  const { heapUsed } = memoryUsage();
  if (lowestHeap === undefined || heapUsed > lowestHeap + LEAK_BYTES) {
    inspector.startCoverage();
    lowestHeap = heapUsed;
  }
  lowestHeap = Math.min(lowestHeap, heapUsed);
}

function noteShared() {
  for (const path of compiled.paths()) (isSandbox ? sandboxed : shared).add(path);
  for (const file of Object.keys(require.cache)) {
    // Runners read manifests this way, and nothing in one runs.
    const path = !file.endsWith(".json") && scriptPath(file);
    if (path) shared.add(path);
  }
}

function events() {
  const scripts = inspector.takeCoverage().flatMap(({ scriptId, url, functions }) => {
    const path = scriptPath(url);
    if (!path) return [];
    const called = functions.filter(({ ranges }) => ranges[0].count > 0);
    if (!called.length) return [];
    const [{ functionName, ranges }] = called;
    const isNew = !evaluated.has(scriptId) && !functionName && ranges[0].startOffset === 0;
    const text = isNew ? compiled.textOf(path, ranges[0].endOffset) : undefined;
    if (text !== undefined) evaluated.set(scriptId, text);
    return [{ scriptId, path, called, isNative: isNew && text === undefined }];
  });

  const native = isSandbox ? [] : scripts.filter(({ isNative }) => isNative).map(({ scriptId }) => scriptId);
  for (const [index, text] of inspector.textsOf(native).entries()) evaluated.set(native[index], text);

  for (const { scriptId, path, called } of scripts) {
    const text = evaluated.get(scriptId);
    if (text === undefined) {
      // A sandbox's script is either left over from an earlier test file, or ambiguous.
      if (compiled.paths().includes(path)) add({ kind: "opened", path });
      else if (!sandboxed.has(path)) shared.add(path);
      continue;
    }
    const ranges = called
      .filter(({ functionName }) => !INITIALIZER.test(functionName))
      .filter(({ functionName, ranges: [it] }) => functionName || it.endOffset - it.startOffset < text.length)
      .map(({ ranges }) => ranges[0]);
    for (const event of locate(path, text, ranges)) add(event);
  }
  const unseen = compiled.paths().filter((path) => !found.has(key({ kind: "loaded", path })));
  for (const path of [...shared, ...unseen]) add({ kind: "opened", path });
  return found.values();
}

/** @param {Event} event */
function add(event) {
  found.set(key(event), event);
}

/** @param {Event} event */
function key({ kind, line, path }) {
  return `${kind} ${line} ${path}`;
}

module.exports = { events, start, startSandbox };
