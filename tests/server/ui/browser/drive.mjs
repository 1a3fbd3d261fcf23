// Uses the page and the report in a headless browser as a person would. tests/server/ui/browsers.rs
// sets up the repository and the server, and passes their places as JSON.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

/** @type {Record<"name" | "browser" | "url" | "file" | "root" | "report" | "review" | "path" | "title", string>} */
const job = JSON.parse(process.argv[1]);
const REVIEW = `${job.url}#diff?base=v1&rev=topic`;

// The channel is Firefox as it is released, driven through WebDriver BiDi.
const browser = await (job.name === "firefox"
  ? firefox.launch({ executablePath: job.browser, channel: "moz-firefox" })
  : chromium.launch({ executablePath: job.browser, args: ["--disable-gpu", "--disable-quic"] }));
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, colorScheme: "light" });
page.setDefaultTimeout(30_000);

/** @type {string[]} */
const faults = [];
page.on("pageerror", (error) => faults.push(String(error)));
page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
page.on("request", (request) => {
  const isOwn = [job.url, "file:", "data:"].some((start) => request.url().startsWith(start));
  if (!isOwn) faults.push(`it asked for ${request.url()}`);
});

/** @type {(selector: string, hasText: string) => import("playwright-core").Locator} */
const find = (selector, hasText) => page.locator(selector, { hasText }).first();
/** @type {(selector: string, text: string) => Promise<void>} */
const see = (selector, text) => find(selector, text).waitFor();
const focused = () => page.evaluate(() => document.activeElement?.getAttribute("data-key"));
const scrolled = () => page.evaluate(() => Math.round(scrollY));
const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

