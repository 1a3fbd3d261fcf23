// The view of a diff: a verdict, a picture of what each change reaches, and the lists behind it.

import { patchLines } from "./code.js";
import { abbreviate, card, count, el, fileName, footnotes, group, list, tag, unfolder } from "./dom.js";
import { details, oldSide, problems } from "./findings.js";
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
  const written = diff.changes.filter((change) => !change.is_generated);
  /** @type {(change: Change, where: string) => string} */
  const keyOf = ({ kinds, symbol }, where) => `${where}:${kinds[0] === "removed" ? "old:" : ""}${symbol.id}`;
  /** @type {(change: Change | undefined, where: string) => boolean} */
  const isWanted = (change, where) => !!change && page.route.get("open") === keyOf(change, where);

  /**
   * A change's card, and its patch if it is the open one. A change stands in two places.
   * @type {(change: Change, where: string) => [HTMLElement, Content]}
   */
  const changeCard = (change, where) => {
    const { symbol, before, kinds } = change;
    const isOpen = isWanted(change, where);
    const tone = kinds[0] === "added" || kinds[0] === "removed" ? kinds[0] : "changed";
    const words =
      symbol.kind === "file"
        ? kinds.map((kind) => ({ signature: "imports", body: "top level" })[kind] ?? kind)
        : kinds;
    const tags = [tag(words.join(", "), tone), untested.has(symbol.id) && tag("untested", "broken")];
    const element = card(symbol, page.vary({ open: isOpen ? "" : keyOf(change, where) }), {
      tone,
      tags,
      detail: where === "all" ? "" : undefined,
    });
    element.setAttribute("aria-expanded", String(isOpen));
    const patch = isOpen && patches.get(change);
    if (!patch) return [element, null];
    const href = page.link("symbol", { id: symbol.id, at: tone === "removed" ? oldSide(diff) : undefined });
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
    const [head, patch] = root.change ? changeCard(root.change, "tree") : [unchanged(root, diff, page)];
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
    const draw = (/** @type {Change} */ change) => {
      const [element, patch] = changeCard(change, "all");
      open.push(patch);
      return element;
    };
    const cards = list(page, "ul.cards", `file ${path}`, changes, 11, draw, (it) => isWanted(it, "all"));
    return [el("h3", {}, path), cards, open];
  };

  const files = [
    ...group(
      written.toSorted((a, b) => Number(a.is_test) - Number(b.is_test)),
      (it) => it.symbol.path,
    ),
  ];
  return el(
    "div.wide",
    {},
    summary(diff, page),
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
      list(page, "ul.trees", "trees", reaching, 8, tree, (root) => isWanted(root.change, "tree")),
      el("p.faint", {}, "A symbol or a test that depends on several changes hangs on the nearest."),
    ],
    files.length > 0
      ? [
          el("h2", {}, `All changes, in ${count(files.length, "file")}`),
          list(page, "ul.files", "files", files, 40, changesIn, ([, changes]) =>
            changes.some((change) => isWanted(change, "all")),
          ),
        ]
      : el("p.empty", {}, `No symbol changed${diff.changes.length > 0 ? " outside generated code" : ""}.`),
    details(diff, page),
    footnotes(diff),
  );
}

/**
 * The two sides by the names that were asked for, or else by those of their branches or tags.
 * @param {Diff} diff
 * @param {URLSearchParams} route
 */
export function diffTitle(diff, route) {
  const [old, now] = diff.revision.split("..").map((revision, side) => {
    const [id, overlay] = revision.split("+");
    if (overlay) return overlay === "worktree" ? "working tree" : overlay;
    const typed = route.get(side === 0 ? "base" : "rev");
    if (typed?.endsWith("...")) return `merge base with ${typed.slice(0, -3) || "HEAD"}`;
    return typed && !id.startsWith(typed) ? typed : (diff.sides[side].name ?? abbreviate(id));
  });
  return `${old} → ${now}`;
}

/**
 * @param {Diff} diff
 * @param {Page} page
 */
function summary(diff, page) {
  const { affected, risk } = diff;
  const generated = diff.changes.filter((change) => change.is_generated).length;
  /** @type {(number: number, label: string, tone?: string) => Content} */
  const figure = (number, label, tone = "") =>
    el(`div.figure.${tone}`, {}, el("b", {}, number.toLocaleString("en")), label);
  const commit = (/** @type {string} */ id, /** @type {number} */ side) => {
    const { subject } = diff.sides[side];
    return subject !== null && el("li", { title: subject }, el("code", {}, abbreviate(id)), " ", subject);
  };
  return el(
    "div.verdict",
    {},
    el(
      "div.grow",
      {},
      el("h1", {}, el("span", {}, diffTitle(diff, page.route)), tag(`${risk.level} risk`, risk.level)),
      el("ul.commits", {}, diff.revision.split("..").map(commit)),
      el("p", {}, risk.reasons.join("; ")),
    ),
    el(
      "div.figures",
      {},
      figure(diff.changes.length - generated, "changed", "changed"),
      generated > 0 && figure(generated, "generated"),
      // A zero would promise more than was checked.
      diff.broken.length > 0 && figure(diff.broken.length, "broken", "broken"),
      diff.suspected.length > 0 && figure(diff.suspected.length, "suspected", "suspected"),
      figure(diff.impacted.length, "impacted"),
      figure(
        affected.all ? affected.total : affected.tests.length,
        `of ${count(affected.total, "test file")}`,
        "tested",
      ),
    ),
  );
}

/**
 * The head of a tree that has no lines to show.
 * @param {Branch} root
 * @param {Diff} diff
 * @param {Page} page
 */
function unchanged({ symbol, label, isGone }, diff, page) {
  if (label) return el("div.label", {}, label);
  const href = page.link("symbol", { id: symbol.id, at: isGone ? oldSide(diff) : undefined });
  const detail = isGone ? "what its users meant before" : "its users are others than before";
  return card(symbol, href, { tags: tag("unchanged"), detail });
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
    const [fault] = child.faults;
    const line = fault?.line ?? child.line;
    const href = page.link("symbol", { id: child.symbol.id, line });
    const element = card(child.symbol, href, fault ? faulty(fault, parent) : { line });
    return el("div.branch", {}, element, dependents(child, depth + 1, page));
  });
}

/**
 * A wire from a renamed symbol reads as a use of its new name, so the card has the one on its line.
 * @param {import("./forest.js").Fault} fault
 * @param {Branch} cause
 */
function faulty({ line, name, verdict }, { change }) {
  const isOldName = change?.kinds.includes("renamed") && name !== change.symbol.name;
  const detail = isOldName ? ["still says ", el("code", {}, name)] : undefined;
  return { line, tone: verdict, tags: tag(verdict, verdict), detail };
}
