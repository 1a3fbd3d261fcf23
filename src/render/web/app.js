// The page: the address says which view to show, the server answers its question, and the view draws it.

import { abbreviate, el } from "./dom.js";
import { listen } from "./keys.js";
import { amend, current, link, unpackRange, vary } from "./route.js";
import { main, present, stops, unfolded } from "./screen.js";
import { VIEWS } from "./views.js";

const PULSE_MILLISECONDS = 400;
const TYPING_MILLISECONDS = 120;
const UNREACHABLE = "revgraph ui has stopped. Start it again, and open the address that it prints.";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [search, base, rev] = /** @type {HTMLInputElement[]} */ (["search", "base", "rev"].map(byId));

/** What is on the screen, and the server's stamp from just before it was asked. */
const shown = {
  question: "",
  reply: "",
  answer: /** @type {unknown} */ (null),
  stamp: /** @type {string | null} */ (null),
};
/** @type {AbortController | null} */
let pending = null;
let name = "revgraph";
/** The address at which the changes were last seen, and that of the same comparison alone. */
let review = { address: "", comparison: "" };

/** The parameter of the address that holds the revision of the view. */
function revisionKey() {
  const { view, route } = current();
  return view !== "diff" && route.get("at") ? "at" : "rev";
}

/** @returns {Record<string, unknown>} */
function asked() {
  const { view, route } = current();
  return { about: view, rev: route.get(revisionKey()) || null, ...VIEWS[view].question(route) };
}

function draw() {
  const { view, route } = current();
  const answer = /** @type {never} */ (shown.answer);
  const { error, hint } = /** @type {Failure} */ (answer);
  const page = { route, link, vary, unfolded, redraw: () => pending || draw() };
  const failure = () =>
    el(
      "div.narrow",
      { role: "alert" },
      el("h1", {}, "This cannot be shown"),
      el("p", {}, error),
      el("p.faint", {}, hint),
    );
  const detour =
    revisionKey() === "at" &&
    el(
      "p.detour",
      {},
      `This is ${abbreviate(route.get("at") ?? "")}, apart from the revision under review. `,
      el("a", { href: addressOfChanges() }, "Back to the changes"),
    );
  // A longer list is the same view.
  const subject = JSON.stringify({ ...asked(), limit: 0 });
  present(subject, () => [detour, error ? failure() : VIEWS[view].draw(answer, page)], view === "diff");
  document.title = `${(!error && VIEWS[view].title?.(answer, route)) || view} · ${name}`;
}

function addressOfChanges() {
  return review.comparison === link("diff") ? review.address : link("diff");
}

/**
 * @param {string} path
 * @param {unknown} body
 * @param {AbortSignal} [signal]
 */
async function post(path, body, signal) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body), signal });
  // A server that was started again has another token.
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

/**
 * The stamp changes with the working tree, and when a revision of the view moves.
 * @returns {Promise<{ stamp: string | null, progress: string | null }>}
 */
function pulse() {
  const question = asked();
  const revisions = [question.rev ?? "HEAD", question.base].filter(Boolean);
  return post("pulse", revisions).then(JSON.parse, () => ({ stamp: null, progress: UNREACHABLE }));
}

/** @param {AbortSignal} signal */
async function ask(signal) {
  const { view, route } = current();
  const [question, [needed, without]] = [asked(), VIEWS[view].needs ?? []];
  const { stamp } = await pulse();
  const reply =
    needed && !route.get(needed)?.trim()
      ? JSON.stringify(without)
      : await post("ask", question, signal).catch(() => JSON.stringify({ error: UNREACHABLE }));
  return { stamp, reply };
}

