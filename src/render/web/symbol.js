// A symbol's source between its callers and its callees, and the ways to find one.

import { sourceLines } from "./code.js";
import { card, count, el, fileName, footnotes, group, list, tag, unfolder } from "./dom.js";

/** A longer source shows this many lines around the one that was asked for. */
const WINDOW = 400;

/** @type {Record<string, string>} */
const BASES = { extends: "Extends", implements: "Implements", overrides: "Overrides", imports: "Imports" };

/**
 * @param {Neighbourhood | Choices} answer
 * @param {Page} page
 * @returns {Content}
 */
export function symbolView(answer, page) {
  const plain = (/** @type {Sym} */ symbol) => card(symbol, page.link("symbol", { id: symbol.id }));
  if ("choices" in answer) {
    const choice = (/** @type {Sym} */ it) =>
      card(it, page.link("symbol", { id: it.id }), { detail: `${it.path}:${it.line}` });
    return el(
      "div.narrow",
      {},
      el("h1", {}, "Which one?"),
      list(page, "ul.stack", "choices", answer.choices, 50, choice),
      footnotes(answer),
    );
  }
  const { definition, callers, callees } = answer;
  const { symbol } = definition;

  /** @type {<T>(title: string, items: T[], draw: (item: T) => Content, usual?: number) => Content} */
  const side = (title, items, draw, usual = 30) =>
    items.length > 0 && [
      el("h2", {}, `${title}: ${items.length}`),
      list(page, "ul.rail", title, items, usual, draw),
    ];
  const bySymbol = (/** @type {Reached[]} */ rows) => [...group(rows, (row) => row.symbol.id).values()];
  /** @type {(isCaller: boolean) => (sites: Reached[]) => Content} */
  const neighbour = (isCaller) => (sites) => {
    const [{ symbol: other, line, kind, confidence }] = sites;
    const tags = [sites.length > 1 && tag(`${sites.length}×`), kind !== "calls" && tag(kind)];
    const href = page.link("symbol", { id: other.id, line: isCaller ? line : undefined });
    return card(other, href, {
      line: isCaller ? line : other.line,
      tags,
      tone: confidence === "guess" ? "guess" : "",
    });
  };
  const inOrder = callees.results.toSorted((a, b) => a.line - b.line).filter((row) => row.kind !== "imports");
  const rank = (/** @type {Reached} */ row) =>
    row.symbol.kind === "test" ? 2 : Number(row.kind !== "calls");
  const callsFirst = callers.results.toSorted((a, b) => rank(a) - rank(b));
  const bases = group(answer.bases, ([kind]) => kind);
  const left = [
    side("Used by", bySymbol(callsFirst), neighbour(true)) || [
      el("h2", {}, "Used by"),
      el("p.faint", {}, "Nothing that is known."),
    ],
    side("Perhaps used by, going by the name", bySymbol(callers.guesses), neighbour(true), 3),
  ];
  const right = [
    [...bases].map(([kind, rows]) => side(BASES[kind], bySymbolId(rows.map((row) => row[1])), plain, 12)),
    side("Overridden by", answer.overrides, plain, 12),
    !["function", "method", "test"].includes(symbol.kind) && side("Members", definition.members, plain, 12),
    side("Calls", bySymbol(inOrder), neighbour(false)) || [
      el("h2", {}, "Calls"),
      el("p.faint", {}, "Nothing that is known."),
    ],
    side("Perhaps calls, going by the name", bySymbol(callees.guesses), neighbour(false), 3),
  ];
  const crumbs = answer.enclosing.map((outer, index) => [
    index > 0 && " › ",
    el("a", { href: page.link("symbol", { id: outer.id }) }, index === 0 ? outer.path : outer.name),
  ]);
  const centre = [
    el("p.crumbs", {}, crumbs.length > 0 ? crumbs : symbol.path),
    el(
      "div.title",
      {},
      el("h1.grow", {}, symbol.qualified_name, tag(symbol.kind)),
      el("a.more", { href: page.link("flow", { id: symbol.id }), "data-key": "flow" }, "Flow from here"),
    ),
    definition.doc && el("p.doc", {}, definition.doc),
    source(answer, page),
    footnotes(answer),
  ];
  const view = el(
    "div.three",
    {},
    el("aside.pane.callers", {}, left),
    el("article", {}, centre),
    el("aside.pane.callees", {}, right),
  );
  // A callee's card points out where the source names it.
  const light = (/** @type {Event} */ { target }) => {
    const id = target instanceof Element ? target.closest(".callees .card")?.getAttribute("data-key") : null;
    for (const link of view.querySelectorAll("[data-id]"))
      link.classList.toggle("lit", link.getAttribute("data-id") === id);
  };
  view.addEventListener("focusin", light);
  view.addEventListener("pointerover", light);
  return view;
}

