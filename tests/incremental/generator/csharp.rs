//! Namespaces, every form of `using`, projects, partial classes and extension methods.

use super::{Form, Kind};

pub const KINDS: &[Kind] = &[
    Kind {
        paths: &[
            "cs/app/$p.cs",
            "cs/app/$p.cs",
            "cs/app/$n/$p.cs",
            "cs/lib/$p.cs",
            "cs/tests/$p.cs",
        ],
        headers: &[
            "",
            "",
            "using $n;",
            "using $n.$n;\nusing static $n.Tools;",
            "using $T = $n.$T;",
            "namespace $n;",
            "using $n;\nnamespace $n.$n;",
            "global using $n;",
            "global using static $n.Tools;",
            "global using $T = $n.$T;",
        ],
        items: &[
            "public partial class $T { public $T $v; public $T $m(int a) => $v.$m(\"\"); }",
            "namespace $n { public partial class $T : $T { public $T $m(string a) => $m(1).$v; } }",
            "namespace $n { public partial class $T { public $U($T a) {} public $T $v { get; } } }",
            "namespace $n { partial class $T : $n.$T { partial class $T { public static $T $f() => null; } } }",
            "namespace $n { public class $T<X> { public X $v; public X $m(int a) => $V; } }",
            "namespace $n.$n { public interface $T : $T { $T $m($T a); } }",
            "namespace $n { public static partial class Tools { public static $T $f() => new $T(); } }",
            "namespace $n { public static partial class Tools { public static $T $m(this $T a, bool b) => a.$v; } }",
            "public static class Generic { public static X $m<X>(this X a, char b) where X : $T => a; }",
            "class Use { void Run($T a) { a.$m(1).$m(true); a.$v.$m(\"\").$m(a); $f().$m('c').$m(1); } }",
            "namespace $n { class Use : $T { void Run($T<$T> a) { a.$v.$m(true); $m(1).$m(\"\"); Tools.$f().$m(1); } } }",
            "namespace $n { using $n; class Use { void Run() { new $T($f()).$m(true); $T.$T.$f().$m(1); global::$n.Tools.$f(); } } }",
        ],
        form: Form::Source,
    },
    Kind {
        paths: &[
            "cs/app/app.csproj",
            "cs/lib/lib.csproj",
            "cs/all.csproj",
            "cs/app/$n/inner.csproj",
        ],
        headers: &[""],
        items: &[
            "<Project></Project>",
            "<Project><ItemGroup><Using Include=\"$n\" /></ItemGroup></Project>",
            "<Project><ItemGroup><Using Include=\"$n\" /><Using Include=\"$n.$n\" /></ItemGroup></Project>",
            "<Project><ItemGroup",
        ],
        form: Form::Project,
    },
];
