// Ways to watch the process without changing what it does.

/**
 * @template T
 * @param {() => T} action
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/**
 * Routes calls of a method through `around`. A proxy keeps its name and properties, such as
 * `util.promisify.custom`.
 * @param {any} owner
 * @param {string} name
 * @param {(call: (args: any[]) => any, args: any[], self: any) => any} around
 */
function intercept(owner, name, around) {
  if (typeof owner[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply: (target, self, args) => around((args) => Reflect.apply(target, self, args), args, self),
    construct: (target, args, subclass) =>
      around((args) => Reflect.construct(target, args, subclass), args, undefined),
  });
}

/**
 * Acts after all `exit` listeners, which may run repository code or change the exit code.
 * @param {(code: number) => void} action
 */
function atExit(action) {
  let isDone = false;
  /** @param {unknown} code */
  const finish = (code) => {
    if (!isDone) attempt(() => action(Number(code ?? 0)));
    isDone = true;
  };
  intercept(process, "emit", (call, args, self) => {
    const result = call(args);
    // Tests emit the event by hand, and jest gives them a copy of `process`.
    if (args[0] === "exit" && self === process && self._exiting) finish(process.exitCode ?? args[1]);
    return result;
  });
  // A listener that calls `process.exit`, as jest's does, never returns.
  intercept(process, "reallyExit", (call, args) => {
    finish(args[0]);
    return call(args);
  });
}

module.exports = { atExit, attempt, intercept };
