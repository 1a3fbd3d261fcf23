//! The JAX-RS application of a project, whose path stands before those of all its resources.

use crate::base::paths;
use crate::facts::{Detail, Space};
use crate::link::{Key, Linker, Lookup, SourceFile};

/// What the patterns call it.
pub const NAME: &str = "__application";

pub fn provide(file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
    let facts = &file.facts;
    if facts.details.iter().any(|(_, detail)| matches!(detail, Detail::Mount(_)))
        && facts.sites.iter().any(|site| facts.name(site.name) == "ApplicationPath")
    {
        add(key(file), 0);
    }
}

/// Where a project has several, only their code says which resource is whose.
pub fn of<'a>(linker: &mut Linker<'a>, file: &'a SourceFile) -> Lookup<'a> {
    let mut applications = linker.reader.providers(key(file));
    applications.retain(|other| sources_of(other) == sources_of(file));
    let [application] = applications[..] else { return Lookup::Missing };
    let class = paths::file_name(&application.path).split('.').next().unwrap_or_default();
    linker.scope_member(application.root(), class, Space::Type)
}

fn key(file: &SourceFile) -> Key {
    Key::provided(NAME, sources_of(file))
}

/// A folder such as `shop/src/main/`. Empty if the project is not laid out so.
fn sources_of(file: &SourceFile) -> &str {
    let ends = ["src/main/", "src/test/"].map(|it| Some(file.path.rfind(it)? + it.len()));
    &file.path[..ends.into_iter().flatten().max().unwrap_or(0)]
}
