//! What a change means to a Django site apart from the code that it is in: its URLs, its checks,
//! and the files that Django finds by their folders.

use std::collections::BTreeSet;

use super::code_changes::CodeChanges;
use super::edges::django::{late_stage, template_name};
use super::module::Module;
use super::nodes::{Arrival, Node, Stage};
use super::program::{Found, Program};
use super::seeds::{Cause, Seeds};
use super::unseen::Edit;
use crate::base::paths;
use crate::facts::{DeclKind, SymbolKind};
use crate::graph::SymbolRef;
use crate::lang::testing::django::{ASSET_EXTENSIONS, is_among};
use crate::lang::testing::{HasFacts, files};

/// After the code's own seeds.
pub fn seed_code(code: &CodeChanges, seeds: &mut Seeds) {
    let program = code.new;
    for change in &code.differences.changes {
        let (symbol, path) = (change.symbol(), change.symbol().path());
        let sides = [(code.old, change.old), (program, change.new)];
        let [old, new] = sides.map(|(side, it)| {
            let module = side.module(it?.path())?;
            Some((side, (module, module.symbol(it?.index()))))
        });
        let Some((side, (module, _))) = new.or(old).filter(|_| (code.counts)(path)) else {
            continue;
        };
        let part = side.part(module);
        if part.sites.is_empty() {
            continue;
        }
        seeds.blame(path);
        let is_removed = new.is_none();
        let is_named_by_admin = || {
            let mut strings = program.strings_with([symbol.name()]).into_iter();
            strings.any(|(user, text, _)| text == symbol.name() && program.part(user).is_admin())
        };
        let is_checked = symbol.parent().kind() == SymbolKind::Class
            && (part.is_admin() && symbol.kind() == SymbolKind::Field && !symbol.is_test_code()
                || is_removed && is_named_by_admin());
        if is_checked {
            seed_start(program, path, "changed, and Django checks it before any test", seeds);
        } else if part.is_settings && late_stage(symbol.name()).is_some() {
            seed_start(program, path, "has a changed setting", seeds);
        } else if part.routes.contains(&symbol.index()) {
            old.into_iter().chain(new).for_each(|it| seed_route(program, it.1, seeds));
        } else if let Some((old, new)) = old.zip(new).filter(|_| part.is_urlconf)
            && let Some(routes) = edited_entries(code, old.1, new.1)
        {
            seeds.withdraw(module.node(symbol.index()));
            routes.into_iter().for_each(|route| seed_route(program, route, seeds));
        }
    }
}

fn seed_start(program: &Program, path: &str, words: &str, seeds: &mut Seeds) {
    for site in program.sites_of(path) {
        seeds.add(Node::Stage(Stage::Start(site)), &Cause::at(path, words));
    }
}

fn seed_sources(edges: Vec<Arrival>, cause: &Cause, seeds: &mut Seeds) {
    edges.into_iter().for_each(|edge| seeds.add(edge.from, cause));
}

/// A new entry takes the requests that fit it from those below it, and an old one leaves them.
fn seed_route<'g>(program: &Program<'g>, route: Found<'_, 'g>, seeds: &mut Seeds) {
    let cause = Cause::at(route.0.path(), &format!("has a changed entry for `{}`", route.1.name()));
    seed_sources([program.requesters(route), program.reversers_of(route)].concat(), &cause, seeds);
}

/// The routes of both versions that an edit of a list of URLs is about, if it is about no more.
fn edited_entries<'p, 'g>(
    code: &CodeChanges<'p, 'g>,
    old: Found<'p, 'g>,
    new: Found<'p, 'g>,
) -> Option<Vec<Found<'p, 'g>>> {
    let (were, are) = (imports(old.0), imports(new.0));
    let is_rebound = were.difference(&are).any(|lost| are.iter().any(|it| it.0 == lost.0));
    if new.1.kind() != SymbolKind::Variable || old.0.path() != new.0.path() || is_rebound {
        return None;
    }
    let before = code.new.reading.ok(code.old.graph().source(old.0.file))?;
    let earlier = lines_of(code.old, old, &before);
    let later = lines_of(code.new, new, code.new.tree.read(new.0.path())?);
    let frame = |lines: &[Line<'p, 'g>]| {
        Vec::from_iter(lines.iter().filter(|it| it.1.is_empty()).map(|it| it.0.to_owned()))
    };
    if frame(&earlier) != frame(&later) {
        return None;
    }
    let mut routes = Vec::new();
    let is_frame = |line: &Line| line.1.is_empty();
    for (one, other) in earlier.split(is_frame).zip(later.split(is_frame)) {
        let is_same = |pair: &(&Line, &Line)| pair.0.0 == pair.1.0;
        let start = one.iter().zip(other).take_while(is_same).count();
        let (one, other) = (&one[start..], &other[start..]);
        let end = one.iter().rev().zip(other.iter().rev()).take_while(is_same).count();
        let edited = one[..one.len() - end].iter().chain(&other[..other.len() - end]);
        routes.extend(edited.flat_map(|line| line.1.iter().copied()));
    }
    Some(routes).filter(|routes| !routes.is_empty())
}

