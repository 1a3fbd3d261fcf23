// The lists of a diff: what must be seen before the picture, and the details below it.

import { card, count, el, fileName, group, list, tag, unfolder } from "./dom.js";

/** The roles of files that a reviewer must not miss. */
const WEIGHTY = ["migration", "schema", "dependencies", "settings"];
/** @type {Record<string, string>} */
const TONES = { major: "high", minor: "medium", added: "added", modified: "changed", deleted: "removed" };

/**
 * @param {Diff} diff
 * @param {Page} page
 */
export function problems(diff, page) {
  // A file that was not read has no view.
  const unread = (/** @type {Problem} */ row) => [place(row, null), el("span", {}, row.reason)];
  const violation = (/** @type {Diff["violations"][0]} */ row) => [
    site(row, page),
    el("span", {}, `${row.kind} `, el("code", {}, row.to), el("div.faint", {}, row.reason)),
  ];
  const cycle = (/** @type {Diff["cycles"][0]} */ row) => [
    site(row, page),
    el("span", { title: row.files.join("\n") }, [...row.files, row.files[0]].map(fileName).join(" → ")),
  ];
  const weighty = diff.other_files.filter((file) => WEIGHTY.includes(file.role));
  const file = (/** @type {OtherFile} */ row) => [
    place(row, null),
    el("span", {}, tag(row.role, "medium"), tag(row.status, TONES[row.status])),
  ];
  return [
    references(page, "Broken references", diff.broken, "alarm.broken"),
    references(page, "Suspected references", diff.suspected, "alarm.suspected"),
    section(page, "Against the rules", diff.violations, violation, "alarm.broken"),
    section(page, "Not analysed", diff.unanalysed, unread, "alarm.broken"),
    section(page, "Changed settings", diff.settings, unread, "alarm.broken"),
    section(page, "New import cycles", diff.cycles, cycle, "alarm.broken"),
    section(page, "Files to read yourself", weighty, file, "alarm.medium"),
  ];
}

/**
 * @param {Diff} diff
 * @param {Page} page
 */
export function details(diff, page) {
  const { all, reason, tests } = diff.affected;
  const test = (/** @type {AffectedTest} */ { path, cases, because }) => [
    site({ path, line: (because[0]?.path === path && because[0].line) || 1 }, page),
    el(
      "span",
      {},
      cases && tag(count(cases.length, "case"), "tested"),
      because.map((step) => step.name ?? fileName(step.path)).join(" → "),
    ),
  ];
  const entry = (/** @type {Diff["flows"][0]} */ { symbol, kind }) =>
    card(symbol, page.link("flow", { id: symbol.id }), { tags: tag(kind) });
  return [
    otherFiles(diff, page),
    publicApi(diff, page),
    diff.flows.length > 0 && [
      el("h2", {}, `Flows touched: ${diff.flows.length}`),
      list(page, "ul.cards", "flows", diff.flows, 11, entry),
    ],
    section(page, "New dependencies between packages", diff.dependencies, (row) => [
      site(row, page),
      el("span", {}, `${row.from} → ${row.to}`),
    ]),
    all
      ? [el("h2", {}, "Affected tests: all"), el("p", {}, reason)]
      : section(page, "Affected tests", tests, test),
    section(page, "Not fully analysed", diff.warnings, (row) => [
      row.line ? site({ ...row, line: row.line }, page) : place(row, null),
      el("span", {}, row.reason),
    ]),
  ];
}

/**
 * The revision that still has what the change removes.
 * @param {Diff} diff
 */
export function oldSide(diff) {
  return diff.revision.split("..")[0];
}

/**
 * @template T
 * @param {Page} page
 * @param {string} title
 * @param {T[]} rows
 * @param {(row: T) => Content} draw the two cells of a row
 */
function section(page, title, rows, draw, tone = "", total = rows.length) {
  return (
    rows.length > 0 &&
    el(
      `section.${tone}`,
      {},
      el("h2", {}, `${title}: ${total.toLocaleString("en")}`),
      list(page, "ul.rows", title, rows, 8, draw),
    )
  );
}

