//! The prefixes that an application gives to routes which name no router for it: to all of a kind,
//! to those of a module, or to those in a folder that it loads.

use super::routes::route_paths;
use crate::base::paths;
use crate::facts::{Detail, Expr, ExprId, FOLDER_MOUNT, MOUNT, Mount, join_prefix};
use crate::link::{DeclRef, Key, Linker, SourceFile};

/// The folder that holds all the code of an application.
const SOURCES: &str = "src";
/// The kind of a mount that gives its prefix to a module, and of one that lists a module's classes.
const MODULE: &str = "module";
const MODULE_CLASSES: &str = "classes";

/// The kinds of prefix that a mount gives or takes, and its texts: the paths that it leaves out, or
/// the folder that it loads.
pub(super) fn application_of(file: &SourceFile, expr: ExprId) -> Option<(&str, &[ExprId])> {
    let Expr::Text { template, ref holes } = *file.facts.expr(expr) else { return None };
    Some((file.facts.name(template), holes))
}

impl<'a> Linker<'a> {
    /// The prefix above a mount that takes those of `kinds`, outermost first.
    pub(super) fn application_prefix(&mut self, placed: DeclRef<'a>, kinds: &str) -> String {
        let Some(Detail::Mount(taker)) = placed.detail() else { return String::new() };
        let own = route_paths(&self.texts(placed.file, taker.prefix));
        // A pattern that follows a path stands for what is below it.
        let is_own = |text: &String| {
            let start = text.split(['(', '*', '{']).next().unwrap_or_default();
            own.iter().any(|own| own.trim_matches('/') == start.trim_matches('/'))
        };
        let mut prefix = String::new();
        for kind in kinds.split(' ') {
            let mut givers = self.givers(kind, &placed.file.path);
            if kind == MODULE {
                let class = self.origin(placed.file, taker.mounted);
                givers.retain(|&(file, _, modules)| {
                    let modules = self.named_by(file, modules);
                    modules.into_iter().any(|it| class.is_some_and(|class| self.lists(it, class)))
                });
            }
            let Some(&(file, mount, excluded)) = givers.first() else { continue };
            if !excluded.iter().any(|&text| route_paths(&self.texts(file, text)).iter().any(is_own))
            {
                prefix = join_prefix(&prefix, &self.prefix_texts(file, mount.prefix)[0]);
            }
        }
        prefix
    }

    fn lists(&mut self, module: DeclRef<'a>, class: DeclRef<'a>) -> bool {
        self.reader.named(module.file, MOUNT).into_iter().any(|decl| {
            let Some(Detail::Mount(mount)) = decl.detail() else { return false };
            let Some((MODULE_CLASSES, classes)) = application_of(decl.file, mount.mounted) else {
                return false;
            };
            mount.placement.symbols.contains(&module.id)
                && self.named_by(decl.file, classes).contains(&class)
        })
    }

    /// The declarations whose names are written in the place of those texts.
    fn named_by(&mut self, file: &'a SourceFile, texts: &[ExprId]) -> Vec<DeclRef<'a>> {
        let names = texts.iter().filter_map(|&text| application_of(file, text)?.1.first());
        names.filter_map(|&name| self.origin(file, name)).collect()
    }

    /// The folders between a file and the one that is loaded with it. `_id` is a parameter there.
    pub(super) fn folder_prefix(&mut self, path: &str) -> String {
        for (file, mount, texts) in self.givers(FOLDER_MOUNT, path) {
            let written = texts.first().map(|&text| self.texts(file, text)).unwrap_or_default();
            let Some(folder) = written.first().and_then(|text| text.known()) else { continue };
            let folder = paths::join(paths::folder(&file.path), folder);
            if paths::is_inside(path, &folder) && path != file.path {
                let below = format!("/{}", paths::folder(paths::relative(path, &folder)));
                let prefix = &self.prefix_texts(file, mount.prefix)[0];
                return join_prefix(prefix, &below.replace("/_", "/:"));
            }
        }
        String::new()
    }

    /// The mounts of that kind in the applications around a path, innermost first.
    fn givers(&mut self, kind: &str, path: &str) -> Vec<(&'a SourceFile, &'a Mount, &'a [ExprId])> {
        let mut files = self.reader.providers(Key::provided(MOUNT, kind));
        files.retain(|file| paths::is_inside(path, sources_of(&file.path)));
        files.sort_by_key(|file| std::cmp::Reverse(sources_of(&file.path).len()));
        let giver = |decl: DeclRef<'a>| {
            let Detail::Mount(mount) = decl.detail()? else { return None };
            let (own, texts) = application_of(decl.file, mount.mounted)?;
            (own == kind).then_some((decl.file, mount, texts))
        };
        files
            .into_iter()
            .flat_map(|file| self.reader.named(file, MOUNT))
            .filter_map(giver)
            .collect()
    }
}

fn sources_of(path: &str) -> &str {
    let is_sources = |folder: &&str| paths::file_name(folder) == SOURCES;
    paths::ancestors(path).find(is_sources).unwrap_or(paths::folder(path))
}
