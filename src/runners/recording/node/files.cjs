// Notes the repository files that a test reads or probes, and the folders that it lists.
const fs = require("node:fs");
const { join, resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const { isTooling } = require("./callers.cjs");
const { attempt, intercept } = require("./hooks.cjs");
const { inRepository, nameOf } = require("./paths.cjs");

const { readdirSync } = fs;
const READERS = "access copyFile createReadStream exists lstat openAsBlob readlink realpath stat";
// A JSON module is no script, so the loader's read is the only sign of it.
const JSON_MODULE = /(?<!\bpackage|\b[jt]sconfig[\w.-]*)\.json$/;

let isWatching = false;
const seen = { opened: new Set(), listed: new Set() };
/** @type {Map<string, string[]>} */
const namesByFile = new Map();

function install() {
  for (const name of READERS.split(" ")) watch(name, (file) => note("opened", file));
  watch("readFile", (file) => note("opened", file, JSON_MODULE.test(file) ? () => false : isTooling));
  watch("open", (file, flags) => isForWriting(flags) || note("opened", file));
  for (const name of ["readdir", "opendir"]) {
    watch(name, (file, options) => note("listed", file) && options?.recursive && noteTree(file, ["listed"]));
  }
  watch("cp", (file) => note("opened", file) && noteTree(file, ["listed", "opened"]));
}

/**
 * @param {string} name
 * @param {(file: string, option: any) => unknown} observe
 */
function watch(name, observe) {
  /** @type {Parameters<typeof intercept>[2]} */
  const around = (call, args) => {
    if (isWatching) unwatched(() => attempt(() => observe(pathOf(args[0]), args[1])));
    return call(args);
  };
  intercept(fs, name, around);
  intercept(fs, `${name}Sync`, around);
  intercept(fs.promises, name, around);
}

/**
 * Tells whether the access was the test's, and to the repository.
 * @param {"opened" | "listed"} kind
 * @param {string} file
 */
function note(kind, file, isIgnored = isTooling) {
  const names = namesOf(file);
  if (!names.length) return false;
  if (names.every((name) => seen[kind].has(name))) return true;
  if (isIgnored()) return false;
  for (const name of names) seen[kind].add(name);
  return true;
}

/**
 * Node walks trees without going through `fs`.
 * @param {string} folder
 * @param {("opened" | "listed")[]} kinds
 */
function noteTree(folder, kinds) {
  const entries = readdirSync(folder, { withFileTypes: true });
  for (const name of namesOf(folder)) seen.listed.add(name);
  for (const entry of entries) {
    const file = join(folder, entry.name);
    const names = namesOf(file);
    if (entry.isDirectory() && names.length) noteTree(file, kinds);
    else if (kinds.includes("opened")) for (const name of names) seen.opened.add(name);
  }
}

/**
 * Both ends of a link matter, and a file that is missing has only its spelling.
 * @param {string} file
 */
function namesOf(file) {
  const names =
    namesByFile.get(file) ?? [nameOf(file), inRepository(file)].filter((name) => name !== undefined);
  namesByFile.set(file, names);
  return names;
}

/** @param {any} argument */
function pathOf(argument) {
  if (typeof argument === "string" || Buffer.isBuffer(argument)) return resolve(argument.toString());
  return fileURLToPath(argument.href);
}

/** @param {unknown} flags */
function isForWriting(flags) {
  if (typeof flags === "number") return flags & fs.constants.O_WRONLY;
  return typeof flags === "string" && /w|^a[sx]?$/.test(flags);
}

/**
 * @template T
 * @param {() => T} action
 */
function unwatched(action) {
  const wasWatching = isWatching;
  isWatching = false;
  try {
    return action();
  } finally {
    isWatching = wasWatching;
  }
}

function start() {
  isWatching = true;
  seen.opened.clear();
  seen.listed.clear();
}

function events() {
  return Object.entries(seen).flatMap(([kind, paths]) => [...paths].map((path) => ({ kind, path })));
}

module.exports = { events, install, start, unwatched };
