// The HTML report: the view of one diff, whose data is in the file.

import { diffTitle, diffView } from "./diff.js";
import { address, readAddress } from "./dom.js";
import { listen } from "./keys.js";
import { present, unfolded } from "./screen.js";

/** @type {Diff} */
const reported = JSON.parse(document.getElementById("diff")?.textContent ?? "");

function redraw() {
  const vary = (/** @type {Record<string, string | number>} */ parameters) => address("diff", parameters);
  const { route } = readAddress();
  document.title = `Changes ${diffTitle(reported, route)}`;
  present("diff", () => diffView(reported, { route, link: () => null, vary, unfolded, redraw }));
}

listen({});
addEventListener("hashchange", redraw);
redraw();
