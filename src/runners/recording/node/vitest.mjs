// The custom coverage provider that vitest loads. Vite may evaluate it in a sandbox, and again after
// `vi.resetModules`, so the work is done by vitest.cjs, which the preload has left on `process`.
const HOST = Symbol.for("revgraph.vitest");
const scope = /** @type {any} */ (globalThis);

export default {
  getProvider: () => scope.process[HOST]().provider(),
  startCoverage() {
    const worker = scope.__vitest_worker__;
    // Kept, because a test may leave `process` stubbed.
    worker[HOST] ??= scope.process?.[HOST]?.();
    worker[HOST]?.start(worker);
  },
  takeCoverage: () => scope.__vitest_worker__?.[HOST]?.report(scope.__vitest_worker__),
};
