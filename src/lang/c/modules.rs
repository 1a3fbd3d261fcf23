//! Which declarations a file sees, by the headers that it includes.

use std::borrow::Cow;

use super::{LIBRARY, includes, is_header, is_objc};
use crate::facts::{DeclFlags, DeclKind};
use crate::lang::distance_outside_tests;
use crate::link::policy::{ModuleRules, StandIn};
use crate::link::{DeclRef, Inclusion, Key, Linker, Reader, Resolution, SourceFile};

/// Added to a distance for each step down in how sure it is that a declaration is the one meant.
const TIER: u32 = 2_000;

pub(super) struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        if specifier.is_empty() {
            Resolution::package("")
        } else {
            includes::resolve(reader, from, specifier)
        }
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        if is_header(&file.path) {
            add(includes::key(&file.path), 0);
        }
    }

    fn is_shared(&self, decl: DeclRef) -> bool {
        is_header(&decl.file.path)
            || (matches!(decl.kind(), DeclKind::Function | DeclKind::Variable)
                && !decl.has(DeclFlags::PRIVATE))
    }

    fn may_have_variants(&self, decl: DeclRef) -> bool {
        decl.kind() == DeclKind::Function
    }

    fn distance<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        decl: DeclRef<'a>,
    ) -> Option<u32> {
        let (unit, home) = (linker.linked_file(), decl.file);
        if std::ptr::eq(file, home) {
            return Some(0);
        }
        let is_member = decl.parent().kind() == DeclKind::Impl;
        let is_standard =
            || !is_member && (LIBRARY.contains(decl.name()) || decl.name().starts_with("pthread_"));
        let distance = || distance_outside_tests(unit, home);
        if !is_header(&home.path) {
            // A copy of a library function is for those who ask for it.
            let stem = home.path.rsplit_once('.').map_or("", |(stem, _)| stem);
            let is_announced = linker.inclusion(&[stem, ".h"].concat()) == Inclusion::Included;
            let tier = if is_announced { TIER } else { 2 * TIER };
            return distance()
                .filter(|_| is_announced || !is_standard())
                .map(|distance| tier + distance);
        }
        // A header can rely on what its includer has seen, and Objective-C on a prefix header.
        // A member needs only its class to be in sight.
        let may_be_seen = is_header(&unit.path) || is_objc(unit) || is_member;
        match linker.inclusion(&home.path) {
            Inclusion::Included => Some(unit.distance_to(home)),
            Inclusion::Not if !may_be_seen => None,
            _ => distance().filter(|_| !is_standard()).map(|distance| 2 * TIER + distance),
        }
    }

    /// Objective-C's setters and instance variables stand for properties, and each `init` gives the object.
    fn stand_in(&self, class: DeclRef, name: &str) -> Option<StandIn> {
        let name = Some(name).filter(|_| is_objc(class.file))?;
        if let Some(property) = name.strip_prefix("set").and_then(|rest| rest.strip_suffix(':')) {
            let mut letters = property.chars();
            return Some(StandIn::Member(format!(
                "{}{}",
                letters.next()?.to_lowercase(),
                letters.as_str()
            )));
        }
        name.strip_prefix('_')
            .or(name.starts_with("init").then_some("__initialise"))
            .map(|name| StandIn::Member(name.to_owned()))
    }

    fn prelude_name<'a>(&self, module: &str, name: &'a str) -> Option<Cow<'a, str>> {
        matches!(module, "std" | "absl" | "boost").then_some(name.into())
    }
}
