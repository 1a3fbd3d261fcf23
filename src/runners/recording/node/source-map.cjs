// Decodes source maps. `module.SourceMap` only looks backwards from a position, which cannot tell a
// function that has mappings of its own from a generated one.
const { readFileSync } = require("node:fs");
const { dirname, resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const { inRepository } = require("./paths.cjs");

const DIGITS = new Uint8Array(128);
for (const [value, digit] of [
  ..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
].entries()) {
  DIGITS[digit.charCodeAt(0)] = value;
}

/**
 * The map's sources, and its mappings: ascending `offsets` into the script, each with its origin.
 * @param {string} url
 * @param {string} script
 * @param {number[]} lineStarts
 */
function readSourceMap(url, script, lineStarts) {
  const inline = /^data:[^,]*;base64,/.exec(url);
  const file = inline ? script : follow(dirname(script), decodeURI(url));
  const json = inline ? Buffer.from(url.slice(inline[0].length), "base64") : readFileSync(file);
  /** @type {{sources: string[], sourcesContent?: string[], sourceRoot?: string, mappings: string}} */
  const map = JSON.parse(json.toString());
  const base = follow(dirname(file), map.sourceRoot ?? "");
  const sources = map.sources.map((source, index) => ({
    path: source ? inRepository(follow(base, source)) : undefined,
    content: map.sourcesContent?.[index],
  }));
  const mappings = decode(map.mappings, lineStarts).sort((a, b) => a.offset - b.offset);
  if (!mappings.length) return;
  return { sources, offsets: mappings.map(({ offset }) => offset), origins: mappings };
}

/**
 * @param {string} mappings
 * @param {number[]} lineStarts
 */
function decode(mappings, lineStarts) {
  const decoded = [];
  // Each field is relative to the last segment's: column, source, line, then two that we do not need.
  const fields = [0, 0, 1, 0, 0];
  for (const [row, segments] of mappings.split(";", lineStarts.length).entries()) {
    fields[0] = 0;
    for (let at = 0, field = 0, value = 0, bits = 0; at <= segments.length; at++) {
      if (at === segments.length || segments[at] === ",") {
        if (field >= 4)
          decoded.push({ offset: lineStarts[row] + fields[0], source: fields[1], line: fields[2] });
        field = 0;
        continue;
      }
      const digit = DIGITS[segments.charCodeAt(at)];
      value |= (digit & 31) << bits;
      bits += 5;
      if (digit & 32) continue;
      fields[field++] += value & 1 ? -(value >>> 1) : value >>> 1;
      value = bits = 0;
    }
  }
  return decoded;
}

/**
 * @param {string} folder
 * @param {string} reference
 */
function follow(folder, reference) {
  return reference.startsWith("file:") ? fileURLToPath(reference) : resolve(folder, reference);
}

/**
 * @param {number[]} ascending
 * @param {number} limit
 */
function countBelow(ascending, limit) {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

module.exports = { countBelow, readSourceMap };
