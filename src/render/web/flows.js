// The entry points, and the tree of calls that one of them sets off.

import { card, count, el, footnotes, group, tag } from "./dom.js";

/** @type {Record<string, string>} */
const HEADINGS = {
  main: "Programs",
  route: "Routes",
  command: "Commands",
  handler: "Handlers",
  api: "Public functions",
  example: "Examples",
};
/** @type {Record<string, string>} */
const WAYS = { references: "passed on", overrides: "may run instead" };
const NAMED_HELPERS = 3;

/**
 * @param {Flows} answer
 * @param {Page} page
 * @returns {Content}
 */
export function flowsView(answer, page) {
  const kinds = group(answer.flows, (flow) => (flow.is_example ? "example" : (flow.kind ?? "")));
  const row = (/** @type {Flow} */ { symbol, steps }) => {
    const names = steps.map((step) =>
      el(
        "a",
        {
          href: page.link("symbol", { id: step.symbol.id }),
          title: step.symbol.id,
          "data-key": step.symbol.id,
        },
        step.symbol.qualified_name,
      ),
    );
    return el("li.entry", {}, card(symbol, page.link("flow", { id: symbol.id })), el("div.chain", {}, names));
  };
  return el(
    "div.wide",
    {},
    el("h1", {}, "Where the program starts"),
    el(
      "p.faint",
      {},
      answer.flows.length > 0
        ? "Each entry point with its main line. Open one for the whole flow."
        : "No entry point was found. Any symbol has a flow: search for one.",
    ),
    [...kinds].map(([kind, flows]) => [
      el("h2", {}, HEADINGS[kind] ?? kind),
      el("ul.stack", {}, flows.map(row)),
    ]),
    more(answer, answer.flows.length, "more entry point", page),
    footnotes(answer),
  );
}

/**
 * @param {Flows} answer
 * @param {Page} page
 * @returns {Content}
 */
export function flowView(answer, page) {
  const draw = (/** @type {Flow} */ flow) => {
    const onward = group(flow.steps, (step) => step.via);
    /** @type {(step: Pick<FlowStep, "symbol" | "folded"> & { kind: string | null }) => Content} */
    const branch = ({ symbol, folded, kind }) => {
      const steps = onward.get(symbol.id) ?? [];
      onward.delete(symbol.id);
      const way = WAYS[kind ?? ""];
      const rest = folded.length - NAMED_HELPERS;
      const helpers = `also calls ${folded.slice(0, NAMED_HELPERS).join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`;
      return [
        el(
          "div.step",
          {},
          card(symbol, page.link("symbol", { id: symbol.id }), { tags: way && tag(way) }),
          folded.length > 0 && el("span.faint", { title: folded.join(", ") }, helpers),
        ),
        steps.length > 0 &&
          el(
            "ul.steps",
            {},
            steps.map((step) => el("li", {}, branch(step))),
          ),
      ];
    };
    return [
      el("h1", {}, `Flow from ${flow.symbol.qualified_name}`, flow.kind && tag(flow.kind)),
      el("div.flow", {}, branch(flow)),
    ];
  };
  return el(
    "div.wide",
    {},
    answer.flows.map(draw),
    more(answer, answer.flows[0]?.steps.length ?? 0, "more step", page),
    footnotes(answer),
  );
}

/**
 * @param {Flows} answer
 * @param {number} shown
 * @param {string} noun
 * @param {Page} page
 */
function more({ omitted }, shown, noun, page) {
  return (
    omitted > 0 &&
    el("a.more", { href: page.vary({ limit: 2 * shown + 10 }), "data-key": "more" }, count(omitted, noun))
  );
}
