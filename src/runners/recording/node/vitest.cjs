// Traces in vitest's workers, and collects results in its main process. vitest.mjs calls in here.
const { attempt } = require("./hooks.cjs");
const { inRepository } = require("./paths.cjs");
const trace = require("./trace.cjs");
const verdicts = require("./verdicts.cjs");

const SANDBOXED_POOLS = ["vmThreads", "vmForks"];
const POOLS = ["forks", "threads", ...SANDBOXED_POOLS];

let hasStarted = false;

function install() {
  Object.defineProperty(process, Symbol.for("revgraph.vitest"), {
    value: () => ({ provider, report, start }),
  });
}

/** @param {any} worker */
function start(worker) {
  if (SANDBOXED_POOLS.includes(worker?.ctx?.pool)) trace.startSandbox();
  else if (!hasStarted) trace.start();
  hasStarted = true;
}

/**
 * vitest hands what this returns to the provider's `onAfterSuiteRun`.
 * @param {any} worker
 */
function report(worker) {
  return attempt(() => {
    const test = inRepository(worker.filepath);
    return test && trace.report(test) ? test : undefined;
  });
}

function provider() {
  /** @type {any} */
  let vitest;
  let isWhole = false;
  const traced = new Set();
  /** @type {(project: string | undefined, test: string | undefined) => string} */
  const key = (project, test) => `${project || ""}\0${test}`;

  /** @type {(file: any) => import("./verdicts.cjs").Run} */
  const runOf = (file) => {
    const { state, duration = 0 } = file.result ?? { state: file.mode };
    const isTraced = traced.has(key(file.projectName, inRepository(file.filepath)));
    return {
      file: file.filepath,
      state: !["pass", "skip", "todo"].includes(state) ? "failed" : isTraced ? "passed" : "untraced",
      millis: duration + (file.collectDuration ?? 0) + (file.setupDuration ?? 0),
      skipped: skippedIn(file),
    };
  };

  return {
    name: "revgraph",
    /** @param {any} context */
    initialize(context) {
      vitest = context;
      for (const { config, vite } of vitest.projects) {
        // For a DOM environment, Vite loads only from folders that it may serve.
        vite.config.server.fs.allow.push(__dirname.replaceAll("\\", "/"));
        // A browser or another runtime may be unable to load the provider at all.
        if (config.browser?.enabled || !POOLS.includes(config.pool)) {
          config.coverage = { ...config.coverage, enabled: false };
        }
      }
      verdicts.logAtExit(
        () => vitest.state.getFiles().map(runOf),
        () => !isWhole,
      );
    },
    resolveOptions: () => ({ ...vitest.config.coverage, reporter: [], htmlDir: undefined }),
    /** @param {{projectName?: string, coverage: string}} run */
    onAfterSuiteRun: ({ projectName, coverage }) => void traced.add(key(projectName, coverage)),
    generateCoverage() {
      const { config, state, isCancelling } = vitest;
      const hasErrors = state.getUnhandledErrors().length && !config.dangerouslyIgnoreUnhandledErrors;
      isWhole = !isCancelling && !hasErrors;
    },
    clean() {},
    reportCoverage() {},
  };
}

/**
 * The titles of the tests that skipped themselves.
 * @param {any} task
 * @returns {string[]}
 */
function skippedIn(task) {
  if (task.tasks) return task.tasks.flatMap(skippedIn);
  return task.result?.state === "skip" ? [task.name] : [];
}

module.exports = { install };
