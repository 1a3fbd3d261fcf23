//! What a framework sends by custom: where no code says so, or to an address that depends on where
//! the sender stands.

use super::texts::Folded;
use crate::facts::{Effect, Expr, ExprId, Site, Space};
use crate::link::edges::Writer;
use crate::link::{DeclRef, Linker, SourceFile, Ty};

pub trait Customs: Sync {
    /// What a site of `owner` sends although no pattern says so.
    fn implied<'a>(
        &self,
        _linker: &mut Linker<'a>,
        _owner: DeclRef<'a>,
        _site: &Site,
    ) -> Option<Implied<'a>> {
        None
    }

    /// What an address means where `sender` writes it, or `None` if it means itself. A
    /// [`crate::facts::HOLE`] stands for each part that is not known.
    fn meaning<'a>(
        &self,
        linker: &mut Linker<'a>,
        sender: DeclRef<'a>,
        channel: &str,
        written: &str,
    ) -> Option<Vec<Meant<'a>>>;

    /// The channel and the address that a name stands for unless the repository declares it.
    /// `object` is the last name before it, if it is a member.
    fn address_named<'n>(
        &self,
        _object: Option<&str>,
        _name: &'n str,
    ) -> Option<(&'static str, &'n str)> {
        None
    }
}

pub enum Meant<'a> {
    /// On that channel.
    Address(&'static str, String),
    Symbol(DeclRef<'a>),
}

pub struct Implied<'a> {
    pub channel: &'static str,
    pub address: &'a str,
    /// Empty if it is no request.
    pub method: &'static str,
    pub effect: Effect,
}

impl<'a> Writer<'a> {
    #[inline]
    pub fn send_implied(&mut self, site: &Site) {
        let Some(customs) = self.file.semantics.frameworks.customs else { return };
        let owner = self.file.root().with_id(site.owner);
        if let Some(implied) = customs.implied(&mut self.linker, owner, site) {
            let to = Folded::of_address(implied.address);
            self.send_by_custom(site, implied.channel, &to, implied.method, implied.effect);
        }
    }

    pub(super) fn send_by_custom(
        &mut self,
        site: &Site,
        channel: &'a str,
        to: &Folded<'a>,
        method: &'a str,
        effect: Effect,
    ) {
        let sender = self.file.root().with_id(site.owner);
        let meant = self.file.semantics.frameworks.customs.and_then(|customs| {
            customs.meaning(&mut self.linker, sender, to.channel.unwrap_or(channel), &to.address())
        });
        let Some(meant) = meant else { return self.send(site, channel, to, method, effect) };
        for meant in meant {
            match meant {
                Meant::Address(channel, address) => {
                    self.send(site, channel, &Folded::of_address(&address), method, effect)
                }
                Meant::Symbol(symbol) => self.lead_to(site, effect, symbol),
            }
        }
    }
}

impl<'a> Linker<'a> {
    /// See [`Customs::address_named`]. The name may be called.
    pub fn address_named(
        &mut self,
        file: &'a SourceFile,
        expr: ExprId,
    ) -> Option<(&'static str, &'a str)> {
        let customs = file.semantics.frameworks.customs?;
        let named = without_call(file, expr);
        let object = match *file.facts.expr(named) {
            Expr::Member { of, .. } => Some(last_name(file, of).unwrap_or_default()),
            _ => None,
        };
        let address = customs.address_named(object, last_name(file, named)?)?;
        (!self.lookup(file, named).is_found()).then_some(address)
    }

    /// The names of the classes of a value or of its items. If none is known, its own name.
    pub(super) fn class_names(&mut self, file: &'a SourceFile, value: ExprId) -> Vec<&'a str> {
        let (whole, mut names) = (self.type_of(file, value), Vec::new());
        for &(mut ty) in whole.alternatives() {
            if let Ty::Instance(class, _) = ty
                && class.file.is_prelude()
                && let Some(element) = self.semantics.standard.element_member
            {
                let element = self.member(file, ty, element, Space::Value);
                ty = self.value_of(element, Space::Value);
            }
            for &item in ty.alternatives() {
                if let Ty::Instance(class, _) | Ty::Generic(class) = item
                    && !class.file.is_prelude()
                {
                    names.push(class.key().qualified_name());
                }
            }
        }
        if names.is_empty() { last_name(file, value).into_iter().collect() } else { names }
    }
}

fn without_call(file: &SourceFile, expr: ExprId) -> ExprId {
    if let Expr::Call { callee, .. } = *file.facts.expr(expr) { callee } else { expr }
}

fn last_name(file: &SourceFile, expr: ExprId) -> Option<&str> {
    match *file.facts.expr(without_call(file, expr)) {
        Expr::Name { name, .. } | Expr::Member { name, .. } => Some(file.facts.name(name)),
        _ => None,
    }
}
