//! Packages, star imports, extension functions, companions, and calls to and from Java.

use super::{Form, Kind};

pub const KINDS: &[Kind] = &[
    Kind {
        paths: &["kt/main/$p.kt", "kt/main/$p.kt", "kt/main/$p/$T.kt", "kt/android/$p.kt"],
        headers: &[
            "package $p\nimport $p.*\nimport $p.*",
            "package $p\nimport $p.*\nimport $p.$l",
            "package $p\nimport $p.$T\nimport $p.$f",
            "package $p\nimport $p.*\nimport $p.$T as $T",
            "package $p\nimport $p.*\nimport $p.$T.Companion.$f",
        ],
        items: &[
            "open class $T(val $v: $T) {\n  open fun $m(a: Int) = $V\n}",
            "class $T : $T() {\n  override fun $m(a: Int): $T = super.$M(a).$v\n  companion object {\n    fun $f() = $T()\n  }\n}",
            "interface $T : $T {\n  val $v: $T\n  fun $m(a: String): $T\n}",
            "object $T {\n  fun $f(): $T = $f()\n  fun $T.$l() = $m(1)\n}",
            "typealias $T = $T",
            "fun $f() = $T()",
            "private fun $f(a: Int): $T = $f()",
            "val $v = $f()",
            "fun $T.$l(): $T = $m(1)",
            "fun <X : $T> X.$l(each: X.() -> Unit): X = this",
            "fun $T.Companion.$f() = $f().$l()",
            "val $T.$v: $T get() = $l()",
            "fun run(a: $T) {\n  a.$m(1).$l().$m(\"\")\n  a.$v.$l { $m(1) }\n  $T.$f().$v.$m(1)\n  $f().$l()\n  $v.$m(1)\n  $p.$f()\n}",
        ],
        form: Form::Source,
    },
    Kind {
        paths: &["kt/java/$T.java"],
        headers: &[
            "package $p;\nimport $p.*;",
            "package $p;\nimport $p.*;\nimport static $p.OneKt.*;",
        ],
        items: &[
            "class $T extends $T { $T getLeft() { return $f(); } $T $m(int a) { return getRight(); } static $T $f() { return null; } }",
            "class Use { void run($T a) { a.$m(1).getLeft().$m(\"\"); OneKt.$f().$m(1); TwoKt.$l(a); $T.Companion.$f(); $T.INSTANCE.$f().$m(1); } }",
        ],
        form: Form::Source,
    },
    // An edit to one of these bodies changes nothing but an inferred result.
    Kind {
        paths: &["kt/made/$p.kt", "kt/used/$p.kt"],
        headers: &[
            "package made\nfun use() {\n  one().trunk()\n  two().trunk()\n  three().trunk()\n}",
        ],
        items: &[
            "fun $p() = Young$T()",
            "fun $p() = Young$T()",
            "class Young$T {\n  fun trunk() {}\n}",
        ],
        form: Form::Source,
    },
];
