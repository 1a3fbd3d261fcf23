//! `map`: clusters, layers and cycles.

use serde_json::json;

use crate::support::{Repo, fields};

/// Three folders of files in a ring. Each folder uses the next, and `store` uses `web` once.
fn layered(last: &str) -> Repo {
    let (repo, folders) = (Repo::new(), ["web", "orders", last]);
    for (layer, folder) in folders.iter().enumerate() {
        for file in 0..4 {
            let mut used = vec![format!("./f{}", (file + 1) % 4), format!("./f{}", (file + 2) % 4)];
            used.extend(
                folders.get(layer + 1).filter(|_| file < 2).map(|next| format!("../{next}/f0")),
            );
            used.extend((layer == 2 && file == 3).then(|| "../web/f1".to_owned()));
            let imports = used
                .iter()
                .enumerate()
                .map(|(at, path)| format!("import {{ run as r{at} }} from '{path}';\n"));
            let calls = (0..used.len()).map(|at| format!("  r{at}();\n"));
            let [imports, calls] = [String::from_iter(imports), String::from_iter(calls)];
            repo.write(
                &format!("src/{folder}/f{file}.ts"),
                format!("{imports}export function run() {{\n{calls}}}\n"),
            );
        }
    }
    let main = "import { run } from './f0';\nexport function main() { run(); }\n";
    repo.commit(&[("src/web/start.ts", main), ("tests/a.test.ts", "it('runs', () => {});\n")]);
    repo
}

#[test]
fn clusters_are_named_layered_and_their_cycle_is_found() {
    let repo = layered("store");
    assert_eq!(fields(&repo, &["map"], "/clusters", "/name"), ["web", "orders", "store"]);
    let map = repo.json(&["map"]);
    assert_eq!(map["other_files"], 1);
    assert_eq!(map["clusters"][0]["entry_points"][0]["symbol"]["name"], "main");
    assert_eq!(map["clusters"][2]["key_symbols"][0]["id"], "src/store/f0.ts#run");
    assert_eq!(
        map["cycles"],
        json!([{
            "clusters": ["web", "orders", "store"],
            "closed_by": {"from": "store", "to": "web", "uses": 1, "path": "src/store/f3.ts", "line": 7}
        }])
    );
}

#[test]
fn a_path_maps_only_what_is_below_it() {
    let repo = layered("store");
    let map = repo.json(&["map", "src/orders"]);
    let clusters = map["clusters"].as_array().unwrap().iter();
    assert_eq!(
        clusters.map(|cluster| cluster["files"].as_array().unwrap().len()).sum::<usize>(),
        4
    );
    assert_eq!(fields(&repo, &["map", "tests"], "/clusters", "/paths/0"), ["tests"]);
    assert_eq!(repo.run(&["map", "nowhere"]).status, 2);
}

#[test]
fn a_name_stays_text_in_mermaid() {
    let repo = layered("a]-->b");
    let chart = repo.text(&["map", "--format", "mermaid"]);
    assert!(chart.contains("  c3[\"a#93;#45;#45;#62;b<br/>4 files\"]\n"), "{chart}");
    assert!(chart.contains("  c1 -->|2| c2\n") && chart.contains("  c3 -.->|1| c1\n"), "{chart}");
    assert_eq!(repo.run(&["map", "--format", "mermaid", "--json"]).status, 2);
}
