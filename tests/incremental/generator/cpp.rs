//! Chains of includes, prototypes that are defined elsewhere, overloads, namespaces and `using`.

use super::{Form, Kind};

pub const KINDS: &[Kind] = &[
    Kind {
        paths: &["cc/include/$p.hpp", "cc/include/$p.h", "cc/include/kit/$p.h", "cc/src/$p.h"],
        headers: &[
            "#pragma once",
            "#include \"$p.h\"",
            "#include \"$p.hpp\"\n#include <kit/$p.h>",
            "#include \"$p.h\"\nusing namespace $n;",
            "#include \"missing.h\"",
        ],
        items: &[
            "class $T;",
            "struct $T { struct $T *$v; };",
            "class $T { public: $U(); $T $v; $T $m(int a); $T *$m(const char *a); };",
            "namespace $n { class $T : public $T { public: virtual $T $m(int a); static $T $f(); }; }",
            "namespace $n { template <class X> struct $T { X $v; X *operator->(); }; }",
            "namespace $n { $T $f(int a); $T $f($T a); }",
            "namespace $n { inline namespace $n { inline $T $f(bool a) { return $f(1).$m(1); } } }",
            "namespace $n { using namespace $n; using $n::$f; }",
            "using $T = $n::$T;",
            "typedef struct $T $T;",
            "$T $f(int a);",
            "extern $T $v;",
            "#define $f(a) $f(a)",
        ],
        form: Form::Source,
    },
    Kind {
        paths: &["cc/src/$p.cpp", "cc/src/$p.cpp", "cc/tests/$p.cpp", "cc/src/$p.c"],
        headers: &[
            "#include \"$p.h\"\n#include \"$p.hpp\"",
            "#include \"$p.hpp\"\n#include <kit/$p.h>\nusing namespace $n;",
            "#include \"../include/$p.h\"\n#include \"kit/$p.h\"\nusing $n::$T;",
            "#include \"$p.h\"\nnamespace $n = $n::$n;",
        ],
        items: &[
            "$T $T::$m(int a) { return $v.$m(1); }",
            "$T *$T::$m(const char *a) { return $m(2).$m(a); }",
            "$T::$U() { $m(1); }",
            "$T $n::$T::$m(int a) { return $f().$m(a); }",
            "namespace $n { $T $T::$f() { return $f(1); } $T $f($T a) { return a.$v; } }",
            "$T $n::$f(int a) { return $T(); }",
            "$T $f(int a) { return $v; }",
            "static $T $f(int a) { return $v; }",
            "$T $v;",
            "void run($T a, $n::$T<$T> b) { a.$m(1).$m(\"\")->$m(1); b->$m(1); b.$v.$m(1); $f(a).$m(1); }",
            "namespace $n { void run() { $f(1).$m(1); $n::$f(true).$v.$m(1); ::$f(1); $T::$f().$m(1); $v.$m(1); } }",
            "void use() { using namespace $n; $T a; a.$m(1); $f(1).$m(1); }",
        ],
        form: Form::Source,
    },
];
