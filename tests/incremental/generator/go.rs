//! Packages of several files, embedding, and interfaces that nothing names.

use super::{Form, Kind};

pub const KINDS: &[Kind] = &[
    Kind {
        paths: &["go/one/$p.go", "go/one/$p.go", "go/two/$p.go", "go/one/$p_test.go"],
        headers: &["package one\nimport other \"kit/two\""],
        items: &[
            "type $T struct { $v *$T }",
            "type $T struct { other.$T; $T }",
            "type $T interface { $m() $T }",
            "func (a *$T) $m() $T { return a.$v.$m() }",
            "func $f() []$T { return nil }",
            "func run(a $T) { a.$m().$m(); a.$v.$m(); for _, b := range other.$f() { b.$m() }; $f()[0].$m() }",
        ],
        form: Form::Source,
    },
    Kind {
        paths: &["go/go.mod"],
        headers: &[""],
        items: &["module kit", "module kit", "module other"],
        form: Form::Project,
    },
];