/** @param {Sym[]} symbols */
function bySymbolId(symbols) {
  return [...new Map(symbols.map((symbol) => [symbol.id, symbol])).values()];
}

/**
 * @param {Neighbourhood} answer
 * @param {Page} page
 */
function source({ definition, links }, page) {
  const marked = Number(page.route.get("line"));
  const byLine = group(links, ([line]) => String(line));
  const href = (/** @type {string} */ id) => page.link("symbol", { id });
  const draw = (/** @type {SourceRange} */ run, /** @type {number} */ index) => {
    const [start, end] = [run.line, run.end_line];
    const [above, below] = [`above ${index}`, `below ${index}`];
    const middle = Math.min(Math.max(marked, start), end);
    const first = page.unfolded.has(above) ? start : Math.max(start, middle - WINDOW / 2);
    const last = page.unfolded.has(below)
      ? end
      : Math.min(end, Math.max(start + WINDOW, middle + WINDOW / 2));
    return [
      index > 0 && el("div.gap", {}, "⋯"),
      first > start && el("div.gap", {}, unfolder(page, above, `${count(first - start, "line")} above`)),
      sourceLines(run, definition.symbol.language, [first, last], marked, byLine, href),
      last < end && el("div.gap", {}, unfolder(page, below, `${count(end - last, "line")} below`)),
    ];
  };
  return el(
    "div.code.pane",
    { tabindex: 0, "data-key": "source", "aria-label": "Source" },
    runs(definition).map(draw),
  );
}

/**
 * All of a symbol's declarations, in the order of the file.
 * @param {Definition} definition
 */
function runs({ first_line, source, other_sources }) {
  const main = { line: first_line, end_line: first_line + source.split("\n").length - 1, text: source };
  return [main, ...other_sources].sort((a, b) => a.line - b.line);
}

/**
 * Where a line of a symbol stands after an edit, or 0 if it is gone.
 * @param {number} line
 * @param {Definition} before
 * @param {Definition} after
 */
export function followLine(line, before, after) {
  const [old, now] = [before, after].map((definition) =>
    runs(definition).flatMap((run) =>
      run.text.split("\n").map((text, index) => ({ number: run.line + index, text: text.trim() })),
    ),
  );
  const wanted = old.find(({ number }) => number === line)?.text;
  const expected = line + after.symbol.line - before.symbol.line;
  const numbers = now.filter(({ text }) => text === wanted).map(({ number }) => number);
  return numbers.sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected))[0] ?? 0;
}

/**
 * @param {Matches} answer
 * @param {Page} page
 * @returns {Content}
 */
export function searchView(answer, page) {
  const { results, suggestions, omitted } = answer;
  const rows = results.map(({ symbol, signature, excerpt }) => {
    const line = excerpt?.line ?? symbol.line;
    const href = page.link("symbol", { id: symbol.id, line: excerpt?.line });
    const element = card(symbol, href, {
      line,
      detail: el("code", {}, excerpt?.text ?? (signature || fileName(symbol.path))),
    });
    element.append(el("span.where", {}, `${symbol.path}:${line}`));
    return el("li", {}, element);
  });
  const offers = suggestions.map((query) =>
    el("a.more", { href: page.vary({ query }), "data-key": query }, query),
  );
  return el(
    "div.narrow",
    {},
    el("h1", {}, results.length > 0 ? count(results.length + omitted, "symbol") : "Nothing was found"),
    offers.length > 0 && el("p.chips", {}, "Perhaps", offers),
    el("ul.stack", {}, rows),
    omitted > 0 &&
      el("a.more", { href: page.vary({ limit: results.length * 4 }), "data-key": "more" }, "Show more"),
    footnotes(answer),
  );
}
