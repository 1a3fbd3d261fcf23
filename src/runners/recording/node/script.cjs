// Relates a script, as V8 got it, to the repository files it came from.
const { readFileSync } = require("node:fs");
const { attempt } = require("./hooks.cjs");
const { onDisk } = require("./paths.cjs");
const { countBelow, readSourceMap } = require("./source-map.cjs");

/** @typedef {{startOffset: number, endOffset: number}} Range */
/** @typedef {import("./log.cjs").Event} Event */

// What vitest, jest 29 and `Module.wrap` put before a module. Source maps do not allow for it.
const WRAPPER =
  /^(?:'use strict';async \([^)]*\)=>\{\{|\(\{"Object\.<anonymous>":function\([^)]*\)\{|\(function \(exports, [^)]*\) \{ )/;
// tsx's wrapper, which its maps do allow for.
const TSX_WRAPPER = /^__filename=".*?";\(\(\)=>\{/;
const TRAILER = /^[\s});]*(?:\/\/.*(?:\r?\n[\s});]*|$))*$/;
const MAP_COMMENT = "//# sourceMappingURL=";

/**
 * The events for one evaluated script, of which the functions at `ranges` ran.
 * @param {string} path
 * @param {string} text
 * @param {Range[]} ranges
 * @returns {Generator<Event>}
 */
function* locate(path, text, ranges) {
  const shift = WRAPPER.exec(text)?.[0].length ?? 0;
  const body = text.slice(shift);
  const firstOffset = shift + (TSX_WRAPPER.exec(body)?.[0].length ?? 0);
  const spans = ranges
    .filter(({ startOffset }) => startOffset >= firstOffset)
    .map(({ startOffset, endOffset }) => [startOffset - shift, endOffset - shift]);
  const lineStarts = [0];
  for (let at = body.indexOf("\n"); at >= 0; at = body.indexOf("\n", at + 1)) lineStarts.push(at + 1);

  const isVerbatim = keepsPositions(withoutMark(body), read(path));
  if (isVerbatim) {
    yield { kind: "loaded", path };
    for (const [start] of spans) yield { kind: "ran", path, line: countBelow(lineStarts, start + 1) };
  }

  const mapUrl = mapUrlOf(body);
  // Tools disagree on whether the rarer line breaks count.
  const isMappable = mapUrl && !/\r(?!\n)|[\u2028\u2029]/.test(body);
  const map = isMappable ? attempt(() => readSourceMap(mapUrl, onDisk(path), lineStarts)) : undefined;
  if (!isVerbatim && !map?.sources.some((source) => source.path === path)) yield { kind: "opened", path };
  if (!map) return;

  const originals = map.sources.map(({ path, content }) => {
    const text = path && read(path);
    // A stale build, or a transform that left no map, has the lines of some other text.
    return text && (content == null || normalize(content) === normalize(text)) ? text : undefined;
  });
  for (const [index, { path }] of map.sources.entries()) {
    if (path) yield { kind: originals[index] ? "loaded" : "opened", path };
  }
  for (const [start, end] of spans) {
    const next = countBelow(map.offsets, start);
    const isMapped = map.offsets[next] < end;
    const origin = map.origins[isMapped ? next : next - 1];
    const original = origin && originals[origin.source];
    if (!original) continue;
    // A function with no mapping is a generated helper, unless the map is just too coarse to show it.
    if (isMapped || original.split("\n", origin.line)[origin.line - 1]?.includes(body.slice(start, end))) {
      yield { kind: "ran", path: map.sources[origin.source].path, line: origin.line };
    }
  }
}

/** @param {string} body */
function mapUrlOf(body) {
  const at = body.lastIndexOf(MAP_COMMENT);
  if (at < 0 || !TRAILER.test(body.slice(at))) return;
  return /^\S+/.exec(body.slice(at + MAP_COMMENT.length))?.[0];
}

/**
 * Whether `body` is `source`, at most with its types blanked out.
 * @param {string} body
 * @param {string} source
 */
function keepsPositions(body, source) {
  if (body.length < source.length) return false;
  if (!body.startsWith(source)) {
    for (let at = 0; at < source.length; at++) {
      // Stripping moves a bracket or adds a semicolon where the meaning would otherwise change.
      if (body[at] !== source[at] && (source[at] === "\n" || !/[^\S\n]|[;()]/.test(body[at]))) return false;
    }
  }
  return TRAILER.test(body.slice(source.length));
}

/** @param {string} path */
function read(path) {
  return withoutMark(readFileSync(onDisk(path), "utf8"));
}

/** @param {string} text */
function withoutMark(text) {
  return text.replace(/^\ufeff/, "");
}

/** @param {string} text */
function normalize(text) {
  return withoutMark(text).replaceAll("\r\n", "\n").trimEnd();
}

module.exports = { locate };
