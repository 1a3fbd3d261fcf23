// The view of a diff: a verdict, a picture of what each change reaches, and the lists behind it.

import { patchLines } from "./code.js";
import { abbreviate, card, count, el, fileName, footnotes, group, list, tag, unfolder } from "./dom.js";
import { forest } from "./forest.js";

/** @typedef {import("./forest.js").Branch} Branch */

/** How many cards hang on one at each distance, before the rest is folded. */
const FAN = [4, 2];

/**
 * @param {Diff} diff
 * @param {Page} page
 * @returns {Content}
 */
export function diffView(diff, page) {
  const roots = forest(diff);
  const reaching = roots.filter((root) => root.children.length > 0 || (root.tests.size > 0 && !root.isTest));
  const patches = new Map(diff.changes.map((change, index) => [change, diff.patches[index]]));
  const untested = new Set(diff.untested.map((symbol) => symbol.id));
  const [old, now] = diff.revision.split("..");

  /**
   * A change's card, and its patch if it is the open one. A change stands in two places.
   * @type {(change: Change, where: string) => [HTMLElement, Content]}
   */
  const changeCard = (change, where) => {
    const { symbol, before, kinds } = change;
    const key = `${where}:${kinds[0] === "removed" ? "old:" : ""}${symbol.id}`;
    const isOpen = page.route.get("open") === key;
    const tone = kinds[0] === "added" || kinds[0] === "removed" ? kinds[0] : "changed";
    const words =
      symbol.kind === "file"
        ? kinds.map((kind) => ({ signature: "imports", body: "top level" })[kind] ?? kind)
        : kinds;
    const tags = [tag(words.join(", "), tone), untested.has(symbol.id) && tag("untested", "broken")];
    const element = card(symbol, page.vary({ open: isOpen ? "" : key }), {
      tone,
      tags,
      detail: where === "all" ? "" : undefined,
    });
    element.setAttribute("aria-expanded", String(isOpen));
    const patch = isOpen && patches.get(change);
    if (!patch) return [element, null];
    const href = page.link("symbol", { id: symbol.id, ...(tone === "removed" && { rev: old }) });
    const origin = before && before.id !== symbol.id && ` · was ${before.qualified_name} in ${before.path}`;
    const caption = el(
      "figcaption",
      {},
      `${symbol.path}:${symbol.line}`,
      origin,
      href && el("a", { href, "data-key": "walk" }, "Callers and callees"),
    );
    return [
      element,
      el("figure", {}, caption, el("div.code.pane", { tabindex: 0 }, patchLines(patch, symbol.language))),
    ];
  };

  /** @param {Branch} root */
  const tree = (root) => {
    const isBroken = root.children.some((child) => child.broken.length > 0);
    const detail = isBroken ? "no longer found" : "meant by other uses than before";
    const [head, patch] = root.change
      ? changeCard(root.change, "tree")
      : [card(root.symbol, null, { detail })];
    const tests = list(page, "ul.tests", `tests ${root.symbol.id}`, [...root.tests].sort(), 4, (path) =>
      el(
        "a.test",
        { href: page.link("symbol", { id: path }), title: path, tabindex: 0, "data-key": path },
        fileName(path),
      ),
    );
    return [
      el("div.reach", {}, el("div.pane", {}, el("div.branch", {}, head, dependents(root, 0, page))), tests),
      patch,
    ];
  };

  /** @param {[string, Change[]]} file */
  const changesIn = ([path, changes]) => {
    /** @type {Content[]} */
    const open = [];
    const isWanted = changes.some((change) => page.route.get("open")?.endsWith(`:${change.symbol.id}`));
    const cards = list(page, "ul.cards", `file ${path}`, changes, isWanted ? Infinity : 11, (change) => {
      const [element, patch] = changeCard(change, "all");
      open.push(patch);
      return element;
    });
    return [el("h3", {}, path), cards, open];
  };

  const files = [
    ...group(
      diff.changes.toSorted((a, b) => Number(a.is_test) - Number(b.is_test)),
      (it) => it.symbol.path,
    ),
  ];
  const { affected } = diff;
  const figures = [
    [diff.changes.length, "changed", "changed"],
    [diff.broken.length, "broken", diff.broken.length > 0 ? "broken" : ""],
    [diff.impacted.length, "impacted", ""],
    [
      affected.all ? affected.total : affected.tests.length,
      `of ${count(affected.total, "test file")}`,
      "tested",
    ],
  ];
  return el(
    "div.wide",
    {},
    el(
      "div.verdict",
      {},
      el(
        "div.grow",
        {},
        el(
          "h1",
          {},
          abbreviate(old),
          " → ",
          now.endsWith("+worktree") ? "working tree" : abbreviate(now),
          tag(`${diff.risk.level} risk`, diff.risk.level),
        ),
        el("p.faint", {}, diff.risk.reasons.join("; ")),
      ),
      figures.map(([number, label, tone]) =>
        el(`div.figure.${tone}`, {}, el("b", {}, number.toLocaleString("en")), label),
      ),
    ),
    problems(diff, page),
    reaching.length > 0 && [
      el(
        "div.reach.heads",
        {},
        el(
          "div",
          {},
          ["Changed", "Used by", "Which is used by"].map((it) => el("h2", {}, it)),
        ),
        el("h2", {}, "Tests"),
      ),
      list(
        page,
        "ul.trees",
        "trees",
        reaching,
        page.route.has("open") &&
          reaching.slice(8).some((it) => page.route.get("open")?.endsWith(it.symbol.id))
          ? Infinity
          : 8,
        tree,
      ),
      el("p.faint", {}, "A symbol or a test that depends on several changes hangs on the nearest."),
    ],
    files.length > 0
      ? [
          el("h2", {}, `All changes, in ${count(files.length, "file")}`),
          list(page, "ul.files", "files", files, 40, changesIn),
        ]
      : el("p.empty", {}, "No symbol changed."),
    details(diff, page),
    footnotes(diff),
  );
}

