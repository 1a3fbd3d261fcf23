//! The tracer for Node, under each runner.

use super::Tested;
use crate::support::{assert_holds, installed};

/// The types move every line and column, so only a source map leads back.
const SHOP: &str = "\
interface Unused {
  first: string;
  second: string;
}

export const RATE: number = 2;

export function taxed(net: number): number {
  return net * RATE;
}

export const plain = async (net: number): Promise<number> => {
  return net + 0;
};

export function price(net: number, isTaxed: boolean) {
  return isTaxed ? taxed(net) : plain(net);
}
";
const TOOL: &str = "function work() {\n  return 1;\n}\nfunction idle() {\n  return 2;\n}\n(process.argv[2] ? idle : work)();\n";
/// It stands in for ts-jest and Babel, which cost more to install.
const TRANSFORMER: &str = "exports.process = (code, sourcefile) => require('esbuild').transformSync(code, \
    { loader: 'ts', format: 'cjs', sourcemap: 'both', sourcefile });\n";

fn project(script: &str, imports: &str, more: &[(&str, &str)]) -> Option<Tested> {
    let modules = installed("runners/node/node_modules")?;
    let test = |body: &str| {
        format!(
            "{imports}\nimport {{ execFileSync }} from 'node:child_process';\nimport {{ price }} from './shop';\n\ntest('it', async () => {{\n  {body};\n}});\n"
        )
    };
    let manifest = format!(r#"{{"name": "shop", "scripts": {{"test": "{script}"}}}}"#);
    let files = [
        ("package.json", &*manifest),
        ("shop.ts", SHOP),
        ("tool.cjs", TOOL),
        ("plain.test.ts", &test("await price(1, false)")),
        ("taxed.test.ts", &test("await price(1, true)")),
        ("child.test.ts", &test("execFileSync(process.execPath, ['tool.cjs'])")),
        ("hidden.test.ts", &test("execFileSync(process.execPath, ['-e', ''], { env: {} })")),
        ("failing.test.ts", &test("throw new Error()")),
    ];
    let shop = Tested::new(&[&files, more].concat());
    std::os::unix::fs::symlink(modules, shop.repo.root().join("node_modules")).unwrap();
    Some(shop)
}

#[track_caller]
fn assert_records(shop: &Tested, options: &[&str]) {
    let answer = shop.try_record(&[&["--all"], options].concat());
    assert_eq!(answer["recordings"]["valid"], 3, "{answer}");
    assert_holds(&answer["not_recorded"].to_string(), &["it failed", "could not be traced"]);
    assert_eq!(shop.selects("shop.ts", "net * RATE", "RATE * net"), "taxed");
    assert_eq!(shop.selects("shop.ts", "number = 2", "number = 3"), "taxed");
    assert_eq!(shop.selects("shop.ts", "net + 0", "0 + net"), "plain");
    assert_eq!(shop.selects("tool.cjs", "return 1", "return 3"), "child");
    assert_eq!(shop.repo.git(&["status", "--short"]), "");
}

#[test]
fn vitest_is_recorded_in_processes_and_in_threads() {
    let coverage =
        "export default { test: { coverage: { enabled: true, thresholds: { lines: 100 } } } };\n";
    let more = [("vitest.config.mjs", coverage)];
    let Some(shop) = project("vitest run", "import { test } from 'vitest';", &more) else { return };
    assert_records(&shop, &[]);
    assert_records(&shop, &["--runner-arg=--pool=threads"]);
}

#[test]
fn jest_is_recorded_in_band_and_in_workers() {
    let settings = "module.exports = { transform: { '\\\\.ts$': './transformer.cjs' } };\n";
    let more = [("jest.config.js", settings), ("transformer.cjs", TRANSFORMER)];
    let Some(shop) = project("jest", "", &more) else { return };
    assert_records(&shop, &["--runner-arg=--runInBand"]);
    assert_records(&shop, &["--runner-arg=--maxWorkers=2", "--runner-arg=--no-cache"]);
}

#[test]
fn nodes_own_runner_is_recorded_through_a_loader() {
    let script = "node --import tsx --test *.test.ts";
    let Some(shop) = project(script, "import { test } from 'node:test';", &[]) else { return };
    assert_records(&shop, &[]);
}
