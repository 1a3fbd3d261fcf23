//! The names that code makes while it runs, in a language without a compiler.

use super::doubts::Doubts;
use super::withdrawn::Withdrawn;
use crate::base::error::Result;
use crate::facts::DeclFlags;
use crate::graph::{Edges, File, SymbolRef};
use crate::link::EdgeKind;
use crate::query::diff::changes::Differences;
use crate::query::diff::texts::words;

/// Whether code that runs makes a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Supply {
    None,
    Possible,
    Likely,
}

impl<'g> Doubts<'_, 'g> {
    /// Without a compiler, new code can give a class or a module any name.
    pub fn supply_at_run_time(&self, gone: Withdrawn<'g>, name: &str) -> Result<Supply> {
        let Differences { pairing, texts, .. } = self.differences;
        let Some(holder) = self.differences.successor(gone.holder())? else {
            return Ok(Supply::None);
        };
        let behaviour = holder.file.language.behaviour;
        if !behaviour.binds_members_late() {
            return Ok(Supply::None);
        }
        let edited = pairing
            .files
            .iter()
            .filter_map(|&(old, new)| new.filter(|new| old.is_none_or(|old| old.blob != new.blob)));
        let declares = |file: &File| file.symbols().any(|it| it.name() == name);
        let (mut is_defined, mut is_spelt) = (false, false);
        for file in edited.filter(|file| file.language.links_with(holder.file.language)) {
            let (is_home, is_heir) = (file.path == holder.path(), declares(file));
            is_spelt |= is_heir;
            for (number, line) in (1..).zip(texts.of(file)?.source.lines()) {
                let has = |wanted: &dyn Fn(&str) -> bool| words(line).any(wanted);
                let is_near = is_home || is_heir || has(&|word| word == holder.name());
                let defines = is_near && has(&|word| behaviour.definers.contains(&word));
                let assigns =
                    is_home && gone.symbol.has(DeclFlags::ASSIGNED) && assigns_member(line, name);
                let quotes = is_home
                    && ['"', '\''].iter().any(|it| line.contains(&format!("{it}{name}{it}")));
                if (defines || assigns || quotes)
                    && !self.differences.had_line(file.root(), number, None)?
                {
                    is_defined |= defines || assigns;
                    is_spelt |= has(&|word| word == name);
                }
            }
        }
        Ok(match (is_defined, is_spelt) {
            (true, true) => Supply::Likely,
            (true, false) => Supply::Possible,
            (false, _) => Supply::None,
        })
    }

    /// Whether the symbol assigns to a member of that name, in a language where that creates it.
    pub fn is_assigned(&self, owner: SymbolRef, name: &str) -> Result<bool> {
        Ok(owner.file.language.behaviour.binds_members_late()
            && assigns_member(self.differences.texts.of_symbol(owner)?, name))
    }

    /// The same for a type whose member only an assignment had declared.
    pub fn is_still_assigned(&self, member: SymbolRef<'g>) -> Result<bool> {
        let holder = self.differences.successor(member.parent())?;
        let holder = holder.filter(|it| member.has(DeclFlags::ASSIGNED) && !it.is_file());
        holder.map_or(Ok(false), |it| self.is_assigned(it, member.name()))
    }

    /// Without a compiler, a base class can call what only its subclasses declare.
    pub fn is_left_to_subclasses(&self, member: SymbolRef<'g>) -> Result<bool> {
        let is_dynamic =
            member.file.language.behaviour.binds_members_late() && member.parent().kind().is_type();
        let owner = self.differences.successor(member.parent())?.filter(|_| is_dynamic);
        let (mut classes, mut next) = (Vec::from_iter(owner), 0);
        while let Some(&class) = classes.get(next) {
            for edge in self.differences.new.incoming(class)? {
                if edge.kind == EdgeKind::Extends && !classes.contains(&edge.other) {
                    classes.push(edge.other);
                }
            }
            next += 1;
        }
        let declares_it =
            |class: &SymbolRef| class.children().any(|own| own.name() == member.name());
        Ok(classes.iter().skip(1).any(declares_it))
    }
}

fn assigns_member(text: &str, name: &str) -> bool {
    let member = format!(".{name}");
    text.match_indices(&member).any(|(start, _)| {
        let rest = text[start + member.len()..].trim_start();
        rest.starts_with('=') && !rest.starts_with("==")
    })
}
