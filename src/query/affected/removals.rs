//! Whether what a change removes calls for the old revision's graph, which doubles the work.

use std::collections::BTreeSet;

use super::network::Node;
use super::program::{Aspect, Module, Program};
use super::structure::{is_detached, is_plain_field, is_test};
use super::uses::runs_on_load;
use crate::base::error::Result;
use crate::facts::{Site, SiteRole, SymbolKind};
use crate::graph::{Graph, SymbolRef};

/// Whether a test can have depended on it in a way that left no link to lose.
pub fn leaves_no_trace(removed: &SymbolRef) -> bool {
    let is_local = removed
        .parent()
        .enclosing()
        .any(|outer| outer.kind().is_callable() || outer.kind() == SymbolKind::Test);
    !is_test(*removed) && !is_local
}

/// Nodes of the new program such that a test which reached something removed reaches one of them
/// or another change. `None` if a file is gone, as any text may have named it.
pub fn holders(program: &Program, old: &Graph, removed: &[SymbolRef]) -> Result<Option<Vec<Node>>> {
    let homed = removed.iter().map(|&symbol| Some((program.module(symbol.path())?, symbol)));
    let Some(removed) = homed.collect::<Option<Vec<_>>>() else { return Ok(None) };
    let plain = removed.iter().filter(|&&(module, symbol)| runs_only_by_name(module, symbol));
    let mentioned = program.mentioned(&plain.map(|(_, symbol)| symbol.name()).collect());
    let (mut holders, mut families) = (Vec::new(), BTreeSet::new());
    for of_file in removed.chunk_by(|one, other| one.1.path() == other.1.path()) {
        let facts = old.facts(of_file[0].1.file)?;
        let is_effect = |site: &&Site| site.is_eager && site.role == SiteRole::Call;
        let effects: Vec<_> = facts.sites.iter().filter(is_effect).map(|site| site.line).collect();
        for &(module, symbol) in of_file {
            let class = symbol.parent().enclosing().find(|outer| outer.kind().is_type());
            let class = class.and_then(|class| module.file.symbol(class.key().as_str()));
            let has_no_holder = match module.goes_by_names {
                true => class.is_none() || symbol.kind().is_type() || is_detached(module, symbol),
                false => class.is_none() && !module.ecosystem.is_duck_typed,
            };
            if runs_only_by_name(module, symbol) && !mentioned.contains(symbol.name()) {
                let is_free = symbol.kind() != SymbolKind::Method;
                holders.extend(is_free.then(|| module.aspect(Aspect::Whole)));
            } else if has_no_holder {
                // Any file of its ecosystem may have led there by the name alone.
                families.insert(module.family);
            } else {
                let has_effect = runs_on_load(module, symbol)
                    && effects.iter().any(|line| symbol.outline().lines().contains(line));
                let class = class.filter(|_| !has_effect && !is_plain_field(module, symbol));
                holders.push(class.map_or(module.root(), |class| module.node(class.index())));
            }
        }
    }
    let namers = program.modules.iter().filter(|module| families.contains(&module.family));
    holders.extend(namers.map(Module::root));
    Ok(Some(holders))
}

/// Where traits stand for every call that is not written, any other function has to be named.
fn runs_only_by_name(module: &Module, symbol: SymbolRef) -> bool {
    module.ecosystem.has_macros && symbol.kind().is_callable() && !symbol.key().implements_trait()
}
