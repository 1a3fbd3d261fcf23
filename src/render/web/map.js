// The map: clusters in layers, each above those that it rests on, with arcs for their uses.

import { card, count, el, footnotes, group, list, tag } from "./dom.js";

/** The height of a cluster's row with its margin, and the room for the arcs, as in the style sheet. */
const ROW = 64;
const GUTTERS = { down: 150, up: 100 };
/** With no cluster chosen, this many of each one's heaviest dependencies are drawn. */
const HEAVIEST = 2;

/**
 * @param {ProgramMap} map
 * @param {Page} page
 * @returns {Content}
 */
export function mapView(map, page) {
  const { clusters, dependencies } = map;
  const chosen = clusters.find((cluster) => cluster.name === page.route.get("cluster"));
  const largest = Math.max(1, ...clusters.map((cluster) => cluster.lines));
  const rows = clusters.map((cluster) => {
    const bar = el("span.bar", {});
    bar.style.width = `${(100 * cluster.lines) / largest}%`;
    const href = page.vary({ cluster: cluster === chosen ? "" : cluster.name });
    const keys = cluster.key_symbols.map((symbol) => symbol.qualified_name).join(", ");
    const element = el(
      "a.card",
      {
        href,
        "data-key": cluster.name,
        "aria-expanded": String(cluster === chosen),
        title: cluster.paths.join("\n"),
      },
      el("span.name", {}, el("span.own", {}, cluster.name)),
      el("span.detail", {}, keys || cluster.paths.join(", ")),
      el("span.where", {}, `${count(cluster.files.length, "file")}, ${count(cluster.lines, "line")}`),
      bar,
    );
    return el("li", {}, element);
  });
  const drawn = chosen
    ? dependencies.filter(({ from, to }) => from === chosen.name || to === chosen.name)
    : [...group(dependencies, (it) => it.from).values()].flatMap((own) => own.slice(0, HEAVIEST));
  const path = page.route.get("path");
  const files = clusters.reduce((sum, cluster) => sum + cluster.files.length, 0);
  return el(
    "div.wide",
    {},
    el(
      "h1",
      {},
      path ? `Map of ${path}` : "Map",
      path &&
        el("a.more", { href: page.vary({ path: "", cluster: "" }), "data-key": "all" }, "Whole repository"),
    ),
    el(
      "p.faint",
      {},
      `${count(files, "file")} in ${count(clusters.length, "cluster")}, each above those that it rests on.`,
      map.other_files > 0 &&
        ` Left out: ${count(map.other_files, "file")} of tests, examples and generated code.`,
    ),
    el(
      "div.map",
      {},
      arcs(map, drawn, "down"),
      el("ul.layers", {}, rows),
      arcs(map, drawn, "up"),
      el("aside", {}, chosen ? clusterDetails(chosen, map, page) : legend(map, page)),
    ),
    footnotes(map),
  );
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 */
function shape(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

/**
 * Those that lead one way. The style sheet mirrors the ones that lead up, which stand on the right.
 * @param {ProgramMap} map
 * @param {Dependency[]} drawn
 * @param {"down" | "up"} way
 */
function arcs({ clusters, dependencies }, drawn, way) {
  const places = new Map(clusters.map((cluster, place) => [cluster.name, place]));
  const heaviest = Math.max(1, ...dependencies.map((it) => it.uses));
  const edge = GUTTERS[way];
  const picture = shape("svg", {
    class: way,
    // A narrow screen squeezes it sideways.
    viewBox: `0 0 ${edge} ${ROW * clusters.length}`,
    preserveAspectRatio: "none",
    height: ROW * clusters.length,
    "aria-hidden": "true",
  });
  for (const { from, to, uses } of drawn) {
    const [start, end] = [places.get(from) ?? 0, places.get(to) ?? 0];
    if (end > start !== (way === "down")) continue;
    // An arc leaves a row on the side that it heads for, and arrives on the side that it comes from.
    const lean = end > start ? 12 : -12;
    const [y1, y2] = [start * ROW + 28 + lean, end * ROW + 28 - lean];
    const x = edge - 20 - 1.25 * (edge - 20) * (Math.abs(end - start) / clusters.length) ** 0.6;
    const width = 1 + 5 * Math.sqrt(uses / heaviest);
    picture.append(
      shape("path", { d: `M${edge},${y1} C${x},${y1} ${x},${y2} ${edge - 8},${y2}`, "stroke-width": width }),
      shape("polygon", { points: `${edge},${y2} ${edge - 9},${y2 - 5} ${edge - 9},${y2 + 5}` }),
    );
  }
  return picture;
}

/**
 * @param {ProgramMap} map
 * @param {Page} page
 */
function legend({ clusters }, page) {
  const entries = clusters.flatMap((cluster) => cluster.entry_points.slice(0, 1));
  return [
    el("h2", {}, "How to read it"),
    el(
      "p",
      {},
      "An arc leads from a cluster to one that it uses, and is as thick as the uses are many. ",
      el("span.caution", {}, "Those on the right"),
      " lead up, against the layers.",
    ),
    el("p", {}, `Each cluster shows its ${HEAVIEST} heaviest. Choose one to see them all.`),
    entryPoints(entries, page),
  ];
}

/**
 * @param {Cluster["entry_points"]} entries
 * @param {Page} page
 */
function entryPoints(entries, page) {
  const draw = (/** @type {Cluster["entry_points"][0]} */ { symbol, kind }) =>
    card(symbol, page.link("flow", { id: symbol.id }), { tags: tag(kind) });
  return (
    entries.length > 0 && [el("h2", {}, "Entry points"), list(page, "ul.cards", "entries", entries, 8, draw)]
  );
}

/**
 * @param {Cluster} cluster
 * @param {ProgramMap} map
 * @param {Page} page
 */
function clusterDetails(cluster, { dependencies }, page) {
  /** @type {(title: string, own: "from" | "to", other: "from" | "to") => Content} */
  const ties = (title, own, other) => {
    const rows = dependencies.filter((it) => it[own] === cluster.name).sort((a, b) => b.uses - a.uses);
    const draw = (/** @type {Dependency} */ row) => [
      el("a", { href: page.vary({ cluster: row[other] }), "data-key": `${own} ${row[other]}` }, row[other]),
      el(
        "a.faint",
        {
          href: page.link("symbol", { id: `${row.path}:${row.line}`, line: row.line }),
          title: "Go to the first",
        },
        count(row.uses, "use"),
      ),
    ];
    return (
      rows.length > 0 && [
        el("h2", {}, title),
        list(page, "ul.ties", `${title} ${cluster.name}`, rows, 5, draw),
      ]
    );
  };
  const folders = cluster.paths.filter(
    (path) => !cluster.files.includes(path) && path !== page.route.get("path"),
  );
  return [
    el("h3.chosen", {}, cluster.name),
    el("h2", {}, "Key symbols"),
    list(page, "ul.cards", "keys", cluster.key_symbols, 6, (symbol) =>
      card(symbol, page.link("symbol", { id: symbol.id })),
    ),
    entryPoints(cluster.entry_points, page),
    ties("Uses", "from", "to"),
    ties("Used by", "to", "from"),
    el("h2", {}, "Files"),
    el(
      "p.chips",
      {},
      folders.map((path) =>
        el("a.more", { href: page.vary({ path, cluster: "" }), "data-key": `map ${path}` }, `Map of ${path}`),
      ),
    ),
    list(page, "ul.ties", `files ${cluster.name}`, cluster.files, 6, (id) =>
      el("a", { href: page.link("symbol", { id }), "data-key": id }, id),
    ),
  ];
}
