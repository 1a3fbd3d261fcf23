//! The head of an `impl` block is no symbol's, so its links start at the file. What it names is
//! used by the block's type and its members, and not by all else in the file.

use crate::facts::Block;
use crate::link::Link;
use crate::query::affected::module::Module;
use crate::query::affected::nodes::Node;
use crate::query::affected::program::{Found, Program};

/// For a link that starts at the file: the nodes that it starts at instead, if any.
pub fn sources_of<'g>(
    program: &Program<'g>,
    module: &Module<'g>,
    link: &Link,
) -> Option<Vec<Node>> {
    let block = module.file.outline.items.as_ref()?.block_at((link.line, link.column));
    let block = block.filter(|block| !block.has_calls)?;
    let owners = owners(program, module, block).into_iter().map(|it| it.0.node(it.1.index()));
    let sources: Vec<_> = owners.chain(members(module, block)).collect();
    (!sources.is_empty()).then_some(sources)
}

/// Empty if its type is not in the repository.
pub fn owners<'p, 'g>(
    program: &'p Program<'g>,
    module: &'p Module<'g>,
    block: &Block,
) -> Vec<Found<'p, 'g>> {
    let links = module.leaving(module.file.root()).filter(|link| {
        block.extent.contains(&(link.line, link.column))
            && link.outcome.is_resolved()
            && module.name(link.name) == block.owner
    });
    links
        .filter_map(|link| program.end(module, link.to))
        .filter(|it| it.1.kind().is_type())
        .collect()
}

pub fn members(module: &Module, block: &Block) -> Vec<Node> {
    let symbols = module.children(module.file.root());
    let inside =
        symbols.filter(|it| block.extent.contains(&(it.outline().line, it.outline().column)));
    inside.map(|member| module.node(member.index())).collect()
}
