//! A server whose requests pass through several files, with words to search for.

use crate::support::Repo;

pub const SERVER: &str = r#"from shop.orders import place_order


def serve(request):
    """Takes an incoming request and answers it."""
    body = request.read()
    if not body:
        return None
    return place_order(body)


def main():
    while True:
        serve(input())
"#;

pub const ORDERS: &str = r#"from shop.storage import Storage
from shop.util import clamp


def place_order(body):
    amount = clamp(len(body))
    storage = Storage()
    storage.write_row(amount)
    return amount
"#;

pub const STORAGE: &str = r#"from shop.util import clamp


class Storage:
    def write_row(self, value):
        """Inserts one row into the database."""
        cursor = self._open_cursor()
        cursor.execute("insert", clamp(value))

    def _open_cursor(self):
        return None
"#;

/// A request passes from `serve` through `place_order` to `Storage.write_row`.
pub fn shop() -> Repo {
    Repo::with(&[
        ("shop/__init__.py", ""),
        ("shop/server.py", SERVER),
        ("shop/orders.py", ORDERS),
        ("shop/storage.py", STORAGE),
        ("shop/util.py", "def clamp(number):\n    return min(number, 9)\n"),
        ("shop/colours.py", "def blend(one, other):\n    return one + other\n"),
        (
            "tests/test_server.py",
            "from shop.server import serve\n\ndef test_request_reaches_database():\n    serve(None)\n",
        ),
    ])
}
