// Arranges a diff as trees: each change, with what depends on it and the tests that reach it.

import { fileName, group } from "./dom.js";

/**
 * @typedef {object} Branch
 * @property {Pick<Sym, "id" | "qualified_name" | "kind" | "path" | "line">} symbol
 * @property {number} line where it uses its parent
 * @property {Change} [change] for a root, unless the root itself has not changed
 * @property {Broken[]} broken
 * @property {boolean} isTest
 * @property {Branch[]} children
 * @property {number} reach how many symbols outside of tests hang on it
 * @property {Set<string>} tests for a root, the test files that reach it
 */

/**
 * @param {Diff} diff
 * @returns {Branch[]} the roots, gravest first
 */
export function forest(diff) {
  /** @type {Map<string, Branch>} */
  const known = new Map();
  /** @type {Map<Branch, Branch>} */
  const parents = new Map();
  /** @type {(symbol: Branch["symbol"], line: number, isTest: boolean) => Branch} */
  const branch = (symbol, line, isTest) => ({
    symbol,
    line,
    isTest,
    broken: [],
    children: [],
    reach: 0,
    tests: new Set(),
  });
  /** @type {Branch[]} */
  const roots = diff.changes.map((change) => ({
    ...branch(change.symbol, change.symbol.line, change.is_test),
    change,
  }));
  for (const root of roots) known.set(root.change?.before?.id ?? root.symbol.id, root);
  for (const root of roots) known.set(root.symbol.id, root);

  // A use can come to mean something else, or nothing, with no change at either end.
  const find = (/** @type {string} */ id) => {
    const [path, name] = id.split(/#(.*)/s);
    const found =
      known.get(id) ??
      branch({ id, path, qualified_name: name ?? fileName(path), kind: "", line: 1 }, 1, false);
    if (!known.has(id)) roots.push(found);
    known.set(id, found);
    return found;
  };
  const attach = (/** @type {Branch} */ parent, /** @type {Branch} */ child) => {
    parent.children.push(child);
    parents.set(child, parent);
    return child;
  };
  for (const { symbol, via, line, is_test } of diff.impacted) {
    known.set(symbol.id, attach(find(via), branch(symbol, line, is_test)));
  }
  for (const broken of diff.broken) {
    const cause = find(broken.target?.id ?? `${broken.path}#${broken.name}`);
    const root = cause.change || !parents.has(cause) ? cause : find(`${broken.path}#${broken.name}`);
    const holder = root.children.find((child) => child.symbol.id === broken.symbol.id);
    (holder ?? attach(root, branch(broken.symbol, broken.line, false))).broken.push(broken);
  }

  const testFiles = new Set(diff.affected.tests.map((test) => test.path));
  for (const [child, parent] of [...parents].reverse()) {
    parent.reach += child.reach + Number(!child.isTest);
    if (child.isTest && testFiles.has(child.symbol.path)) parent.tests.add(child.symbol.path);
    for (const path of child.tests) parent.tests.add(path);
  }
  const byName = group(
    roots,
    ({ symbol }) => `${symbol.path}#${symbol.kind === "file" ? "" : symbol.qualified_name}`,
  );
  for (const { path, because } of diff.affected.tests) {
    const end = because.at(-1);
    for (const root of (end && byName.get(`${end.path}#${end.name ?? ""}`)) ?? []) root.tests.add(path);
  }
  const breaks = (/** @type {Branch} */ it) =>
    it.broken.length + it.children.filter((child) => child.broken.length > 0).length;
  const gravest = (/** @type {Branch} */ a, /** @type {Branch} */ b) =>
    breaks(b) - breaks(a) || b.reach - a.reach;
  for (const each of [...roots, ...parents.keys()]) {
    each.children = each.children.filter((child) => !child.isTest || child.broken.length > 0).sort(gravest);
  }
  return roots.sort(gravest);
}