/**
 * @param {{ path: string, line?: number | null }} row
 * @param {string | null} href
 */
function place({ path, line }, href) {
  const text = line ? `${path}:${line}` : path;
  return el("a.place", { href, tabindex: 0, "data-key": text }, text);
}

/**
 * A place that opens its line.
 * @param {{ path: string, line: number, symbol?: Sym }} row
 * @param {Page} page
 * @param {string} [at] the revision that the line is in, unless it is the new one
 */
function site(row, page, at) {
  const { path, line, symbol } = row;
  return place(row, page.link("symbol", { id: symbol?.id ?? `${path}:${line}`, line, at }));
}

/**
 * A row for each name, with the places for each thing that is wrong with it.
 * @param {Page} page
 * @param {string} title
 * @param {Broken[]} rows
 * @param {string} tone
 */
function references(page, title, rows, tone) {
  const draw = (/** @type {[string, Broken[]]} */ [name, uses]) => {
    const kinds = [...new Set(uses.map((use) => use.kind))];
    const reasons = [...group(uses, (use) => use.reason)];
    return [
      el(
        "span",
        {},
        el("code", {}, name),
        " ",
        tag(kinds.join(", ")),
        uses.length > 1 && tag(`${uses.length}×`),
      ),
      list(page, "ul", `${title} ${name}`, reasons, 3, ([reason, sites]) => [
        reason,
        list(page, "ul", `${title} ${name} ${reason}`, sites, 3, (row) => site(row, page)),
      ]),
    ];
  };
  return section(page, title, [...group(rows, (row) => row.name)], draw, tone, rows.length);
}

/**
 * The files that have no cards and are not shown above, folded by their role.
 * @param {Diff} diff
 * @param {Page} page
 */
function otherFiles(diff, page) {
  const generated = group(
    diff.changes.filter((change) => change.is_generated),
    (change) => change.symbol.path,
  );
  const listed = new Set(diff.other_files.map((file) => file.path));
  const files = [
    ...diff.other_files.filter((file) => !WEIGHTY.includes(file.role)),
    ...[...generated]
      .filter(([path]) => !listed.has(path))
      .map(([path, changes]) => ({ path, role: "generated", status: count(changes.length, "change") })),
  ];
  const draw = (/** @type {[string, OtherFile[]]} */ [role, own]) => [
    el("span", {}, role),
    own.length > 1 && !page.unfolded.has(`role ${role}`)
      ? unfolder(page, `role ${role}`, count(own.length, "file"))
      : el(
          "ul",
          {},
          own.map((file) => el("li", {}, place(file, null), " ", tag(file.status, TONES[file.status]))),
        ),
  ];
  return section(page, "Other files", [...group(files, (file) => file.role)], draw, "others", files.length);
}

/**
 * @param {Diff} diff
 * @param {Page} page
 */
function publicApi(diff, page) {
  const signature = (/** @type {string | null} */ text, /** @type {string} */ tone) =>
    text && el(`code.signature.${tone}`, {}, el("b", {}, tone === "added" ? "+" : "−"), text);
  const change = (/** @type {ApiChange} */ { symbol, kinds, name, bump, old_signature, new_signature }) => [
    site({ ...symbol, symbol }, page, kinds.includes("removed") ? oldSide(diff) : undefined),
    el(
      "span",
      {},
      tag(bump, TONES[bump]),
      tag(kinds.join(", ")),
      el("code", {}, name),
      old_signature === new_signature
        ? new_signature && el("code.signature", {}, new_signature)
        : [signature(old_signature, "removed"), signature(new_signature, "added")],
    ),
  ];
  return [
    section(page, "Versions", diff.versions, (version) => [
      el("span", { title: version.path }, version.package),
      tag(version.bump, TONES[version.bump]),
    ]),
    section(page, "Public API", diff.api, change),
  ];
}
