// Tells from the stack whether the tooling or the test is behind a call. In doubt, it is the test.
const { isAbsolute } = require("node:path");

// Frames that only pass a call on.
const RELAY = /^node:(?!internal\/(modules|source_map))|\/node_modules\/graceful-fs\//;
// These run tests and modules too, so only their own calls are the tooling's.
const LOADER =
  /^node:|\/node_modules\/(jest-(config|haste-map|message-util|resolve|runner|runtime|util)|@jest\/(core|reporters)|vite-node|vite\/dist\/node\/module-runner\.js|vitest|@vitest\/mocker|(@cspotcode\/)?source-map-support)(\/|$)/;
// These work through libraries that a test could use as well, such as babel, typescript and esbuild.
const TRANSFORMER = /\/node_modules\/(babel-jest|ts-jest|ts-node|tsx|@babel\/register|@swc-node)\//;
// A transformer's require hook stays on the stack while the module runs.
const EVALUATOR = "_compile";

function isTooling() {
  const frames = stack().flatMap((frame) => {
    const file = frame.getFileName();
    return file && !file.startsWith(__dirname) ? [{ frame, file: file.replaceAll("\\", "/") }] : [];
  });
  if (LOADER.test(frames.find(({ file }) => !RELAY.test(file))?.file ?? "")) return true;
  // It runs no test, so even the project's own transformer is the tooling.
  if (frames.some(({ file }) => file.includes("/node_modules/@jest/transform/"))) return true;
  for (const { frame, file } of frames) {
    if (TRANSFORMER.test(file)) return true;
    const isOwnCode = (isAbsolute(file) || file.startsWith("file:")) && !file.includes("/node_modules/");
    if (isOwnCode || (file.startsWith("node:") && frame.getFunctionName()?.endsWith(EVALUATOR))) break;
  }
  return false;
}

/** @returns {NodeJS.CallSite[]} */
function stack() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.prepareStackTrace = (_, frames) => frames;
    Error.stackTraceLimit = 200;
    return /** @type {any} */ (new Error().stack);
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

module.exports = { isTooling };
