//! Packages in several folders, star imports, inheritance and overloads.

use super::{Form, Kind};

pub const KINDS: &[Kind] = &[
    Kind {
        paths: &["java/one/$T.java", "java/two/$T.java", "more/one/$T.java"],
        headers: &["package $p;\nimport $p.*;"],
        items: &[
            "class $T extends $T { $T $v; $T $m(int a) { return $v.$m(1).$m(\"\"); } }",
            "class $T implements $T { $T $m(String a) { return $m(2).$v.$m(this); } }",
            "interface $T extends $T { $T $m($T a); }",
            "class Use { void run($T a) { a.$m(1).$m(a); a.$v.$m(b -> b.$m(1)); new $T().$m(\"\"); } }",
        ],
        form: Form::Source,
    },
    // These declare nothing that would hide what they import.
    Kind {
        paths: &["java/app/$p.java"],
        headers: &["package app;\nimport $p.*;", "package $p;\nimport $p.$T;"],
        items: &["class Use { void run($T a) { a.$m(1).$m(a); a.$v.$m(\"\"); new $T().$m(1); } }"],
        form: Form::Source,
    },
];
