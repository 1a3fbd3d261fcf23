//! Packages, star imports, several bases, and fixtures.

use super::{Form, Kind};

pub const KINDS: &[Kind] = &[
    Kind {
        paths: &[
            "pkg/$p.py",
            "pkg/$p.py",
            "pkg/$p/__init__.py",
            "pkg/__init__.py",
            "src/pkg/$p.py",
            "conftest.py",
        ],
        headers: &[
            "import pytest\nfrom pkg.$p import *\nfrom pkg.$p import *",
            "import pytest\nfrom pkg.$p import $T, $f\nfrom pkg.$p import $T\nfrom pkg import $p",
            "import pytest\nfrom .one import *\nfrom .two import *\nfrom .three import *",
        ],
        items: &[
            "from pkg.$p import $T, $f",
            "from . import $p",
            "from .$p import *",
            "from pkg import $T",
            "__all__ = ['$T', '$f']",
            "class $T:\n    def __init__(self):\n        self.$v = $T()\n    def $m(self):\n        return self.$v",
            "class $T($T, $T):\n    $v: '$T'\n    def $m(self) -> '$T':\n        return super().$m()",
            "def $f():\n    return $T()",
            "@pytest.fixture\ndef $v():\n    yield $f()",
            "def test_it(a: $T, $v):\n    a.$m().$m(); a.$v.$m(); $f().$v.$m(); $p.$f().$m(); $V.$m()",
        ],
        form: Form::Source,
    },
    // These declare nothing that would hide what they import.
    Kind {
        paths: &["tests/test_$p.py"],
        headers: &["from pkg.$p import *\nfrom pkg.$p import *"],
        items: &[
            "from pkg.$p import $T, $f",
            "def test_it(a: $T, $v):\n    a.$m().$m(); $T().$v.$m(); $f().$m(); $V.$m()",
        ],
        form: Form::Source,
    },
];
