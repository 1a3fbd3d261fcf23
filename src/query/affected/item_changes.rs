//! What a change to the top-level code of a file comes to, where its [`Items`] tell the parts apart.

use super::edges::blocks;
use super::import_changes::Versions;
use super::module::Module;
use super::seeds::{Cause, Seeds};
use crate::facts::{Block, Items};
use crate::link::EdgeKind;

fn items<'g>([(_, old), (_, new)]: Versions<'_, 'g>) -> Option<[&'g Items; 2]> {
    Some([old.file.outline.items.as_deref()?, new.file.outline.items.as_deref()?])
}

pub fn have_other_examples(versions: Versions) -> bool {
    let hash = |items: &Items| items.examples.as_ref().map(|examples| examples.hash);
    items(versions).is_some_and(|[were, are]| hash(were) != hash(are))
}

/// Seeds the modules and blocks that differ. Returns whether nothing else does.
pub fn seed(versions: Versions, seeds: &mut Seeds) -> bool {
    let Some(both @ [were, are]) = items(versions) else { return false };
    let (mut differs, mut is_placed) = (false, true);
    for side in [0, 1] {
        let (own, other) = (both[side], both[1 - side]);
        for (item, _) in own.modules().filter(|it| !other.all.contains(it.0)) {
            differs = true;
            seed_module(versions, versions[side].1, &item.name, seeds);
        }
        let count = |items: &Items, hash| items.blocks.iter().filter(|it| it.hash == hash).count();
        for block in own.blocks.iter().filter(|it| count(own, it.hash) > count(other, it.hash)) {
            differs = true;
            is_placed &= seed_block(versions, side, block, seeds);
        }
    }
    differs && is_placed && were.rest_hash == are.rest_hash
}

/// One that has come, has gone, or has another condition.
fn seed_module([_, (program, _)]: Versions, parent: &Module, name: &str, seeds: &mut Seeds) {
    let links = parent.leaving(parent.file.root());
    for link in links.filter(|it| it.kind == EdgeKind::Imports && it.outcome.is_resolved()) {
        let path = parent.links().place(link.to, parent.path()).0;
        if let Some(child) = program.module(path).filter(|_| parent.name(link.name) == name) {
            seeds.add(child.root(), &Cause::at(parent.path(), "declares it otherwise"));
        }
    }
}

/// Returns whether it is known whom the block is for.
fn seed_block(versions: Versions, side: usize, block: &Block, seeds: &mut Seeds) -> bool {
    let ((program, module), new) = (versions[side], versions[1].0);
    let cause = Cause::at(module.path(), "has a changed `impl`");
    if side == 1 {
        blocks::members(module, block).into_iter().for_each(|member| seeds.add(member, &cause));
    }
    if !block.has_trait && !block.has_calls {
        return true;
    }
    let owners = blocks::owners(program, module, block);
    for (home, owner) in &owners {
        let now = new.module(home.path()).and_then(|it| it.file.symbol(owner.key().as_str()));
        now.and_then(|now| new.node(now)).into_iter().for_each(|node| seeds.add(node, &cause));
    }
    !owners.is_empty()
}
