//! The dependencies whose types are declared, and what counts as none.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::TYPESCRIPT;
use crate::lang::dependency;
use crate::link::policy::Dependency;

pub static DEPENDENCIES: [Dependency; 4] = [
    dependency!(
        TYPESCRIPT,
        "jest jasmine vitest sinon jest-mock jest-mock-extended vitest-mock-extended @golevelup",
        "typescript/prelude.mocks.d.ts"
    ),
    dependency!(TYPESCRIPT, "@angular/core", "typescript/prelude.angular.d.ts"),
    dependency!(TYPESCRIPT, "rxjs", "typescript/prelude.rxjs.d.ts"),
    dependency!(
        TYPESCRIPT,
        "@nestjs/common @nestjs/core @nestjs/testing @nestjs/platform-express \
         @nestjs/platform-fastify",
        "typescript/prelude.nest.d.ts"
    ),
];

const NODE_MODULES: &str = "assert async_hooks buffer child_process cluster crypto dgram \
    diagnostics_channel dns events fs http http2 https module net os path perf_hooks process \
    querystring readline stream string_decoder timers tls tty url util v8 vm worker_threads zlib";

/// Whether a path is one of the platform, which hands back only what it is given. No package has a
/// capital, so that is a global.
pub fn is_standard(path: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let builtins = include_str!("../../../queries/typescript/builtins.txt");
        [NODE_MODULES, builtins, "primitive"]
            .into_iter()
            .flat_map(str::split_ascii_whitespace)
            .collect()
    });
    path.starts_with(char::is_uppercase)
        || path.starts_with("node:")
        || NAMES.contains(path.split(['.', '/']).next().unwrap_or(path))
}
