//! Module trees, globs, traits, blanket implementations and `Deref`.

use super::{Form, Kind};

pub const KINDS: &[Kind] = &[
    Kind {
        paths: &[
            "rs/src/lib.rs",
            "rs/src/lib.rs",
            "rs/src/$p.rs",
            "rs/src/$p.rs",
            "rs/src/$p/mod.rs",
            "rs/src/$p/$p.rs",
        ],
        headers: &[
            "use crate::*;\nuse crate::$p::*;",
            "use crate::*;\npub mod one; pub mod two; pub mod three; pub use $p::*; pub use $p::*;",
            "pub use crate::$p::*;\npub mod one; pub mod two; pub mod three;",
        ],
        items: &[
            "pub mod one; pub mod two;",
            "pub mod $p; pub use $P::*;",
            "#[path = \"$p.rs\"] pub mod $p;",
            "pub use crate::$p::{$T, $f};",
            "use super::*;",
            "use kit::$T as $T;",
            "pub struct $T { pub $v: Box<$T> }",
            "pub trait $T { fn $m(&self) -> $T { $f() } }",
            "impl $T { pub fn $m(&self) -> Option<$T> { None } }",
            "impl $T for $T {}",
            "impl $T for $T { fn $m(&self) -> $T { $f() } }",
            "impl<X: $T> $T for X {}",
            "impl Deref for $T { type Target = $T; }",
            "pub fn $f() -> $T { todo!() }",
            "macro_rules! $v { () => {} }",
            "fn run(a: $T) { a.$m()?.$m(); a.$v.$m(); $f().$m().$m(); $p::$f().$m(); $v!($f()); }",
        ],
        form: Form::Source,
    },
    Kind {
        paths: &["rs/Cargo.toml"],
        headers: &["[package]\nedition = '2021'"],
        items: &["name = 'kit'", "name = 'other'", "name = 'kit'\n[lib]\npath = 'src/$p.rs'"],
        form: Form::Project,
    },
];
