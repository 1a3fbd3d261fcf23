// The page: the address says which view to show, the server answers its question, and the view draws it.

import { diffView } from "./diff.js";
import { address, el, fill, readAddress } from "./dom.js";
import { flowsView, flowView } from "./flows.js";
import { listen, main, repaint, stops } from "./keys.js";
import { mapView } from "./map.js";
import { searchView, symbolView } from "./symbol.js";

const PULSE_MILLISECONDS = 400;
const TYPING_MILLISECONDS = 120;
const UNREACHABLE = "revgraph ui has stopped. Start it again, and open the address that it prints.";

/**
 * @typedef {object} View
 * @property {(route: URLSearchParams) => Record<string, unknown>} question
 * @property {(answer: never, page: Page) => Content} draw
 */

/** @type {(route: URLSearchParams, usual: number) => number} */
const limit = (route, usual) => Number(route.get("limit")) || usual;

/** @type {Map<string, View>} */
const VIEWS = new Map(
  Object.entries(
    /** @type {Record<string, View>} */ ({
      map: { draw: mapView, question: (route) => ({ path: route.get("path") }) },
      flows: { draw: flowsView, question: (route) => ({ limit: limit(route, 24) }) },
      flow: { draw: flowView, question: (route) => ({ id: route.get("id"), limit: limit(route, 30) }) },
      symbol: { draw: symbolView, question: (route) => ({ id: route.get("id") }) },
      search: {
        draw: searchView,
        question: (route) => ({ query: route.get("query"), limit: limit(route, 30) }),
      },
      diff: {
        draw: diffView,
        question: (route) => {
          const base = route.get("base");
          return { base: base?.replace(/\.\.\.$/, ""), from_merge_base: base?.endsWith("...") ?? false };
        },
      },
    }),
  ),
);

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [search, base, rev] = /** @type {HTMLInputElement[]} */ (["search", "base", "rev"].map(byId));

/** What is on the screen. `subject` is the same for as long as only details of one view change. */
const shown = {
  subject: "",
  question: "",
  reply: "",
  answer: /** @type {unknown} */ (null),
  unfolded: new Set(),
};
/** @type {AbortController | null} */
let pending = null;
let name = "revgraph";

function current() {
  const { view, route } = readAddress();
  return { view: VIEWS.has(view) ? view : "map", route };
}

/** @type {Page["vary"]} */
function vary(parameters) {
  const { view, route } = current();
  return address(view, { ...Object.fromEntries(route), ...parameters });
}

/** @type {(view: string, parameters?: Record<string, string | number | undefined>) => string} */
function link(view, parameters) {
  const { route } = current();
  return address(view, { rev: route.get("rev"), base: route.get("base"), ...parameters });
}

function content() {
  const { view, route } = current();
  const answer = /** @type {Failure} */ (shown.answer);
  if (answer.error) {
    return el(
      "div.narrow",
      { role: "alert" },
      el("h1", {}, "This cannot be shown"),
      el("p", {}, answer.error),
      el("p.faint", {}, answer.hint),
    );
  }
  const page = { route, link, vary, unfolded: shown.unfolded, redraw: () => pending || repaint(content()) };
  return VIEWS.get(view)?.draw(/** @type {never} */ (answer), page);
}

/**
 * @param {string} path
 * @param {string} [body]
 * @param {AbortSignal} [signal]
 */
async function post(path, body, signal) {
  const response = await fetch(path, { method: "POST", body, signal });
  // A server that was started again has another token.
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

/** @param {boolean} isStale whether to ask even if the question is the same */
async function show(isStale) {
  const { view, route } = current();
  const asked = { about: view, rev: route.get("rev"), ...VIEWS.get(view)?.question(route) };
  const [question, subject] = [
    JSON.stringify(asked),
    JSON.stringify({ ...asked, limit: 0, line: route.get("line") }),
  ];
  showAddress();
  pending?.abort();
  pending = null;
  if (isStale || question !== shown.question) {
    const own = new AbortController();
    pending = own;
    main.setAttribute("aria-busy", String(!isStale));
    const reply = await post("ask", question, own.signal).catch(() => JSON.stringify({ error: UNREACHABLE }));
    if (own.signal.aborted) return;
    pending = null;
    if (isStale && reply === shown.reply && subject === shown.subject) return;
    Object.assign(shown, { question, reply, answer: JSON.parse(reply) });
  }
  main.setAttribute("aria-busy", "false");
  if (subject === shown.subject) return repaint(content());
  const hadFocus = main.contains(document.activeElement);
  Object.assign(shown, { subject, unfolded: new Set() });
  main.replaceChildren();
  fill(main, content());
  window.scrollTo(0, 0);
  main.querySelector(".marked, figure")?.scrollIntoView({ block: "center" });
  if (hadFocus)
    (stops().find((stop) => stop.dataset.key === "flow") ?? stops()[0])?.focus({ preventScroll: true });
}

/** Makes the header and the title say what the address does. */
function showAddress() {
  const { view, route } = current();
  for (const tab of ["map", "flows", "diff"]) {
    byId(`to-${tab}`).setAttribute("href", link(tab));
    byId(`to-${tab}`).setAttribute("aria-current", tab.startsWith(view) ? "page" : "false");
  }
  for (const [field, key] of /** @type {const} */ ([
    [search, "query"],
    [base, "base"],
    [rev, "rev"],
  ])) {
    if (field !== document.activeElement) field.value = route.get(key) ?? "";
  }
  byId("from").hidden = view !== "diff";
  byId("at").textContent = view === "diff" ? "to" : "at";
  base.placeholder = route.has("rev") || rev.placeholder === "HEAD" ? "its parent" : "HEAD";
  document.title = `${route.get("id")?.split("#").at(-1) ?? route.get("query") ?? view} · ${name}`;
}

async function showRepository() {
  /** @type {Repository | Failure} */
  const repository = JSON.parse(await post("ask", JSON.stringify({ about: "repository" })));
  if ("error" in repository) return;
  name = repository.name ?? name;
  byId("name").textContent = name;
  rev.placeholder = repository.is_bare ? "HEAD" : "working tree";
  byId("revisions").replaceChildren(
    ...repository.revisions.map(([value, subject]) => el("option", { value }, subject)),
  );
  showAddress();
}

/** Asks again whenever the working tree has changed, and shows how far indexing has come. */
async function follow() {
  let seen = /** @type {number | null} */ (null);
  for (let isFirst = true; ; isFirst = false) {
    if (isFirst || !document.hidden) {
      /** @type {{ changes: number | null, progress: string | null }} */
      const { changes, progress } = await post("pulse").then(JSON.parse, () => ({
        changes: null,
        progress: UNREACHABLE,
      }));
      byId("status").hidden = !progress || (changes !== null && !pending);
      byId("status").textContent = progress;
      if (changes === null) {
        seen = null;
      } else if (changes !== seen && (isFirst || !pending)) {
        seen = changes;
        // If this fails, the next pulse does too, and says so.
        showRepository().catch(() => {});
        show(!isFirst);
      }
    }
    await new Promise((resolve) => setTimeout(resolve, PULSE_MILLISECONDS));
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
  field.addEventListener("change", () => {
    // A range may be typed into either field, as it is for `git diff`.
    const [, from, dot, to] = field.value.trim().match(/^(.+?)\.\.(\.?)(.+)$/) ?? [];
    field.blur();
    location.hash = from
      ? link("diff", { base: dot ? `${from}...` : from, rev: to })
      : vary({ [field.id]: field.value.trim() });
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
follow();