/** @type {(field: string, text: string) => Promise<void>} */
async function enter(field, text) {
  await page.locator(field).selectText();
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

async function checkThatMarkupIsText() {
  assert.equal(await page.locator("body img, body u, main script").count(), 0);
  assert.equal(await page.evaluate(() => "injected" in window), false);
}

async function walkByKeyboard() {
  await page.goto(pathToFileURL(job.file).href, { waitUntil: "commit" });
  await see(".layers .card", "lines");
  await page.keyboard.press("/");
  await page.keyboard.type("checkout");
  await page.keyboard.press("Enter");
  await see("h1", "checkout");
  await see(".callers .card", "order");
  await see(".code", "save(cart.total())");
  await page.keyboard.press("ArrowRight");
  assert.equal(await focused(), "shop/cart.py#Cart.total");
  await page.keyboard.press("ArrowDown");
  assert.equal(await focused(), "shop/db.py#save");
  await page.keyboard.press("ArrowUp");
  assert.equal(await focused(), "shop/cart.py#Cart.total");
  await page.keyboard.press("Enter");
  await see("h1", "Cart.total");
  await see(".callees .card", "Gift.total");
}

async function walkByClicking() {
  await find(".code a", "rounded").click();
  await see("h1", "rounded");
  await find(".callers .card", "Cart.total").click();
  await see(".marked", "return rounded(1)");
  await page.reload();
  await see(".marked", "return rounded(1)");
  await page.goBack();
  await see("h1", "rounded");
  await page.goto(`${job.url}#symbol?id=total`);
  await see("h1", "Which one?");
  await page.goto(`${job.url}#symbol?id=totl`);
  await see("[role=alert]", "the nearest names are");
}

async function followTheWorkingTree() {
  await page.goto(`${job.url}#symbol?id=forgotten`);
  await see(".callers", "Nothing that is known");
  appendFileSync(`${job.root}/shop/cart.py`, "\ndef remembered():\n    forgotten()\n");
  await see(".callers .card", "remembered");
  await page.keyboard.press("r");
  await page.keyboard.type("HEAD");
  await page.keyboard.press("Enter");
  await see(".callers", "Nothing that is known");
  assert.match(page.url(), /rev=HEAD/);
}

async function seeTheMapAndAFlow() {
  await page.goto(`${job.url}#map`);
  await page.locator(".layers .card").first().click();
  await see("aside h2", "Files");
  assert.match(page.url(), /cluster=/);
  await checkThatMarkupIsText();
  await page.keyboard.press("f");
  await see("h1", "Where the program starts");
  await page.goto(`${job.url}#flow?id=order`);
  await see(".steps .card", "checkout");
}

async function seeMarkupAsText() {
  await page.goto(`${job.url}#search?query=onerror`);
  await find(".card", job.title).click();
  await see("h1", job.title);
  await see(".crumbs", job.path);
  await see(".code", "</script><u>");
  await checkThatMarkupIsText();
  await page.goto(`${job.url}#symbol?${new URLSearchParams({ id: job.title.repeat(2), rev: job.title })}`);
  await see("[role=alert]", job.title);
  await checkThatMarkupIsText();
}

async function seeTheDiff() {
  await see("h1", "high risk");
  await see(".alarm", "log");
  await see(".trees > li:has(.card.removed) .card.broken", "save");
  await see(".trees > li:has(.card.removed) .fan .fan .card", "checkout");
  await see(".trees > li:has(.card.changed) .fan .card", "Cart.total");
  await see(".trees .test", "test_cart.py");
  await find(".trees .card.changed", "rounded").click();
  await see("figure .line.removed", "return n");
  await see("figure .line.added", "return round(n)");
  await page.reload();
  await see("figure .line.added", "return round(n)");
  await see(".files h3", job.path);
  await find(".files .card:has([data-kind=test])", job.title).click();
  await see("figure", "</script><u>");
  await checkThatMarkupIsText();
}

async function seeTheSections() {
  await see("h1", "v1 → topic");
  const broken = "section.broken .rows > li:has-text('discounted_total')";
  await see(broken, "store/till.py:11");
  assert.equal(await page.locator(broken).count(), 1);
  await see(".trees .card.broken", "still says discounted_total");
  await see(".trees > li:has(.label) .card", "send");
  assert.equal(await page.locator(".card", { hasText: "encode" }).count(), 0);
  await see(".others li:has-text('generated')", "store/order_pb2.py");
  await find(".files .card", "pad").click();
  await see("figure .line.added", "@overload");
}

async function seeTheFilledSections() {
  await see("section.suspected li", "if it is a Prices");
  await see(".trees > li:has-text('reduced_total') .card.suspected", "still says discounted_total");
  await see("section.broken li:has-text('package:requests')", job.title);
  await see(".alarm li:has-text('migrations/0002.sql')", "added");
  assert.equal(await page.getByText("docs/two.md").count(), 0);
  await find(".others li", "docs").locator(".more").click();
  await see(".others li li:has-text('docs/two.md')", "deleted");
  await see("section:has-text('Versions') li:has-text('store')", "major");
  await see(".signature.removed", "def ring_up()");
  await see(".signature.added", "def ring_up(prices)");
  await checkThatMarkupIsText();
}

async function visitWhatWasRemoved() {
  await page.goto(REVIEW);
  await find(".rows > li", "Session.peek").locator("a").click();
  await see("h1", "Session.peek");
  await see(".marked", "def peek");
  await page.goBack();
  await find(".files .card.removed", "peek").click();
  await find("figure a", "Callers and callees").click();
  await see("h1", "Session.peek");
  await page.locator(".crumbs a").last().click();
  await see(".callees .card", "peek");
  await page.keyboard.press("c");
  await see("h1", "v1 → topic");
  await see("figure .line.removed", "a look");
  assert.equal(await page.locator(".card:not([href])").count(), 0);
  await page.goto(`${job.url}#symbol?id=pad&rev=topic`);
  await see(".code", "def pad(x: int)");
}

async function returnToWhereOneWas() {
  await page.goto(REVIEW);
  await page.locator(".files > li > .more").click();
  await page.locator("section:has(h2:has-text('Public API')) > ul > li > .more").click();
  const last = find(".rows a", "part44");
  await last.scrollIntoViewIfNeeded();
  const top = await scrolled();
  assert.ok(top > 0);
  await last.click();
  await see("h1", "part44");
  for (const move of [() => page.goBack(), () => page.reload()]) {
    await move();
    await last.waitFor();
    assert.equal(await scrolled(), top);
  }
  await page.locator(".files .card").last().click();
  await see("figure", "def part44");
  const other = await browser.newPage();
  await other.goto(page.url());
  await other.locator("figure", { hasText: "def part44" }).waitFor();
  await other.close();
}

async function followABranch() {
  const move = (/** @type {string} */ to) =>
    execFileSync("git", ["update-ref", "refs/remotes/origin/work", to], { cwd: job.root });
  await page.goto(`${job.url}#diff?base=v1&rev=origin/work`);
  await see("[role=alert]", "unknown revision");
  move("v1");
  await see(".empty", "No symbol changed");
  move("topic");
  await see(".files .card", "pad");
}

async function followALine() {
  const path = `${job.root}/shop/db.py`;
  const text = readFileSync(path, "utf8");
  await page.goto(`${job.url}#symbol?id=shop/db.py:5`);
  await see(".marked", "retry(row)");
  writeFileSync(
    path,
    `def early():\n${"    pass\n".repeat(9)}${text.replace("    log", "    early()\n    log")}`,
  );
  for (const wait of [() => see(".callees .card", "early"), () => page.reload()]) {
    await wait();
    await see("h1", "save");
    await see(".marked", "retry(row)");
  }
  writeFileSync(path, text);
}

async function typeRanges() {
  for (const [field, text, heading] of [
    ["#rev", "v1..", "v1 → HEAD"],
    ["#base", "..topic", "HEAD → topic"],
    ["#base", "v1...", "merge base with v1 → topic"],
    ["#rev", "topic...", "merge base with topic → HEAD"],
    ["#rev", "topic^!", "topic^ → topic"],
    ["#rev", "tpoic", "perhaps you mean `topic`"],
  ]) {
    await enter(field, text);
    await see("main", heading);
  }
  for (const [address, words] of [
    ["symbol", "names no symbol"],
    ["search?query=", "no words"],
    ["flow", "names no symbol"],
    ["flows?limit=-1.5", "Where the program starts"],
    ["map?rev=v1..topic", "v1 → topic"],
  ]) {
    await page.goto(`${job.url}#${address}`);
    await see("main", words);
  }
}

async function fitAPhone() {
  await page.setViewportSize({ width: 420, height: 800 });
  for (const [address, words] of [
    ["diff?base=v1&rev=topic", "v1 → topic"],
    ["map", "each above"],
    ["flows", "POST /orders"],
    ["flow?id=order", "Flow from"],
    ["symbol?id=checkout", "Used by"],
    ["search?query=total", "Cart.total"],
  ]) {
    await page.goto(`${job.url}#${address}`);
    await see("main", words);
    const misfits = await page.evaluate(() => {
      const all = (/** @type {string} */ selector) => Array.from(document.querySelectorAll(selector));
      return [
        ...all("header *, .card, .chain a, .place").filter((it) => it.getBoundingClientRect().right > 420),
        ...all("h1").filter((it) => it.clientHeight > 100),
        ...all(".layers .own").filter((it) => it.scrollWidth > it.clientWidth),
      ].map((it) => it.textContent);
    });
    assert.deepEqual(misfits, [], address);
  }
  await page.setViewportSize({ width: 1440, height: 900 });
}

async function switchThemes() {
  const light = await background();
  // Playwright cannot change the system's scheme under a released Firefox.
  if (job.name === "chromium") {
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(), light);
  }
  const usual = await background();
  await page.keyboard.press("t");
  const chosen = await background();
  assert.notEqual(chosen, usual);
  await page.reload();
  assert.equal(await background(), chosen);
}

try {
  await walkByKeyboard();
  await walkByClicking();
  await followTheWorkingTree();
  await seeTheMapAndAFlow();
  await seeMarkupAsText();
  await enter("#rev", "HEAD~1..HEAD");
  await seeTheDiff();
  await typeRanges();
  await seeTheSections();
  await visitWhatWasRemoved();
  await returnToWhereOneWas();
  await followABranch();
  await followALine();
  await fitAPhone();
  await switchThemes();
  await page.goto(pathToFileURL(job.report).href);
  await seeTheDiff();
  await page.goto(pathToFileURL(job.review).href);
  await seeTheSections();
  await seeTheFilledSections();
  assert.deepEqual(faults, []);
} catch (error) {
  console.error(page.url(), faults, await page.locator("body").innerText());
  throw error;
} finally {
  await browser.close();
}
