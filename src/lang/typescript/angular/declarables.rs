//! The components, directives and pipes that a template uses without importing them.
//!
//! The patterns read a template's component, and a package for each kind of name, as members of the
//! file. No module or list of imports is checked: of two classes with one selector, the nearest counts.

use xxhash_rust::xxh3::xxh3_64;

use crate::base::paths;
use crate::facts::{DeclId, DeclKind, Expr, FILES_CHANNEL, SiteRole, Space};
use crate::lang::distance_outside_tests;
use crate::link::{DeclRef, Key, Linker, Lookup, SourceFile, Ty};

const COMPONENT: &str = "<component>";
const ELEMENTS: &str = "<elements>";
/// What is called there is a directive, and what is read is its input of the same name.
const ATTRIBUTES: &str = "<attributes>";
/// What is read there is a class, and what is called is its method.
const PIPES: &str = "<pipes>";
/// Has a package for each element, with the members of its class.
const BINDINGS: &str = "<bindings>";

pub fn provide(file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
    for (group, name, class) in declared(file) {
        let class = file.facts.key(file.facts.decl(class));
        add(Key::provided(group, &name), xxh3_64(class.as_str().as_bytes()));
    }
}

/// What the patterns ask of the file that a template is or stands in.
pub fn file_member<'a>(linker: &mut Linker<'a>, file: &'a SourceFile, name: &'a str) -> Lookup<'a> {
    match name {
        ELEMENTS | ATTRIBUTES | PIPES | BINDINGS => Lookup::Value(Ty::Package(name)),
        COMPONENT if is_markup(&file.path) => {
            let classes = classes(linker, COMPONENT, &file.path);
            let classes: Vec<_> =
                classes.into_iter().filter(|it| distance(file, it.file).is_some()).collect();
            match classes.is_empty() {
                true => Lookup::Unknown,
                false => {
                    Lookup::Value(linker.union(classes.iter().map(|&it| Ty::Instance(it, &[]))))
                }
            }
        }
        _ => Lookup::Missing,
    }
}

/// What is not found is the platform's or a library's.
pub fn package_member<'a>(
    linker: &mut Linker<'a>,
    file: &'a SourceFile,
    package: &'a str,
    name: &'a str,
    space: Space,
) -> Lookup<'a> {
    let (group, declared, member) = match package {
        BINDINGS => return Lookup::Value(Ty::Package(name)),
        ELEMENTS => (ELEMENTS, name, None),
        ATTRIBUTES => (ATTRIBUTES, name, (space != Space::Callee).then_some(name)),
        PIPES => (PIPES, name, (space == Space::Callee).then_some("transform")),
        element => (ELEMENTS, element, Some(name)),
    };
    let classes = classes(linker, group, declared).into_iter();
    let distances = classes.filter_map(|it| Some((distance(file, it.file)?, it)));
    let found = match (distances.min_by_key(|entry| entry.0), member) {
        (Some((_, class)), Some(member)) => {
            linker.member(file, Ty::Instance(class, &[]), member, space)
        }
        (Some((_, class)), None) => linker.found(&[class]),
        (None, _) => Lookup::Missing,
    };
    if found.is_found() { found.inferred() } else { Lookup::EXTERNAL }
}

fn is_markup(path: &str) -> bool {
    path.ends_with(".html")
}

/// One application of a workspace does not see the classes of another.
fn distance(from: &SourceFile, to: &SourceFile) -> Option<u32> {
    let [own, other] = [from, to].map(|file| file.path.split_once("src/app/").map(|it| it.0));
    distance_outside_tests(from, to).filter(|_| own.zip(other).is_none_or(|(a, b)| a == b))
}

fn classes<'a>(linker: &mut Linker<'a>, group: &str, name: &str) -> Vec<DeclRef<'a>> {
    let mut classes = Vec::new();
    for file in linker.reader.providers(Key::provided(group, name)) {
        let own = declared(file).into_iter().filter(|it| it.0 == group && it.1 == name);
        classes.extend(own.map(|(_, _, class)| linker.reader.decl(file, class)));
    }
    classes
}

/// What the decorators in a file say: the group, the name in it, and the class.
fn declared(file: &SourceFile) -> Vec<(&'static str, String, DeclId)> {
    let (facts, mut found) = (&*file.facts, Vec::new());
    if !facts.specifiers.iter().any(|&specifier| facts.name(specifier) == "@angular/core") {
        return found;
    }
    for site in facts.sites.iter().filter(|site| site.role == SiteRole::Channel) {
        let (Expr::Send { channel, address, .. } | Expr::Serve { channel, address, .. }) =
            *facts.expr(site.expr)
        else {
            continue;
        };
        let Expr::Text { template, .. } = *facts.expr(address) else { continue };
        let (text, class) = (facts.name(template), site.owner);
        match facts.name(channel) {
            _ if facts.decl(class).kind != DeclKind::Class => {}
            FILES_CHANNEL if is_markup(text) => {
                found.push((COMPONENT, paths::join(paths::folder(&file.path), text), class));
            }
            "selector" => {
                let names = text.split(',').filter_map(telling_name);
                found.extend(names.map(|(group, name)| (group, name.to_owned(), class)));
            }
            "pipe" => found.push((PIPES, text.to_owned(), class)),
            _ => {}
        }
    }
    found
}

/// The element or the attribute that is enough for a selector to match. One that the platform's
/// elements have too, as in `input[type=text]`, is not.
fn telling_name(selector: &str) -> Option<(&'static str, &str)> {
    let selector = selector.split(':').next()?.trim();
    let Some((element, attribute)) = selector.split_once('[') else {
        return (!selector.is_empty() && !selector.contains('.')).then_some((ELEMENTS, selector));
    };
    let name = attribute.strip_suffix(']').filter(|name| !name.contains(['[', '=']))?;
    let is_own = name.contains(|letter: char| letter.is_uppercase() || letter == '-');
    (element.is_empty() || is_own).then_some((ATTRIBUTES, name))
}

#[cfg(test)]
mod tests {
    use super::{ATTRIBUTES, ELEMENTS, telling_name};

    #[test]
    fn a_selector_counts_by_the_one_name_that_tells_it() {
        assert_eq!(telling_name(" app-card"), Some((ELEMENTS, "app-card")));
        assert_eq!(telling_name("button[appSave]:not([disabled])"), Some((ATTRIBUTES, "appSave")));
        for selector in ["a[href]", "input[type=text]", "[a][b]", ".card", ""] {
            assert_eq!(telling_name(selector), None, "{selector}");
        }
    }
}
