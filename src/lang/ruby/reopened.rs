//! The ancestors that a dependency gives its classes, any of which a repository may add methods to.

use crate::facts::Space;
use crate::link::{Linker, SourceFile, Ty};

/// Each class, and the next in its line.
const PARENTS: &[(&str, &str)] = &[
    ("ActionController.TestCase", "ActiveSupport.TestCase"),
    ("ActionDispatch.IntegrationTest", "ActiveSupport.TestCase"),
    ("ActionDispatch.SystemTestCase", "ActiveSupport.TestCase"),
    ("ActionMailer.TestCase", "ActiveSupport.TestCase"),
    ("ActionView.TestCase", "ActiveSupport.TestCase"),
    ("ActiveJob.TestCase", "ActiveSupport.TestCase"),
    ("ActiveSupport.TestCase", "Minitest.Test"),
    ("Minitest.Spec", "Minitest.Test"),
    ("Minitest.Test", "Minitest.Assertions"),
    ("Test.Unit.TestCase", "Test.Unit.Assertions"),
];

/// The path of a listed class, which the repository's own part of its module lacks.
pub(super) fn class_in(module: &str, name: &str) -> Option<&'static str> {
    PARENTS.iter().map(|pair| pair.0).find(|path| path.split_once('.') == Some((module, name)))
}

/// Those above `base`, the furthest first. One stands for all that the repository does not declare.
pub(super) fn ancestors<'a>(
    linker: &mut Linker<'a>,
    file: &'a SourceFile,
    base: Ty<'a>,
) -> Option<Ty<'a>> {
    let parent = |name: &&str| PARENTS.iter().find(|pair| pair.0 == *name).map(|pair| pair.1);
    let name = match base {
        Ty::External { path, .. } => path,
        Ty::Instance(class, _) => class.key().qualified_name(),
        _ => return None,
    };
    let mut ancestors = vec![Ty::external(name)];
    for path in std::iter::successors(Some(parent(&name)?), parent) {
        let mut words = path.split('.');
        let mut lookup = linker.in_root_namespace(file, words.next()?, Space::Type);
        for word in words {
            let owner = linker.value_of(lookup, Space::Type);
            lookup = linker.member(file, owner, word, Space::Type);
        }
        if let Some(&class) = lookup.decls().first() {
            ancestors.insert(1, Ty::Instance(class, &[]));
        }
    }
    Some(linker.union(ancestors))
}
