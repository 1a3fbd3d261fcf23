//! The packages of npm, pnpm and yarn.

mod locks;
mod manifests;

use crate::lang::testing::packages::{Imports, Packages, Uses};
use crate::lang::typescript::package_names::PACKAGE_NAMES;

pub static PACKAGES: Packages = Packages {
    ecosystem: &super::ECOSYSTEM,
    manifest: manifests::read,
    lock: locks::read,
    locks: &["pnpm-lock.yaml", "yarn.lock", "npm-shrinkwrap.json", "package-lock.json"],
    loaded: LOADED,
    idle: IDLE,
    uses: Uses::Imports(Imports { names: &PACKAGE_NAMES, modules, needs: NEEDS }),
};

const LOADED: &str = "\
    *jest* *vitest* *mocha* *jasmine* *karma* *playwright* *cypress* *puppeteer* @wdio/* ava tap \
    tape uvu qunit c8 nyc tsd @web/test-runner* jsdom happy-dom canvas @edge-runtime/vm @types/node \
    typescript tslib ts-node tsx tsconfig-paths jiti esm source-map-support *babel* @swc/* \
    @swc-node/* @oxc-project/* core-js* regenerator-runtime reflect-metadata zone.js \
    esbuild* vite vite-* @vitejs/* rollup* @rollup/* rolldown* webpack* *-loader unplugin* tsup \
    tsdown postcss* autoprefixer tailwindcss @tailwindcss/* sass sass-embedded less stylus \
    react react-dom react-native* react-test-renderer react-scripts preact solid-js vue @vue/* \
    svelte @sveltejs/* next nuxt @nuxt/* @nuxtjs/* astro @astrojs/* @angular/* @angular-devkit/* \
    ember-* expo* electron @nestjs/platform-* class-validator class-transformer \
    dotenv* cross-env patch-package node-gyp* prisma @prisma/* \
    pg pg-* mysql mysql2 mariadb sqlite3 better-sqlite3 tedious mssql oracledb mongodb \
    ejs pug hbs handlebars nunjucks pino-* bufferutil utf-8-validate";

const IDLE: &str = "\
    eslint eslint-* @eslint/* @eslint-community/* */eslint-* *-eslint *-eslint-parser \
    @typescript-eslint/* @stylistic/* *eslint-plugin* *eslint-config* oxlint* oxfmt xo standard \
    tslint* jshint prettier prettier-* *prettier-plugin* *prettier-config* @prettier/* \
    @biomejs/biome dprint stylelint* markdownlint* cspell* @cspell/* knip ts-prune depcheck madge \
    publint @arethetypeswrong/* sherif syncpack @manypkg/cli sort-package-json npm-check-updates \
    husky lint-staged nano-staged lefthook simple-git-hooks commitlint @commitlint/* commitizen \
    cz-* @changesets/* semantic-release* @semantic-release/* release-it @release-it/* np bumpp \
    standard-version conventional-changelog* changelogen changelogithub lerna pkg-pr-new \
    all-contributors-cli typedoc* jsdoc doctoc gh-pages size-limit @size-limit/* bundlewatch \
    codecov coveralls";

const NEEDS: &str = "\
    vitest @jest/globals mocha ava tap tape uvu chai sinon expect @playwright/test:
    lodash lodash-es underscore ramda dayjs moment date-fns luxon ms uuid nanoid zod clsx:
    classnames immer picocolors kleur commander minimist yaml semver tslib react validator marked:
    chalk: ansi-styles supports-color has-flag color-convert color-name escape-string-regexp
    debug: ms supports-color
    js-yaml: argparse esprima
    rxjs: tslib";

/// Types have no code, but a runner may check the users of their package against them.
fn modules(package: &str) -> Vec<String> {
    let typed = package.strip_prefix("@types/").map(|name| match name.split_once("__") {
        Some((scope, name)) => format!("@{scope}/{name}"),
        None => name.to_owned(),
    });
    vec![typed.unwrap_or_else(|| package.to_owned())]
}
