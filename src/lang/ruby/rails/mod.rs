//! What Rails does by custom: it names [`routes`], finds [`views`], and lends them its [`helpers`].

pub mod helpers;
pub mod routes;
pub mod views;

use crate::base::paths;
use crate::extract::pascal_case;
use crate::facts::{DeclFlags, Effect, HOLE, ROUTE_NAMES_CHANNEL, Site, SiteRole, Space};
use crate::lang::clients::{TEST_CLIENT_CHANNEL, test_request};
use crate::link::{Customs, DeclRef, Frameworks, Implied, Linker, Lookup, Meant, SourceFile, Ty};

pub const FRAMEWORKS: Frameworks =
    Frameworks { served_by_path: views::served_by_path, customs: Some(&Rails), ..Frameworks::NONE };

/// The last names of the objects that have the route helpers.
const ROUTE_HELPER_HOLDERS: &[&str] =
    &["url_helpers", "helpers", "h", "main_app", "view_context", "routes", "Routes"];
/// A route takes these after its path without saying so.
const FORMATS: &[&str] = &["html", "json", "xml", "js", "csv", "rss", "atom", "turbo_stream"];

struct Rails;

impl Customs for Rails {
    fn implied<'a>(
        &self,
        linker: &mut Linker<'a>,
        owner: DeclRef<'a>,
        site: &Site,
    ) -> Option<Implied<'a>> {
        match site.role {
            SiteRole::Method if !owner.has(DeclFlags::PRIVATE | DeclFlags::STATIC) => {
                views::of_action(owner)
            }
            SiteRole::Handler => views::of_route(linker, owner.file, site.expr),
            SiteRole::Extends => views::of_class(owner),
            SiteRole::Call | SiteRole::Reference => {
                let (channel, address) = linker.address_named(owner.file, site.expr)?;
                // A test that compares a path does not run its route.
                let link = Implied { channel, address, method: "GET", effect: Effect::References };
                (!owner.file.is_test()).then_some(link)
            }
            _ => None,
        }
    }

    fn meaning<'a>(
        &self,
        linker: &mut Linker<'a>,
        sender: DeclRef<'a>,
        channel: &str,
        written: &str,
    ) -> Option<Vec<Meant<'a>>> {
        match channel {
            TEST_CLIENT_CHANNEL => Some(test_request(sender.file, without_format(written))),
            "tested action" => Some(tested_action(linker, sender.file, written)),
            _ => views::meaning(linker, sender, channel, written),
        }
    }

    fn address_named<'n>(
        &self,
        object: Option<&str>,
        name: &'n str,
    ) -> Option<(&'static str, &'n str)> {
        let route = name.strip_suffix("_path").or_else(|| name.strip_suffix("_url"))?;
        let is_helper = object.is_none_or(|object| ROUTE_HELPER_HOLDERS.contains(&object));
        (is_helper && !route.starts_with('@')).then_some((ROUTE_NAMES_CHANNEL, route))
    }
}

fn without_format(address: &str) -> &str {
    let path = address.split('?').next().unwrap_or(address);
    path.rsplit_once('.').filter(|(_, format)| FORMATS.contains(format)).map_or(address, |it| it.0)
}

/// The test of a controller is named after it.
fn tested_action<'a>(linker: &mut Linker<'a>, file: &'a SourceFile, name: &str) -> Vec<Meant<'a>> {
    let below =
        ["controllers", "functional"].iter().find_map(|folder| paths::below(&file.path, folder));
    let stem = below.and_then(|it| it.strip_suffix("_spec.rb").or(it.strip_suffix("_test.rb")));
    let class = stem.filter(|_| !name.contains(HOLE)).and_then(|it| class_at(linker, file, it));
    let Some(class) = class else { return Vec::new() };
    let name = linker.text(name);
    let action = linker.member(file, class, name, Space::Callee);
    action.decls().iter().copied().map(Meant::Symbol).collect()
}

/// An instance of the class that is loaded from a path such as `admin/users_controller`.
fn class_at<'a>(linker: &mut Linker<'a>, from: &'a SourceFile, path: &str) -> Option<Ty<'a>> {
    let mut outer = None;
    for segment in path.split('/') {
        let name = linker.text(&pascal_case(segment));
        let lookup = match outer {
            None => linker.in_root_namespace(from, name, Space::Type),
            Some(outer) => linker.member(from, outer, name, Space::Type),
        };
        outer = Some(match lookup {
            Lookup::Value(namespace) => namespace,
            _ => Ty::Instance(*lookup.decls().first().filter(|it| it.kind().is_class())?, &[]),
        });
    }
    outer.filter(|ty| matches!(ty, Ty::Instance(class, _) if !class.file.is_prelude()))
}
