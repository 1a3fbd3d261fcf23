//! Imports through path aliases and packages, barrels, classes and inferred results.

use super::{Form, Kind};

pub const KINDS: &[Kind] = &[
    Kind {
        paths: &["web/$p.ts", "web/$p.ts", "web/$p/index.ts", "web/$p.js"],
        headers: &[
            "import { Ash, Birch, Make } from './$p'; import { Cedar, Find } from '@/$p';",
            "import { $T, $f } from '../$p'; import { $T, $f } from './$p'; export * from './$p';",
            "import { Ash, Birch, Cedar, Make, Find } from '@/$p'; export * from '@/$p';",
        ],
        items: &[
            "import { $T, $f } from '@/$p';",
            "import { $T } from './$p';",
            "import * as $p from './$p';",
            "export * from './$p';",
            "export * from '@/one'; export * from '@/two'; export * from '@/three'; export * from '@/two/index'; export * from 'kit';",
            "export { $T as $T } from '@/$p';",
            "export class $T { $v: $T; $m(): $T { return this.$v; } }",
            "export class $T extends $T { $m() { return super.$m().$v; } }",
            "export interface $T extends $T { $v: $T[]; $m(each: (item: $T) => void): void }",
            "export class $T { $v = new $T(); Grow(): $T { return $f(); } Fall() { return this.$v; } }",
            "export class $T extends $T { Grow() { return new $T(); } Fall = () => $f(); }",
            "export function $f() { return new $T(); }",
            "export const $f = (): $T => $f().$m();",
            "export default { $m() { return $f(); }, $v: $f() };",
            "import whole from './$p'; whole.$m().$m(); whole.$v.$m();",
            "function use(a: $T) { a.$m().$m(); a.$v.$m(); $f().$v.$m(); $p.$f().$m(); a.$m((b) => b.$m()); }",
        ],
        form: Form::Source,
    },
    Kind {
        paths: &["tsconfig.json", "web/tsconfig.json"],
        headers: &[""],
        items: &[
            r#"{"compilerOptions":{"paths":{"@/*":["./web/*","./*"]}}}"#,
            r#"{"compilerOptions":{"paths":{"@/*":["./web/$p","./$p"]}}}"#,
            r#"{"extends":"../tsconfig.json"}"#,
            "{ broken",
        ],
        form: Form::Project,
    },
    Kind {
        paths: &["web/package.json"],
        headers: &[""],
        items: &[r#"{"name":"kit","exports":"./$p.ts"}"#, r#"{"name":"other"}"#],
        form: Form::Project,
    },
    // These declare nothing that would hide what they import.
    Kind {
        paths: &["web/app/$p.ts"],
        headers: &[
            "import { Ash, Make } from '../$p'; import { Birch, Find } from '../$p'; import { Cedar } from '@/$p';",
        ],
        items: &[
            "function use(a: $T) { a.$m().$m(); a.$v.$m(); }",
            "new $T().$m().$v.$m(); $f().$m().$m();",
        ],
        form: Form::Source,
    },
];
