// Source code and patches. The colours come from a rough lexer that serves every language.

import { count, el } from "./dom.js";

const KEYWORDS = new Set(
  `abstract and as async await break case catch class const continue def default defer del do elif else
  end enum except export extends false False final finally fn for from fun func function go if impl
  implements import in instanceof interface is lambda let local loop match mod mut namespace new nil
  None not null of or override package pass private protected pub public raise readonly return self
  static struct super switch then this throw throws trait true True try type typeof undefined use val
  var void when where while with yield`.split(/\s+/),
);

/** @type {Record<string, RegExp>} */
const COMMENTS = { python: /#.*/, ruby: /#.*/, lua: /--.*/ };
const USUAL_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const STRING = /"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|(?<![\w&<])'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[\s\S])*`/;

/**
 * @param {string} text
 * @param {string} language
 * @returns {[style: string, text: string][][]} the pieces of each line
 */
function lex(text, language) {
  const comment = COMMENTS[language] ?? USUAL_COMMENT;
  const token = new RegExp(`(${comment.source})|(${STRING.source})|(\\b\\d[\\w.]*)|[\\w$]+`, "g");
  /** @type {[string, string][][]} */
  const lines = [[]];
  const add = (/** @type {string} */ style, /** @type {string} */ piece) => {
    for (const [index, part] of piece.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (part) lines[lines.length - 1].push([style, part]);
    }
  };
  let done = 0;
  for (const { 0: whole, 1: isComment, 2: isString, 3: isNumber, index } of text.matchAll(token)) {
    const isKeyword = KEYWORDS.has(whole) && text[index - 1] !== ".";
    const style =
      (isComment && "comment") ||
      (isString && "string") ||
      (isNumber && "number") ||
      (isKeyword && "keyword");
    if (!style) continue;
    add("", text.slice(done, index));
    add(style, whole);
    done = index + whole.length;
  }
  add("", text.slice(done));
  return lines;
}

/**
 * The part of a line between two offsets.
 * @param {[string, string][]} pieces
 * @returns {Content}
 */
function paint(pieces, start = 0, end = Infinity) {
  let offset = 0;
  return pieces.map(([style, text]) => {
    const part = text.slice(Math.max(0, start - offset), Math.max(0, end - offset));
    offset += text.length;
    return part && style ? el(`span.${style}`, {}, part) : part;
  });
}

/**
 * @param {[string, string][]} pieces
 * @param {SourceLink[]} links
 * @param {(id: string) => string | null} href
 */
function linked(pieces, links, href) {
  const text = pieces.map((piece) => piece[1]).join("");
  const bytes = new TextEncoder().encode(text);
  /** @type {Content[]} */
  const content = [];
  let done = 0;
  for (const [, column, name, id] of links.toSorted((a, b) => a[1] - b[1])) {
    let start = new TextDecoder().decode(bytes.subarray(0, column - 1)).length;
    // The place of an import is that of its opening quote.
    if (!text.startsWith(name, start)) start += 1;
    if (start < done || !name || !text.startsWith(name, start)) continue;
    content.push(paint(pieces, done, start), el("a", { href: href(id), "data-id": id, title: id }, name));
    done = start + name.length;
  }
  return [content, paint(pieces, done)];
}

/**
 * @param {SourceRange} run
 * @param {string} language
 * @param {[first: number, last: number]} range the lines to show
 * @param {number} marked the line to point out
 * @param {Map<string, SourceLink[]>} links by line
 * @param {(id: string) => string | null} href
 */
export function sourceLines(run, language, [first, last], marked, links, href) {
  const lines = lex(run.text, language).slice(first - run.line, last - run.line + 1);
  return lines.map((pieces, index) => {
    const number = first + index;
    const text = linked(pieces, links.get(String(number)) ?? [], href);
    return el(
      number === marked ? "div.line.marked" : "div.line",
      {},
      el("i", {}, number),
      el("code", {}, text),
    );
  });
}

/**
 * @param {Patch} patch
 * @param {string} language
 */
export function patchLines({ lines, omitted }, language) {
  const reached = [0, 0];
  const rows = lines.map(([old, now, text], index) => {
    const isAfterGap =
      index > 0 && [old, now].some((number, side) => number && reached[side] && number > reached[side] + 1);
    if (isAfterGap) reached.fill(0);
    reached[0] = old ?? reached[0];
    reached[1] = now ?? reached[1];
    const [style, sign] = old === null ? ["added", "+"] : now === null ? ["removed", "−"] : ["", ""];
    // One line cannot tell that it is inside a comment, but this is how those lines look.
    const code = /^\s*\*(?:[ /]|$)/.test(text) ? el("span.comment", {}, text) : paint(lex(text, language)[0]);
    const row = el(
      `div.line.${style}`,
      {},
      el("i", {}, old),
      el("i", {}, now),
      el("b", {}, sign),
      el("code", {}, code),
    );
    return [isAfterGap && el("div.gap", {}, "⋯"), row];
  });
  const note =
    omitted > 0
      ? `and ${count(omitted, "more line")}`
      : lines.length === 0 && "None of its own lines differ.";
  return [rows, note && el("div.gap", {}, note)];
}