/// An entry with its routes, or a line that is no part of one.
type Line<'p, 'g> = (String, Vec<Found<'p, 'g>>);

fn lines_of<'p, 'g>(
    program: &'p Program<'g>,
    (module, table): Found<'p, 'g>,
    source: &str,
) -> Vec<Line<'p, 'g>> {
    let (span, mut all) = (table.outline().lines(), Vec::<Line>::new());
    let routes = || program.part(module).routes.iter().map(|&index| module.symbol(index));
    for (number, text) in (1..).zip(source.lines().map(str::trim)).filter(|it| span.contains(&it.0))
    {
        let is_there = |route: &SymbolRef| {
            number != table.outline().line && route.outline().lines().contains(&number)
        };
        let own: Vec<_> = routes().filter(is_there).map(|route| (module, route)).collect();
        match all.last_mut() {
            Some(last)
                if !own.is_empty()
                    && last.1.iter().map(|it| it.1).eq(own.iter().map(|it| it.1)) =>
            {
                last.0.push_str(text)
            }
            _ if own.is_empty() && (text.is_empty() || text.starts_with('#')) => {}
            _ => all.push((text.to_owned(), own)),
        }
    }
    all
}

/// Each imported name, with what it stands for.
fn imports<'m>(module: &'m Module) -> BTreeSet<(&'m str, Option<String>)> {
    let facts = module.facts();
    let aliases = facts.decls.iter().filter(|decl| decl.kind == DeclKind::Alias);
    aliases.map(|alias| (facts.name(alias.name), facts.dotted_path(alias.value))).collect()
}

/// Whether the edges to a template stand for all who may render it.
pub fn is_site_template(program: &Program, path: &str) -> bool {
    template_name(path).is_some() && !program.sites_of(path).is_empty()
}

/// Only a run of all the tests has those that a site's own runner finds.
pub fn seed_hidden_tests(program: &Program, edits: &[Edit], seeds: &mut Seeds) {
    let edits = edits.iter().filter(|edit| edit.family.is_some() || !files::is_document(edit.path));
    let in_sites = Vec::from_iter(edits.filter(|edit| !program.sites_of(edit.path).is_empty()));
    if !in_sites.is_empty() && program.hides_tests() {
        for Edit { path, .. } in in_sites {
            seeds.blame(path);
            seed_start(
                program,
                path,
                "changed, and the site's runner finds tests of its own",
                seeds,
            );
        }
    }
}

/// Seeds those who may find a file by its folder. Returns whether nobody else can need it.
pub fn seed_file(program: &Program, path: &str, seeds: &mut Seeds) -> bool {
    let is_in = |name| paths::ancestors(path).any(|folder| paths::file_name(folder) == name);
    let (extension, cause) = (files::extension(path), Cause::at(path, "changed"));
    let is_found = ["static", "templates", "jinja2", "fixtures"].into_iter().any(is_in)
        || matches!(extension, "po" | "mo");
    if !is_found || extension == "py" || program.sites_of(path).is_empty() {
        return false;
    }
    if matches!(extension, "po" | "mo") {
        seed_start(program, path, "has changed translations", seeds);
    } else if is_in("fixtures") {
        // A fixture's name may leave out its format.
        let name = paths::file_name(path).split('.').next().unwrap_or_default();
        let strings = program.strings_with([name]).into_iter();
        let naming = strings.filter(|it| paths::file_name(it.1).split('.').next() == Some(name));
        seed_sources(naming.map(|string| string.2).collect(), &cause, seeds);
    } else {
        // A page may need an asset to be there, or have it compressed. It only links to a picture.
        if !(files::is_media(path) && is_in("static") && program.tree.has(path)) {
            let cause = Cause::at(path, "changed, and a page may use it");
            seeds.add(Node::Stage(Stage::Render), &cause);
        }
        let collectors = program.spelling(&["collectstatic", "compress"]);
        seed_sources([program.naming_file(path), collectors].concat(), &cause, seeds);
        let is_python = |test: &Module| test.ecosystem.languages.contains(&"python");
        return is_in("static")
            && is_among(ASSET_EXTENSIONS, extension)
            && program.test_files().all(|(test, _)| is_python(test));
    }
    false
}
