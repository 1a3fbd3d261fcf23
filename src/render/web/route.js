// Reads and makes the page's addresses.
//
// `base` and `rev` are the comparison under review, and every link carries them along. `at` leads to
// another revision for a while, as to the one that still has a removed symbol.

import { address, readAddress } from "./dom.js";
import { VIEWS } from "./views.js";

/** Two ends with dots or a space between them. What stands in braces belongs to an end. */
const TWO_ENDS = /^((?:\{[^}]*\}|[^{\s])*?)(\.\.\.?|\s+)((?:\{[^}]*\}|[^{\s])*)$/;
const AGAINST_PARENT = /^(.+)\^(?:!|-(\d*))$/;

export function current() {
  const { view, route } = readAddress();
  return { view: Object.hasOwn(VIEWS, view) ? view : "map", route };
}

/** @type {Page["vary"]} */
export function vary(parameters) {
  const { view, route } = current();
  return address(view, { ...Object.fromEntries(route), ...parameters });
}

/** @type {(view: string, parameters?: Record<string, string | number | undefined>) => string} */
export function link(view, parameters) {
  const { route } = current();
  const at = view === "diff" ? null : route.get("at");
  return address(view, { base: route.get("base"), rev: route.get("rev"), at, ...parameters });
}

/**
 * Changes the address without a step in the history.
 * @param {string} better
 */
export function amend(better) {
  history.replaceState(history.state, "", better);
}

/** Where a revision in the address is a range, as `git diff` reads it, leads to that comparison. */
export function unpackRange() {
  const { route } = current();
  for (const key of ["base", "rev", "at"]) {
    const text = route.get(key)?.trim() ?? "";
    const sides = sidesOf(text);
    // `main...` is a base by itself, and goes with any revision.
    const isMergeBase = key === "base" && sides?.base === text;
    if (sides && !isMergeBase) amend(address("diff", { ...sides, open: route.get("open") }));
  }
}

/** @param {string} text */
function sidesOf(text) {
  // A search of the messages may hold anything.
  if (text.startsWith(":/")) return null;
  const [, commit, parent] = text.match(AGAINST_PARENT) ?? [];
  if (commit) return { base: `${commit}^${parent ?? ""}`, rev: commit };
  const [, from, between, to] = text.match(TWO_ENDS) ?? [];
  return between ? { base: `${from || "HEAD"}${between === "..." ? between : ""}`, rev: to || "HEAD" } : null;
}
