//! A folder is vendored on evidence, and the graph follows as that comes and goes.

use crate::support::{Repo, column, export};

const CODE: &str = "export function pad() {}\n";

fn is_indexed(repo: &Repo, path: &str) -> bool {
    column(&repo.json(&["files"])["files"], "/path").contains(&path)
}

/// A file that imports one in `folder`.
fn importing(folder: &str) -> (Repo, String) {
    let path = format!("{folder}/pad.ts");
    let user = format!("import {{ pad }} from './{folder}/pad';\npad();\n");
    (Repo::with(&[(&path, CODE), ("main.ts", &user)]), path)
}

#[test]
fn evidence_takes_a_folder_out_and_its_removal_brings_it_back() {
    for (folder, evidence, text) in [
        ("vendor/example.com/pad", "vendor/modules.txt", "# example.com/pad v1.0.0\n"),
        ("api/vendor/acme/pad", "api/vendor/autoload.php", "<?php\n"),
        ("vendor/pad/src", "vendor/pad/.cargo-checksum.json", "{}"),
        ("Pods/Pad", "Podfile.lock", "PODS:\n"),
        ("src/third_party/pad", "src/third_party/pad/COPYING.txt", "\n"),
        ("src/vendor/pad/lib", "src/vendor/pad/package.json", r#"{"name": "pad"}"#),
        ("libs/pad", ".gitattributes", "\u{feff}* text=auto\r\nlibs/** linguist-vendored\r\n"),
        ("libs/pad", "libs/.gitattributes", "* linguist-vendored=true\n"),
        ("libs/pad", ".gitattributes", "[attr]theirs linguist-vendored\nlibs/** theirs\n"),
    ] {
        let (repo, path) = importing(folder);
        let project = repo.project("store");
        let mut stores = (0..).map(|number| format!("fresh-{number}"));
        let mut check = |is_own: bool| {
            let uncommitted = export(&project, None);
            assert_eq!(is_indexed(&repo, &path), is_own, "{evidence}");
            // So that the tree is a new one, and has to be built.
            let store = stores.next().unwrap();
            repo.commit(&[("README", &store)]);
            let fresh = export(&repo.project(&store), Some("HEAD"));
            assert_eq!((&uncommitted, &export(&project, Some("HEAD"))), (&fresh, &fresh));
            assert_eq!(fresh.contains(r#""kind":"calls""#), is_own, "{evidence}");
        };
        check(true);
        repo.write(evidence, text);
        check(false);
        repo.delete(evidence);
        check(true);
        assert_eq!(repo.json(&["verify"])["ok"], true);
    }
}

#[test]
fn the_projects_own_code_stays_whatever_its_folder_is_called() {
    let licence = ("vendor/pad/LICENSE", "\n");
    let kinds: [(&str, &[(&str, &str)]); 11] = [
        ("components/vendor", &[("components/vendor/License.tsx", CODE), ("LICENSE", "\n")]),
        ("k8s/Pods", &[]),
        ("packages/pad", &[("packages/pad/LICENSE", "\n")]),
        ("vendor/own", &[licence]),
        ("vendor/ui", &[("vendor/ui/package.json", r#"{"name": "ui", "private": true}"#)]),
        ("vendor/ui", &[("vendor/ui/package.json", r#"{"dependencies": {"a": "workspace:*"}}"#)]),
        ("vendor/api", &[("vendor/api/go.mod", "module example.com/shop/vendor/api\n")]),
        ("vendor/api", &[("vendor/pom.xml", "<project/>"), ("vendor/api/pom.xml", "<project/>")]),
        ("vendor/pad", &[licence, (".gitattributes", "vendor/pad/** -linguist-vendored\n")]),
        ("vendor/pad", &[licence, (".revgraph.toml", "include = ['vendor/pad']\n")]),
        ("src", &[(".gitattributes", "* linguist-vendored\n*.ts linguist-vendored=true\n")]),
    ];
    for (folder, files) in kinds {
        let (repo, path) = importing(folder);
        repo.commit(files);
        assert!(is_indexed(&repo, &path), "{folder} {files:?}");
    }
}

#[test]
fn new_evidence_costs_only_the_files_that_it_concerns() {
    let (repo, _) = importing("vendor/pad");
    repo.commit(&[("other.ts", "export function other() {}\n")]);
    repo.text(&["index"]);
    let work_after = |files: &[(&str, &str)]| {
        repo.commit(files);
        let answer = repo.json(&["index"]);
        (answer["parsed"].as_u64().unwrap(), answer["linked"].as_u64().unwrap())
    };
    assert_eq!(work_after(&[(".gitattributes", "* text=auto\n")]), (0, 0));
    assert_eq!(work_after(&[("vendor/pad/LICENSE", "\n")]), (0, 1));
    assert_eq!(work_after(&[("vendor/pad/more.ts", "export const more = 1;\n")]), (0, 0));
}
