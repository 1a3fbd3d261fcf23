// Builds elements. Nothing on this page is ever parsed as markup, so a repository's text stays text.

/** Characters that are invisible or reorder the text around them, without the tab and the line feed. */
const ACTIVE = /[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]/gu;

/**
 * @param {string} shape a tag with its classes, such as `a.card.broken`
 * @param {Record<string, string | number | null | undefined>} attributes
 * @param {Content[]} content
 * @returns {HTMLElement}
 */
export function el(shape, attributes, ...content) {
  const [tag, ...classes] = shape.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, content);
  return element;
}

/**
 * @param {Element} element
 * @param {Content} content
 */
export function fill(element, content) {
  if (Array.isArray(content)) {
    for (const part of content) fill(element, part);
  } else if (content instanceof Node) {
    element.append(content);
  } else if (typeof content === "string" || typeof content === "number") {
    element.append(String(content).replace(ACTIVE, (letter) => `\\u{${letter.charCodeAt(0).toString(16)}}`));
  }
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {string} path */
export function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {string} revision */
export function abbreviate(revision) {
  return revision.replace(/([0-9a-f]{10})[0-9a-f]+/g, "$1");
}

/**
 * @param {string} text
 * @param {string} [tone]
 */
export function tag(text, tone = "") {
  return el(`span.tag.${tone}`, {}, text);
}

/**
 * A symbol as something to click or to move to with the keys.
 * @param {Pick<Sym, "id" | "qualified_name" | "kind" | "path" | "line">} symbol
 * @param {string | null} href
 * @param {{ tone?: string, line?: number, tags?: Content, detail?: Content }} [extra]
 */
export function card(symbol, href, { tone = "", line = symbol.line, tags, detail } = {}) {
  const title = `${symbol.kind} ${symbol.qualified_name}\n${symbol.path}:${line}`;
  // Where there is no room for both, the scope gives way to the name.
  const dot = ["file", "test", "route"].includes(symbol.kind) ? -1 : symbol.qualified_name.lastIndexOf(".");
  const cut = dot > 2 ? dot + 1 : 0;
  const [scope, own] = [symbol.qualified_name.slice(0, cut), symbol.qualified_name.slice(cut)];
  return el(
    `a.card.${tone}`,
    { href, title, tabindex: 0, "data-key": symbol.id },
    el(
      "span.name",
      {},
      el("span.kind", { "data-kind": symbol.kind }),
      scope && el("span.scope", {}, scope),
      el("span.own", {}, own),
    ),
    el(
      "span.detail",
      {},
      tags,
      detail ?? (symbol.kind === "file" && line === 1 ? symbol.path : `${fileName(symbol.path)}:${line}`),
    ),
  );
}

/**
 * A button that opens a fold, which then stays open while the view does.
 * @param {Page} page
 * @param {string} fold
 * @param {string} label
 */
export function unfolder(page, fold, label) {
  const button = el("button.more", { type: "button", "data-key": `fold ${fold}` }, label);
  button.addEventListener("click", () => {
    page.unfolded.add(fold);
    page.redraw();
  });
  return button;
}

/**
 * The first few items as a list, with a button for the rest.
 * @template T
 * @param {Page} page
 * @param {string} shape
 * @param {string} fold
 * @param {T[]} items
 * @param {number} usual
 * @param {(item: T) => Content} draw
 * @param {(item: T) => boolean} [isWanted] whether the address points at an item, which is then shown
 */
export function list(page, shape, fold, items, usual, draw, isWanted) {
  if (isWanted && items.slice(usual).some(isWanted)) page.unfolded.add(fold);
  const shown = page.unfolded.has(fold) || items.length <= usual + 1 ? items : items.slice(0, usual);
  const rest = items.length - shown.length;
  return el(
    shape,
    {},
    shown.map((item) => el("li", {}, draw(item))),
    rest > 0 && el("li", {}, unfolder(page, fold, `${rest.toLocaleString("en")} more`)),
  );
}

/**
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => string} keyOf
 * @returns {Map<string, T[]>}
 */
export function group(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    (groups.get(key) ?? groups.set(key, []).get(key)).push(item);
  }
  return groups;
}

/**
 * The revision that an answer describes, and what it lacks.
 * @param {Answer} answer
 */
export function footnotes(answer) {
  // Where a note names a flag, the view has a link.
  const notes = answer.notes.filter((note) => !note.includes("`--limit`"));
  return el(
    "footer",
    {},
    notes.map((note) => el("p.caution", {}, `Incomplete: ${note}.`)),
    el("p", {}, `At ${abbreviate(answer.revision)}`),
  );
}

/** The view and the parameters that the address names. */
export function readAddress() {
  const [view, ...rest] = location.hash.slice(1).split("?");
  return { view, route: new URLSearchParams(rest.join("?")) };
}

/**
 * @param {string} view
 * @param {Record<string, string | number | null | undefined>} parameters
 */
export function address(view, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return given.length > 0 ? `#${view}?${query}` : `#${view}`;
}
