//! Which headers the linked file includes, directly or not.
//!
//! A name is found first and then checked against these, so the headers are not searched one by one.

use rustc_hash::FxHashSet;

use crate::facts::{Expr, INCLUDE};
use crate::link::{Limit, Linker, Resolution, SourceFile};

/// Each header that is followed costs two recorded look-ups, and a kernel's file has hundreds.
const MAX_FOLLOWED: Limit = Limit::new(48, "headers followed from one file");

pub struct Includes<'a> {
    seen: FxHashSet<&'a str>,
    /// Some header that is followed includes one that is missing.
    has_gap: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inclusion {
    Included,
    /// It is not among the nearest headers, and the others were not followed.
    Perhaps,
    Not,
}

impl<'a> Linker<'a> {
    pub fn inclusion(&mut self, path: &str) -> Inclusion {
        if self.includes.is_none() {
            self.includes = Some(self.follow_includes());
        }
        match &self.includes {
            Some(includes) if includes.seen.contains(path) => Inclusion::Included,
            Some(includes)
                if self.reader.allows(MAX_FOLLOWED, includes.seen.len()) && !includes.has_gap =>
            {
                Inclusion::Not
            }
            _ => Inclusion::Perhaps,
        }
    }

    pub fn linked_file(&self) -> &'a SourceFile {
        self.file
    }

    fn follow_includes(&mut self) -> Includes<'a> {
        let mut seen = FxHashSet::from_iter([self.file.path.as_str()]);
        let mut order = vec![self.file.path.as_str()];
        let mut has_gap = false;
        for next in 0..MAX_FOLLOWED.most {
            let Some(&path) = order.get(next) else { break };
            let Some(file) = self.reader.provider(path) else { continue };
            for include in self.reader.named(file, INCLUDE) {
                let Expr::Module(index) = *file.facts.expr(include.decl().value) else { continue };
                match self.reader.resolution(file, index as usize) {
                    Resolution::Module { path, .. } if seen.insert(path) => order.push(path),
                    // The build may generate it, with includes of its own.
                    Resolution::Missing => has_gap = true,
                    _ => {}
                }
            }
        }
        Includes { seen, has_gap }
    }
}
