// For each view: what it asks the server, and how it draws the answer.

import { diffTitle, diffView } from "./diff.js";
import { flowsView, flowView } from "./flows.js";
import { mapView } from "./map.js";
import { followLine, searchView, symbolView } from "./symbol.js";

const LARGEST_LIMIT = 100_000;
const NO_SYMBOL = { error: "The address names no symbol.", hint: "Search for one, or add ?id=NAME." };
const NO_WORDS = { error: "The address has no words to search for.", hint: "Type some in the field above." };

/**
 * @typedef {object} View
 * @property {(route: URLSearchParams) => Record<string, unknown>} question
 * @property {(answer: never, page: Page) => Content} draw
 * @property {[parameter: string, without: Failure]} [needs]
 * @property {(answer: never, route: URLSearchParams) => string | null | undefined} [title]
 * @property {(answer: never, route: URLSearchParams, outdated: never) => Record<string, string | number>} [pin]
 *   the parameters that keep the address on what it shows, while the code is edited
 */

/** @type {(route: URLSearchParams, usual: number) => number} */
function limit(route, usual) {
  const given = Math.trunc(Number(route.get("limit")));
  return given > 0 ? Math.min(given, LARGEST_LIMIT) : usual;
}

/**
 * A line holds another symbol after an edit, and an id does not.
 * @type {(symbols: Sym[], route: URLSearchParams) => Record<string, string>}
 */
function byId([symbol, ...others], route) {
  const [given, line] = route.get("id")?.match(/.*[:@](\d+)$/) ?? [];
  if (!symbol || others.length > 0 || !given || given === symbol.id) return {};
  return { id: symbol.id, line: route.get("line") ?? line };
}

/** @type {Record<string, View>} */
export const VIEWS = {
  map: { draw: mapView, question: (route) => ({ path: route.get("path") }) },
  flows: { draw: flowsView, question: (route) => ({ limit: limit(route, 24) }) },
  flow: {
    draw: flowView,
    needs: ["id", NO_SYMBOL],
    question: (route) => ({ id: route.get("id"), limit: limit(route, 30) }),
    title: (/** @type {Flows} */ { flows }) => flows[0]?.symbol.qualified_name,
    pin: (/** @type {Flows} */ { flows }, route) =>
      byId(
        flows.map((flow) => flow.symbol),
        route,
      ),
  },
  symbol: {
    draw: symbolView,
    needs: ["id", NO_SYMBOL],
    question: (route) => ({ id: route.get("id") }),
    title: (/** @type {Partial<Neighbourhood>} */ { definition }) => definition?.symbol.qualified_name,
    pin: (
      /** @type {Partial<Neighbourhood>} */ { definition },
      route,
      /** @type {Partial<Neighbourhood> | null} */ outdated,
    ) => {
      if (!definition) return {};
      if (!outdated?.definition) return byId([definition.symbol], route);
      return { line: followLine(Number(route.get("line")), outdated.definition, definition) };
    },
  },
  search: {
    draw: searchView,
    needs: ["query", NO_WORDS],
    question: (route) => ({ query: route.get("query"), limit: limit(route, 30) }),
    title: (_, route) => route.get("query"),
  },
  diff: {
    draw: diffView,
    question: (route) => {
      const base = route.get("base") || undefined;
      const from_merge_base = base?.endsWith("...") ?? false;
      return { base: from_merge_base ? base?.slice(0, -3) || "HEAD" : base, from_merge_base };
    },
    title: diffTitle,
  },
};
