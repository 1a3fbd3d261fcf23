//! A function, its caller and a test, each in a file of its own.

use crate::support::Repo;

pub const CART: &str = "def total(items):\n    return sum(items)\n";
pub const SHOP: &str = "from cart import total\n\n\ndef checkout():\n    return total([1])\n";
pub const TEST: &str =
    "from shop import checkout\n\n\ndef test_checkout():\n    assert checkout()\n";

pub fn shop() -> Repo {
    Repo::with(&[("cart.py", CART), ("shop.py", SHOP), ("test_shop.py", TEST)])
}
