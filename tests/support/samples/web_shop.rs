//! A shop with a route, a subclass, a cycle and dead code.

use crate::support::Repo;

pub const SHOP: &[(&str, &str)] = &[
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

pub fn shop() -> Repo {
    Repo::with(SHOP)
}
