//! Counts the blobs that an update parses and the files that it links.

use crate::support::Repo;

const CART: &str = "export class Cart { total() { return 1; } }\nexport function open() { return new Cart(); }\nexport function unused() {}\n";

fn shop() -> Repo {
    let repo = Repo::with(&[
        ("package.json", r#"{"name": "shop", "version": "1.0.0"}"#),
        ("cart.ts", CART),
        ("index.ts", "export * from './cart';\n"),
        ("till.ts", "import { open } from './index';\nexport function pay() { open().total(); }\n"),
        ("door.ts", "import { open } from './cart';\nexport function enter() { open(); }\n"),
        ("sign.ts", "import { lit } from './lamp';\nexport function glow() { lit(); }\n"),
    ]);
    assert_eq!(work(&repo), (5, 5));
    repo
}

/// Blobs parsed and files linked to index `HEAD`.
fn work(repo: &Repo) -> (u64, u64) {
    let answer = repo.json(&["index"]);
    (answer["parsed"].as_u64().unwrap(), answer["linked"].as_u64().unwrap())
}

fn work_after(files: &[(&str, &str)]) -> (u64, u64) {
    let repo = shop();
    repo.commit(files);
    work(&repo)
}

#[test]
fn a_body_edit_parses_one_blob_and_links_one_file() {
    assert_eq!(
        work_after(&[(
            "cart.ts",
            &CART.replace("return 1", "const n = [2].map((x) => x); return 'many'")
        )]),
        (1, 1)
    );
}

#[test]
fn moving_declarations_down_or_adding_one_wakes_nobody() {
    assert_eq!(
        work_after(&[("cart.ts", &format!("\n\nexport function extra() {{}}\n{CART}"))]),
        (1, 1)
    );
}

#[test]
fn an_inferred_result_wakes_only_the_files_that_use_the_result() {
    assert_eq!(work_after(&[("cart.ts", &CART.replace("new Cart()", "null"))]), (1, 2));
}

#[test]
fn a_signature_wakes_only_the_files_that_use_the_name() {
    assert_eq!(
        work_after(&[("cart.ts", &CART.replace("unused()", "unused(now: boolean)"))]),
        (1, 1)
    );
    assert_eq!(work_after(&[("cart.ts", &CART.replace("open()", "open(now?: boolean)"))]), (1, 3));
}

#[test]
fn a_new_file_wakes_the_import_that_had_failed() {
    assert_eq!(work_after(&[("lamp.ts", "export function lit() {}\n")]), (1, 2));
}

#[test]
fn a_version_bump_and_a_readme_link_nothing() {
    assert_eq!(
        work_after(&[
            ("package.json", r#"{"name": "shop", "version": "2.0.0"}"#),
            ("README.md", "A shop.\n")
        ]),
        (0, 0)
    );
}

#[test]
fn a_tree_seen_before_parses_and_links_nothing() {
    let repo = shop();
    repo.commit(&[("cart.ts", "export const gone = 1;\n")]);
    assert_eq!(work(&repo).0, 1);
    repo.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(work(&repo), (0, 0));
}

#[test]
fn a_renamed_or_copied_blob_is_not_parsed_again() {
    let repo = shop();
    repo.git(&["mv", "sign.ts", "neon.ts"]);
    repo.commit(&[("twin.ts", CART)]);
    assert_eq!(work(&repo), (0, 2));
}

#[test]
fn committing_what_the_working_tree_held_parses_nothing() {
    let repo = shop();
    repo.write("door.ts", "export function enter() {}\n");
    repo.text(&["status"]);
    repo.commit(&[]);
    assert_eq!(work(&repo), (0, 1));
}

#[test]
fn a_worktree_shares_the_store() {
    let repo = shop();
    let other = repo.beside("other");
    repo.git(&["worktree", "add", "-q", "--detach", other.to_str().unwrap()]);
    assert_eq!(repo.json(&["-C", other.to_str().unwrap(), "index"])["parsed"], 0);
}

#[test]
fn a_new_route_wakes_no_client_and_a_prefix_only_the_routes_below_it() {
    let routes = |more: &str| {
        format!(
            "from fastapi import APIRouter\nfrom config import ROOT\nrouter = APIRouter(prefix=ROOT)\n\
             @router.get('/hives')\ndef hives(): ...\n{more}"
        )
    };
    let repo = Repo::with(&[
        ("config.py", "ROOT = '/api'\nTITLE = 'Bees'\n"),
        ("routes.py", &routes("")),
        ("page.py", "from config import ROOT, TITLE\ndef show(): print(TITLE)\n"),
        ("web.ts", "export function load() { return fetch('/api/queens'); }\n"),
    ]);
    assert_eq!(work(&repo), (4, 4));
    repo.commit(&[("routes.py", &routes("@router.get('/queens')\ndef queens(): ...\n"))]);
    assert_eq!(work(&repo), (1, 1));
    repo.commit(&[("config.py", "ROOT = '/v2'\nTITLE = 'Bees'\n")]);
    assert_eq!(work(&repo), (1, 2));
}