/**
 * @param {Branch} parent
 * @param {number} depth
 * @param {Page} page
 * @returns {Content}
 */
function dependents(parent, depth, page) {
  const { id } = parent.symbol;
  if (parent.children.length === 0) return null;
  if (depth >= FAN.length && !page.unfolded.has(`beyond ${id}`)) {
    const button = unfolder(page, `beyond ${id}`, `+${parent.reach.toLocaleString("en")}`);
    button.title = `${count(parent.reach, "more symbol")} beyond this one`;
    return el("ul.fan", {}, el("li", {}, button));
  }
  return list(page, "ul.fan", `fan ${id}`, parent.children, FAN[depth] ?? FAN[0], (child) => {
    const [broken] = child.broken;
    const line = broken?.line ?? child.line;
    const href = page.link("symbol", { id: child.symbol.id, line });
    const element = card(
      child.symbol,
      href,
      broken ? { line, tone: "broken", tags: tag("broken", "broken") } : { line },
    );
    return el("div.branch", {}, element, dependents(child, depth + 1, page));
  });
}

/**
 * A list of findings, each with its place.
 * @template {{ path: string, line: number | null }} T
 * @param {Page} page
 * @param {string} title
 * @param {T[]} rows
 * @param {(row: T) => Content} describe
 */
function findings(page, title, rows, describe, tone = "") {
  const draw = (/** @type {T} */ row) => {
    const place = `${row.path}:${row.line ?? 1}`;
    const href = page.link("symbol", { id: place, line: row.line ?? 1 });
    return [el("a.place", { href, tabindex: 0, "data-key": place }, place), el("span", {}, describe(row))];
  };
  return (
    rows.length > 0 &&
    el(
      `section.${tone}`,
      {},
      el("h2", {}, `${title}: ${rows.length}`),
      list(page, "ul.rows", title, rows, 8, draw),
    )
  );
}

/**
 * What should be seen before the picture.
 * @param {Diff} diff
 * @param {Page} page
 */
function problems(diff, page) {
  return [
    findings(
      page,
      "Broken references",
      diff.broken,
      (row) => [el("code", {}, row.name), " ", row.reason],
      "alarm",
    ),
    findings(page, "Not analysed", diff.unanalysed, (row) => row.reason, "alarm"),
    findings(page, "Changed settings", diff.settings, (row) => row.reason, "alarm"),
    findings(
      page,
      "New import cycles",
      diff.cycles,
      (row) =>
        el("span", { title: row.files.join("\n") }, [...row.files, row.files[0]].map(fileName).join(" → ")),
      "alarm",
    ),
  ];
}

/**
 * @param {Diff} diff
 * @param {Page} page
 */
function details(diff, page) {
  const { all, reason, tests } = diff.affected;
  const because = (/** @type {AffectedTest} */ test) => [
    test.cases && tag(count(test.cases.length, "case"), "tested"),
    test.because.map((step) => step.name ?? fileName(step.path)).join(" → "),
  ];
  const api = diff.api.map((row) => ({ ...row, path: row.symbol.path, line: row.symbol.line }));
  const entry = (/** @type {Diff["flows"][0]} */ { symbol, kind }) =>
    card(symbol, page.link("flow", { id: symbol.id }), { tags: tag(kind) });
  return [
    diff.flows.length > 0 && [
      el("h2", {}, `Flows touched: ${diff.flows.length}`),
      list(page, "ul.cards", "flows", diff.flows, 11, entry),
    ],
    findings(page, "Public API", api, (row) => [tag(row.kinds.join(", ")), el("code", {}, row.name)]),
    findings(
      page,
      "New dependencies between packages",
      diff.dependencies,
      (row) => `${row.from} → ${row.to}`,
    ),
    all
      ? [el("h2", {}, "Affected tests: all"), el("p", {}, reason)]
      : findings(
          page,
          "Affected tests",
          tests.map((test) => ({ ...test, line: test.because[0]?.line || 1 })),
          because,
        ),
    findings(page, "Not fully analysed", diff.warnings, (row) => row.reason),
  ];
}
