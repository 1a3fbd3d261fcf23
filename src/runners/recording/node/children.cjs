// Notes the processes and threads that a test starts. Each is handed a folder of its own, so one that
// leaves nothing there was not traced.
const childProcess = require("node:child_process");
const { readdirSync } = require("node:fs");
const { basename } = require("node:path");
const threads = require("node:worker_threads");
const { isTooling } = require("./callers.cjs");
const { attempt, intercept } = require("./hooks.cjs");
const log = require("./log.cjs");

/** @typedef {{program: string, folder?: string, isAlive?: boolean}} Child */

const VARIABLE = "REVGRAPH_TRACE";
const HARMLESS = (process.env.REVGRAPH_TRACE_HARMLESS ?? "").split(" ");

let isWatching = false;
/** @type {Child[]} */
let children = [];

function install() {
  // Every asynchronous way to start a process ends here.
  intercept(childProcess.ChildProcess.prototype, "spawn", (call, args, self) => {
    const [options] = args;
    const child = admit(() => (/^(-c|\/d)$/.test(options.args[1]) ? options.args.at(-1) : options.file));
    if (!child?.folder) return call(args);
    const envPairs = options.envPairs?.map((/** @type {string} */ pair) =>
      pair.startsWith(`${VARIABLE}=`) ? `${VARIABLE}=${child.folder}` : pair,
    );
    const result = call([{ ...options, envPairs }]);
    if (self.pid) follow(child, self);
    return result;
  });

  for (const name of ["spawnSync", "execSync", "execFileSync"]) {
    intercept(childProcess, name, (call, args) => {
      const folder = admit(() => args[0])?.folder;
      return call(folder ? withFolder(args, folder) : args);
    });
  }

  intercept(threads, "Worker", (call, args) => {
    const child = admit(() => (args[1]?.eval ? "Worker" : args[0]));
    if (!child?.folder) return call(args);
    // Not through the environment, which the thread may share with us.
    const own = folderOfThread();
    threads.setEnvironmentData(VARIABLE, child.folder);
    try {
      return follow(child, call(args));
    } finally {
      threads.setEnvironmentData(VARIABLE, /** @type {string} */ (own));
    }
  });
}

/**
 * Registers a child that is about to start, if it is the test's.
 * @param {() => unknown} describe its program, or its command line for a shell
 */
function admit(describe) {
  if (!isWatching || attempt(isTooling)) return;
  const command = attempt(() => String(describe()).trim()) ?? "";
  const program = /^"([^"]+)"|^\S*/.exec(command)?.findLast(Boolean) ?? command;
  const isHarmless = HARMLESS.includes(basename(program, ".exe"));
  if (isHarmless && !/[;&|`\n]|\$\(/.test(command)) return;
  /** @type {Child} */
  const child = { program: isHarmless ? "sh" : program, folder: attempt(log.reserve) };
  children.push(child);
  return child;
}

/**
 * The arguments of a synchronous call, with the folder in an environment that had ours.
 * @param {any[]} args
 * @param {string} folder
 */
function withFolder(args, folder) {
  const at = Array.isArray(args[1]) || (args[1] == null && args.length > 2) ? 2 : 1;
  const options = args[at] ?? {};
  const env = options.env ?? process.env;
  if (typeof options !== "object" || !env[VARIABLE]) return args;
  // Node passes inherited properties on too.
  const redirected = Object.create(env, { [VARIABLE]: { value: folder, enumerable: true } });
  return [...args.slice(0, at), { ...options, env: redirected }];
}

/**
 * @param {Child} child
 * @param {import("node:events").EventEmitter} handle
 */
function follow(child, handle) {
  child.isAlive = true;
  return handle.once("exit", () => {
    child.isAlive = false;
  });
}

/** The folder that this thread was handed, if a test started it. */
function folderOfThread() {
  return /** @type {string | undefined} */ (threads.getEnvironmentData(VARIABLE));
}

function start() {
  isWatching = true;
  children = children.filter(({ isAlive }) => isAlive);
}

function events() {
  return children.map(({ program, folder }) =>
    folder && readdirSync(folder).length > 1
      ? { kind: "child", path: basename(folder) }
      : { kind: "untraced", path: program },
  );
}

module.exports = { events, folderOfThread, install, start };
