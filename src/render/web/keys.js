// The keyboard, the focus and the theme, which the page and the report share.

import { main, stops, withStorage } from "./screen.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Moves the focus to the nearest card in a direction.
 * @param {[number, number]} direction
 */
function move([dx, dy]) {
  const active = document.activeElement;
  if (!active || !main.contains(active)) {
    const headerBottom = document.querySelector("header")?.getBoundingClientRect().bottom ?? 0;
    return stops()
      .find((stop) => stop.getBoundingClientRect().top >= headerBottom)
      ?.focus();
  }
  const from = active.getBoundingClientRect();
  let best = { stop: /** @type {HTMLElement | null} */ (null), distance: Infinity };
  for (const stop of stops()) {
    const to = stop.getBoundingClientRect();
    const gaps = {
      x: [to.left - from.right, from.left - to.right],
      y: [to.top - from.bottom, from.top - to.bottom],
    };
    const ahead = (dx ? gaps.x : gaps.y)[dx + dy > 0 ? 0 : 1];
    const aside = Math.max(0, ...(dx ? gaps.y : gaps.x));
    const distance = ahead + 4 * aside + Math.abs(dx ? to.top - from.top : to.left - from.left) / 100;
    if (stop !== active && ahead >= -2 && distance < best.distance) best = { stop, distance };
  }
  best.stop?.focus();
}

function switchTheme() {
  const root = document.documentElement;
  const isDark =
    (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  root.dataset.theme = isDark ? "light" : "dark";
  withStorage(() => localStorage.setItem("theme", root.dataset.theme ?? ""));
}

/** @param {Record<string, () => void>} shortcuts what single keys do outside of a field */
export function listen(shortcuts) {
  const theme = withStorage(() => localStorage.getItem("theme"));
  if (theme) document.documentElement.dataset.theme = theme;
  document.getElementById("theme")?.addEventListener("click", switchTheme);
  const actions = new Map(Object.entries({ ...shortcuts, t: switchTheme }));
  for (const [key, direction] of Object.entries(ARROWS)) actions.set(key, () => move(direction));
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target instanceof HTMLInputElement) {
      if (key === "Escape") target.blur();
    } else if (actions.has(key) && !(key in ARROWS && target instanceof Element && target.closest(".code"))) {
      event.preventDefault();
      actions.get(key)?.();
    }
  });
}
