//! Whether the repository serves a contract, or only has it to generate a client from.

use std::collections::BTreeSet;

use crate::facts::{DeclKind, Expr, FUNCTIONS_CHANNEL, HTTP_CHANNEL};
use crate::link::policy::ModuleRules;
use crate::link::{Key, Linker, Reader, Resolution, Server, Sign, SourceFile};

/// One in this many of the last words of its paths must be in a route, as some hide in constants.
const WORDS_PER_ROUTE: usize = 3;

/// It is the repository's own if code implements an operation by its name, or has routes like its.
pub fn server_of<'a>(linker: &mut Linker<'a>, file: &'a SourceFile) -> Server {
    let mut is_there = |sign: Sign| !linker.reader.provider_paths(sign.key()).is_empty();
    let is_implemented = is_there(Sign::Registration)
        || sent(file).any(|(channel, address)| match channel {
            FUNCTIONS_CHANNEL => is_there(Sign::Module(module_of(address))),
            HTTP_CHANNEL => false,
            _ => is_there(Sign::Implementation(address)),
        });
    let routes = file.decls().filter(|decl| decl.kind() == DeclKind::Route);
    let is_word = |segment: &&str| !segment.is_empty() && !segment.contains(['{', ' ']);
    let words: BTreeSet<_> =
        routes.filter_map(|route| route.name().rsplit('/').find(is_word)).collect();
    let mut has_routes = || {
        let routed = words.iter().filter(|word| is_there(Sign::Segment(word))).count();
        routed > 0 && routed * WORDS_PER_ROUTE >= words.len()
    };
    if is_implemented || has_routes() { Server::Own } else { Server::Foreign }
}

/// The channels and the addresses that its operations hand their requests on to.
fn sent(file: &SourceFile) -> impl Iterator<Item = (&str, &str)> {
    let facts = &*file.facts;
    facts.sites.iter().filter_map(|site| {
        let Expr::Send { channel, address, .. } = *facts.expr(site.expr) else { return None };
        let Expr::Text { template, .. } = *facts.expr(address) else { return None };
        Some((facts.name(channel), facts.name(template)))
    })
}

fn module_of(function: &str) -> &str {
    function.rsplit('.').nth(1).unwrap_or_default()
}

pub struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(&self, _: &mut Reader<'a>, _: &'a SourceFile, specifier: &str) -> Resolution {
        Resolution::External(specifier.into())
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        for (_, function) in sent(file).filter(|(channel, _)| *channel == FUNCTIONS_CHANNEL) {
            add(Sign::NamedModule(module_of(function)).key(), 0);
        }
    }
}
