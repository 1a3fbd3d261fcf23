// This process's folder and the JSON lines in it. The folder is made on first use.
const { closeSync, mkdtempSync, openSync, writeSync } = require("node:fs");
const { join } = require("node:path");

/** @typedef {{kind: string, test?: string, path?: string, line?: number, millis?: number}} Event */

let parent = process.env.REVGRAPH_TRACE ?? "";
/** @type {string | undefined} */
let own;

/** @param {string} folder */
function nestIn(folder) {
  parent = folder;
}

function folder() {
  own ??= mkdtempSync(join(parent, "node-"));
  return own;
}

/**
 * Avoids `appendFileSync`, which calls back into an `fs` that the test may have mocked.
 * @param {Event[]} events
 */
function write(events, into = folder()) {
  const bytes = Buffer.from(events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  const file = openSync(join(into, "log"), "a");
  try {
    for (let done = 0; done < bytes.length; ) done += writeSync(file, bytes, done);
  } finally {
    closeSync(file);
  }
}

/** A folder for one child to nest in, which tells its trace from those of its siblings. */
function reserve() {
  const reserved = mkdtempSync(join(folder(), "child-"));
  write([{ kind: "started" }, { kind: "finished" }], reserved);
  return reserved;
}

module.exports = { nestIn, reserve, write };