/** @param {boolean} isStale whether to ask even if the question is the same */
async function show(isStale) {
  unpackRange();
  showAddress();
  pending?.abort();
  pending = null;
  const [address, isSame] = [location.hash, JSON.stringify(asked()) === shown.question];
  if (isStale || !isSame) {
    const own = new AbortController();
    pending = own;
    main.setAttribute("aria-busy", String(!isSame));
    const { stamp, reply } = await ask(own.signal);
    // The address changes a moment before the page is told.
    if (own.signal.aborted || address !== location.hash) return;
    pending = null;
    shown.stamp = stamp;
    if (isSame && reply === shown.reply) return;
    const { view, route } = current();
    const answer = /** @type {never} */ (JSON.parse(reply));
    const pinned =
      !("error" in answer) && VIEWS[view].pin?.(answer, route, /** @type {never} */ (isSame && shown.answer));
    if (pinned) amend(vary(pinned));
    Object.assign(shown, { question: JSON.stringify(asked()), reply, answer });
  }
  main.setAttribute("aria-busy", "false");
  draw();
}

/** Makes the header say what the address does. */
function showAddress() {
  const { view, route } = current();
  if (view === "diff") review = { address: location.hash, comparison: link("diff") };
  for (const tab of ["map", "flows", "diff"]) {
    byId(`to-${tab}`).setAttribute("href", tab === "diff" ? addressOfChanges() : link(tab));
    byId(`to-${tab}`).setAttribute("aria-current", tab.startsWith(view) ? "page" : "false");
  }
  for (const [field, key] of /** @type {const} */ ([
    [search, "query"],
    [base, "base"],
    [rev, revisionKey()],
  ])) {
    if (field !== document.activeElement) field.value = route.get(key) ?? "";
  }
  byId("from").hidden = view !== "diff";
  byId("at").textContent = view === "diff" ? "to" : "at";
  base.placeholder = route.get("rev") || rev.placeholder === "HEAD" ? "its parent" : "HEAD";
}

async function showRepository() {
  /** @type {Repository | Failure} */
  const repository = await post("ask", { about: "repository" }).then(JSON.parse, () => ({
    error: UNREACHABLE,
  }));
  if ("error" in repository) return;
  name = repository.name ?? name;
  byId("name").textContent = name;
  rev.placeholder = repository.is_bare ? "HEAD" : "working tree";
  byId("revisions").replaceChildren(
    ...repository.revisions.map(([value, subject]) => el("option", { value }, subject)),
  );
  showAddress();
}

/** Asks again whenever the answer may have changed, and shows how far indexing has come. */
async function follow() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, PULSE_MILLISECONDS));
    if (document.hidden) continue;
    const [address, seen] = [location.hash, shown.stamp];
    const { stamp, progress } = await pulse();
    byId("status").hidden = !progress || (stamp !== null && !pending);
    byId("status").textContent = progress;
    const isSettled = shown.reply && !pending && address === location.hash && seen === shown.stamp;
    if (isSettled && stamp !== null && stamp !== seen) show(true);
  }
}

/** @param {HTMLInputElement} field */
function edit(field) {
  field.focus();
  field.select();
}

let typing = 0;

async function showMatches() {
  clearTimeout(typing);
  const query = search.value.trim();
  if (!query) return;
  // One search is one step in the history, however many keys it takes.
  history[current().view === "search" ? "replaceState" : "pushState"](null, "", link("search", { query }));
  await show(false);
}

search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(showMatches, TYPING_MILLISECONDS);
});
search.addEventListener("keydown", async (event) => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  await showMatches();
  const [first] = stops();
  first?.focus();
  if (event.key === "Enter" && current().view === "search") first?.click();
});
for (const field of [base, rev]) {
  field.addEventListener("focus", showRepository);
  field.addEventListener("change", () => {
    field.blur();
    location.hash = vary({ [field === base ? "base" : revisionKey()]: field.value.trim() });
  });
}
listen({
  "/": () => edit(search),
  r: () => edit(byId("from").hidden ? rev : base),
  m: () => byId("to-map").click(),
  f: () => byId("to-flows").click(),
  c: () => byId("to-diff").click(),
  "?": () => byId("keys").togglePopover(),
});
addEventListener("hashchange", () => show(false));
showRepository().then(() => show(false));
follow();
