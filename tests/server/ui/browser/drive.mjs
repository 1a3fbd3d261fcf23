// Uses the page and the report in headless Chromium as a person would. tests/server/ui/mod.rs sets up
// the repository and the server, and passes their places as JSON.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @type {{ browser: string, url: string, file: string, root: string, report: string, path: string, title: string }} */
const job = JSON.parse(process.argv[1]);
const browser = await chromium.launch({
  executablePath: job.browser,
  args: ["--disable-gpu", "--disable-quic"],
});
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
const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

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

async function switchThemes() {
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.keyboard.press("t");
  assert.equal(await background(), light);
  await page.reload();
  assert.equal(await background(), light);
}

try {
  await walkByKeyboard();
  await walkByClicking();
  await followTheWorkingTree();
  await seeTheMapAndAFlow();
  await seeMarkupAsText();
  await page.getByLabel("at", { exact: true }).fill("HEAD~1..HEAD");
  await page.keyboard.press("Enter");
  await seeTheDiff();
  await switchThemes();
  await page.goto(pathToFileURL(job.report).href);
  await seeTheDiff();
  assert.deepEqual(faults, []);
} catch (error) {
  console.error(page.url(), faults, await page.locator("body").innerText());
  throw error;
} finally {
  await browser.close();
}
