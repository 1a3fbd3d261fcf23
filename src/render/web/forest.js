// Arranges a diff as trees: each change, with what depends on it and the tests that reach it.

import { count, fileName, group } from "./dom.js";

/**
 * @typedef {object} Branch
 * @property {Pick<Sym, "id" | "qualified_name" | "kind" | "path" | "line">} symbol
 * @property {number} line where it uses its parent
 * @property {Change} [change] for a root, unless the root itself has not changed
 * @property {string} [label] for a root that is no one symbol
 * @property {boolean} [isGone] for a root that only the old revision may have
 * @property {Fault[]} faults its references that no longer work, the certain ones first
 * @property {boolean} isTest
 * @property {Branch[]} children
 * @property {number} reach how many symbols outside of tests hang on it
 * @property {Set<string>} tests for a root, the test files that reach it
 */

/** @typedef {Broken & { verdict: "broken" | "suspected" }} Fault */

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
    faults: [],
    children: [],
    reach: 0,
    tests: new Set(),
  });
  const byId = (/** @type {string} */ id) => {
    const [path, name] = id.split(/#(.*)/s);
    return branch(
      { id, path, qualified_name: name ?? fileName(path), kind: name ? "" : "file", line: 1 },
      1,
      false,
    );
  };
  // All generated code is one root, since what uses it still matters.
  const generated = diff.changes.filter((change) => change.is_generated).length;
  const machineMade = { ...byId("#generated"), label: `${count(generated, "change")} in generated code` };
  /** @type {[Change, Branch][]} */
  const changes = diff.changes.map((change) => [
    change,
    change.is_generated
      ? machineMade
      : { ...branch(change.symbol, change.symbol.line, change.is_test), change },
  ]);
  for (const [change, root] of changes) known.set(change.before?.id ?? change.symbol.id, root);
  for (const [change, root] of changes) known.set(change.symbol.id, root);
  const roots = [...new Set(changes.map(([, root]) => root))];

  /**
   * A use can come to mean something else, or nothing, with no change at either end.
   * @type {(id: string, ifNew?: Partial<Branch>) => Branch}
   */
  const find = (id, ifNew) => {
    const found = known.get(id) ?? { ...byId(id), ...ifNew };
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
  for (const verdict of /** @type {const} */ (["broken", "suspected"])) {
    for (const row of diff[verdict]) {
      const { symbol, line, name, target } = row;
      const cause = target && find(target.id, { symbol: target, isGone: true });
      const root = cause && !parents.has(cause) ? cause : find(`#name ${name}`, { label: name });
      const holder =
        root.children.find((child) => child.symbol.id === symbol.id) ??
        attach(root, branch(symbol, line, false));
      // Where the cause is not known, the same line may hang on it all the same, and must not look sound.
      const twin = known.get(symbol.id);
      const isTwin = !target && twin && parents.has(twin) && twin.line === line;
      for (const each of new Set([holder, isTwin ? twin : holder])) each.faults.push({ ...row, verdict });
    }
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
  /** @type {(it: Branch, verdict: string) => number} */
  const faults = (it, verdict) =>
    [it, ...it.children].filter((each) => each.faults[0]?.verdict === verdict).length;
  const gravest = (/** @type {Branch} */ a, /** @type {Branch} */ b) =>
    faults(b, "broken") - faults(a, "broken") ||
    faults(b, "suspected") - faults(a, "suspected") ||
    b.reach - a.reach;
  for (const each of [...roots, ...parents.keys()]) {
    each.children = each.children.filter((child) => !child.isTest || child.faults.length > 0).sort(gravest);
  }
  return roots.sort(gravest);
}
