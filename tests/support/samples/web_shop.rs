//! Cypher, the exports and the page.

mod brute_force;
mod cypher;
mod exports;
mod oracle;
mod page;

use std::path::{Path, PathBuf};

use revgraph::Project;
use revgraph::answers::{CypherOptions, Table};

use crate::support::Repo;

const SHOP: &[(&str, &str)] = &[
    (
        "shop/cart.py",
        "from shop.db import save\n\nclass Cart:\n    def total(self):\n        \"\"\"What it all costs.\"\"\"\n        return rounded(1) + rounded(2)\n\nclass Gift(Cart):\n    def total(self):\n        return 0\n\ndef rounded(n):\n    return n\n\ndef checkout(cart: Cart):\n    save(cart.total())\n\ndef forgotten():\n    pass\n",
    ),
    (
        "shop/db.py",
        "from shop.web import log\n\ndef save(row):\n    log(row)\n    retry(row)\n\ndef retry(row):\n    save(row)\n",
    ),
    (
        "shop/web.py",
        "from flask import Flask\nfrom shop.cart import Cart, checkout\n\napp = Flask(__name__)\n\n@app.post(\"/orders\")\ndef order():\n    checkout(Cart())\n\ndef log(text):\n    pass\n",
    ),
    (
        "tests/test_cart.py",
        "from shop.cart import Cart\nfrom shop.web import order\n\ndef test_total():\n    assert order and Cart().total() == 3\n",
    ),
];

fn shop() -> Repo {
    Repo::with(SHOP)
}

fn ask(project: &Project, query: &str) -> Table {
    let answer = project.cypher(query, &CypherOptions::default(), Some("HEAD"));
    answer.unwrap_or_else(|error| panic!("{query}: {error}")).body
}

/// Something that `.ci/setup-open` installs, unless it is missing and the test is to be skipped.
fn installed(path: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/ci-tools/open").join(path);
    if !path.exists() {
        crate::support::skip_without(&path.to_string_lossy());
    }
    path.exists().then_some(path)
}
