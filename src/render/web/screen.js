// Puts a view on the screen, and remembers how each step of the history was left.

import { fill } from "./dom.js";

const REMEMBERED = 100;
/** What an address points out in its view. */
const POINTED_OUT = ".marked, figure, .chosen";

/**
 * @typedef {object} Position
 * @property {string} address
 * @property {string} subject
 * @property {string[]} folds
 * @property {number} top
 * @property {number[][]} panes
 * @property {[place: number, key?: string]} focus
 */

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @type {Set<string>} */
export const unfolded = new Set();

/**
 * By the step of the history, the one that was left last at the end.
 * @type {Map<string, Position>}
 */
const positions = new Map(JSON.parse(withStorage(() => sessionStorage.getItem("positions")) ?? "[]"));
let visible = { step: "", address: "", subject: "" };

/**
 * Draws the view of the current address. It keeps its position for as long as its subject is the
 * same, and gets it back when the history returns to it.
 * @param {string} subject
 * @param {() => Content} draw
 * @param {boolean} [resumes] whether a link to it returns there too
 */
export function present(subject, draw, resumes = false) {
  const left = leave();
  if (!history.state?.step) history.replaceState({ step: String(Math.random()) }, "");
  const { step } = history.state;
  const earlier = [
    positions.get(step),
    left,
    resumes && [...positions.values()].findLast((it) => it.address === location.hash),
  ].find((it) => it && it.subject === subject);
  const isNewStep = !positions.has(step);
  const hadFocus = main.contains(document.activeElement);
  visible = { step, address: location.hash, subject };

  unfolded.clear();
  for (const fold of earlier ? earlier.folds : []) unfolded.add(fold);
  main.replaceChildren();
  fill(main, draw());
  const pointedOut = main.querySelector(POINTED_OUT);
  if (earlier) {
    restore(earlier);
    if (isNewStep && earlier === left) pointedOut?.scrollIntoView({ block: "nearest" });
  } else {
    window.scrollTo(0, 0);
    pointedOut?.scrollIntoView({ block: "center" });
    const first = stops().find((stop) => stop.dataset.key === "flow") ?? stops()[0];
    if (hadFocus) first?.focus({ preventScroll: true });
  }
}

/** @returns {HTMLElement[]} */
export function stops() {
  return Array.from(main.querySelectorAll("[data-key]"));
}

function panes() {
  return Array.from(main.querySelectorAll(".pane"));
}

/** Notes the position of what is on the screen. */
function leave() {
  const { step, address, subject } = visible;
  if (!step) return undefined;
  const active = /** @type {HTMLElement} */ (document.activeElement);
  positions.delete(step);
  positions.set(step, {
    address,
    subject,
    folds: [...unfolded],
    top: window.scrollY,
    panes: panes().map((pane) => [pane.scrollLeft, pane.scrollTop]),
    focus: [stops().indexOf(active), active?.dataset.key],
  });
  return positions.get(step);
}

/** @param {Position} position */
function restore({ top, panes: offsets, focus: [place, key] }) {
  for (const [index, pane] of panes().entries())
    pane.scrollTo(offsets[index]?.[0] ?? 0, offsets[index]?.[1] ?? 0);
  window.scrollTo(0, top);
  if (place < 0) return;
  const all = stops();
  const same = [all[place], ...all].find((stop) => stop?.dataset.key === key);
  (same ?? all[place])?.focus({ preventScroll: true });
}

/**
 * A report may be shown in a sandbox, where there is no storage and nothing is remembered.
 * @template T
 * @param {() => T} use
 */
export function withStorage(use) {
  try {
    return use();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    return undefined;
  }
}

// The browser would scroll before the answer has come, while the page is still another.
history.scrollRestoration = "manual";
addEventListener("pagehide", () => {
  leave();
  withStorage(() => sessionStorage.setItem("positions", JSON.stringify([...positions].slice(-REMEMBERED))));
});
