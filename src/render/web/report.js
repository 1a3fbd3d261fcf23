// The HTML report: the view of one diff, whose data is in the file.

import { diffView } from "./diff.js";
import { address, readAddress } from "./dom.js";
import { listen, main, repaint } from "./keys.js";

/** @type {Diff} */
const reported = JSON.parse(document.getElementById("diff")?.textContent ?? "");
/** @type {Set<string>} */
const unfolded = new Set();

function redraw() {
  const vary = (/** @type {Record<string, string | number>} */ parameters) => address("diff", parameters);
  repaint(diffView(reported, { route: readAddress().route, link: () => null, vary, unfolded, redraw }));
}

listen({});
addEventListener("hashchange", redraw);
redraw();
main.querySelector("figure")?.scrollIntoView({ block: "center" });
