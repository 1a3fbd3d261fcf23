//! Declares the members that `@generate` rules give to declarations, once the walk is over.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::OpenNode;
use super::paths::singular;
use crate::base::words::words;
use crate::extract::lowering::Lowering;
use crate::extract::pascal_case;
use crate::extract::rules::generation::{
    Change, Condition, Holder, MemberSpec, Template, TypeSpec,
};
use crate::extract::rules::{Match, Part};
use crate::facts::{
    Decl, DeclFlags, DeclId, DeclKind, Detail, Expr, ExprId, NameId, Parameter, SiteRole, Space,
};
use crate::syntax::NodeId;

#[derive(Default)]
pub struct Generators<'a> {
    matches: Vec<Generator<'a>>,
    marks: FxHashMap<(DeclId, &'static str), Option<String>>,
    /// The declarations by their parent and their name.
    members: FxHashMap<(DeclId, NameId), SmallVec<[DeclId; 1]>>,
}

/// A rule that has matched, and where the walk was then.
struct Generator<'a> {
    found: Match<'a>,
    parent: DeclId,
    /// The innermost symbol.
    around: DeclId,
    /// The declarations that were made inside the node.
    declared: Range<usize>,
}

/// One application of a rule: to a source, and perhaps to one of its `@name`s.
#[derive(Clone, Copy)]
struct Cause<'m, 'a> {
    found: &'m Match<'a>,
    source: DeclId,
    name: Option<NodeId>,
    /// The text of that name, or one of its words.
    word: Option<&'a str>,
    ty: Option<NodeId>,
}

impl<'a> Lowering<'a> {
    pub(super) fn note_generator(&mut self, open: &OpenNode<'a>) {
        let around = self.enclosing().find(|id| self.decls[id.index()].is_symbol());
        // The rules of one node are closed from the last to the first.
        let matches = &mut self.frameworks.generators.matches;
        let later = matches.iter().rev().take_while(|it| it.found.node == open.found.node).count();
        matches.insert(
            matches.len() - later,
            Generator {
                found: open.found.clone(),
                parent: self.frame.decl,
                around: around.unwrap_or(DeclId::FILE),
                declared: open.first_decl..self.decls.len(),
            },
        );
    }

    pub fn generate_members(&mut self) {
        let matches = std::mem::take(&mut self.frameworks.generators.matches);
        if matches.is_empty() {
            return;
        }
        for (index, decl) in self.decls.iter().enumerate().skip(1) {
            let namesakes = self.frameworks.generators.members.entry((decl.parent, decl.name));
            namesakes.or_default().push(DeclId::new(index));
        }
        let causes: Vec<_> = matches.iter().flat_map(|generator| self.causes(generator)).collect();
        causes.iter().for_each(|&cause| self.set_marks(cause));
        for mut cause in causes {
            if !self.meets_conditions(cause) {
                continue;
            }
            for spec in &cause.found.rule.framework.generation.members {
                let made = self.generate(cause, spec);
                if spec.flags.contains(DeclFlags::SYMBOL) {
                    cause.source = made.unwrap_or(cause.source);
                }
            }
        }
    }

    fn sources(&self, generator: &Generator) -> Vec<DeclId> {
        let start = self.tree.range(generator.found.node).start;
        let extent = |index: &usize| &self.drafts[*index].extent;
        let is_own = |index: &usize| {
            self.decls[*index].parent == generator.parent && self.decls[*index].is_symbol()
        };
        // A decorator may come before the declarations whose statement it is in.
        let later = generator.declared.end..self.decls.len();
        let decorated = later.take_while(|index| extent(index).start <= start);
        let decorated = decorated.filter(|index| is_own(index) && extent(index).contains(&start));
        let own = generator.declared.clone().filter(is_own).chain(decorated);
        let sources: Vec<_> = own.map(DeclId::new).collect();
        if sources.is_empty() { vec![generator.around] } else { sources }
    }

    fn causes<'m>(&mut self, generator: &'m Generator<'a>) -> Vec<Cause<'m, 'a>> {
        let (found, sources) = (&generator.found, self.sources(generator));
        let (names, types): (Vec<_>, Vec<_>) =
            (found.all(Part::Name).collect(), found.all(Part::Type).collect());
        let cause =
            |source| Cause { found, source, name: None, word: None, ty: types.first().copied() };
        if names.is_empty() {
            return sources.iter().copied().map(cause).collect();
        }
        let named = |(index, &name): (usize, &NodeId)| {
            // Where the node declares something for each name, they go together.
            let own = sources.get(index).filter(|_| sources.len() == names.len());
            let source = *own.or(sources.first())?;
            let source = self.field_at(source, name).unwrap_or(source);
            let ty = types.get(index).filter(|_| types.len() == names.len()).or(types.first());
            Some(Cause { name: Some(name), ty: ty.copied(), ..cause(source) })
        };
        let causes: Vec<_> = names.iter().enumerate().filter_map(named).collect();
        let each_word = |cause: Cause<'m, 'a>| {
            let text = cause.name.map_or("", |name| self.literal(name));
            let words = text.split([' ', ',', '\n', '\r', '\t']).filter(|word| !word.is_empty());
            words.map(move |word| Cause { word: Some(word), ..cause })
        };
        causes.into_iter().flat_map(each_word).collect()
    }

    /// The field that a type declares by that very node.
    fn field_at(&mut self, class: DeclId, node: NodeId) -> Option<DeclId> {
        let name = self.intern(node);
        let namesakes = self.frameworks.generators.members.get(&(class, name))?;
        let offset = self.tree.range(node).start;
        namesakes.iter().copied().find(|id| self.drafts[id.index()].name_offset == offset)
    }

    fn set_marks(&mut self, cause: Cause<'_, 'a>) {
        for (mark, template) in &cause.found.rule.framework.generation.marks {
            let value = template.as_ref().and_then(|it| self.spell_template(cause, it));
            if value.is_some() == template.is_some() {
                self.frameworks.generators.marks.insert((cause.source, *mark), value);
            }
        }
    }

    fn mark_of(&self, source: DeclId, mark: &'static str) -> Option<&str> {
        let of = |id| self.frameworks.generators.marks.get(&(id, mark));
        of(source).or_else(|| of(self.home_of(source)))?.as_deref()
    }

    fn meets_conditions(&self, cause: Cause) -> bool {
        cause.found.rule.framework.generation.conditions.iter().all(|(condition, must_hold)| {
            let holds = match *condition {
                Condition::Flag(flag) => self.decls[cause.source.index()].flags.contains(flag),
                Condition::Mark(mark) => self.mark_of(cause.source, mark).is_some(),
            };
            holds == *must_hold
        })
    }

    /// The type or the module that is the source, or else has it.
    fn home_of(&self, mut source: DeclId) -> DeclId {
        loop {
            let Decl { kind, parent, .. } = self.decls[source.index()];
            if kind.has_members() || kind.is_module() {
                return source;
            }
            source = parent;
        }
    }

    /// Returns the member, or the written one that it yields to.
    fn generate(&mut self, cause: Cause<'_, 'a>, spec: &MemberSpec) -> Option<DeclId> {
        let name = self.spell_template(cause, &spec.name).filter(|name| !name.is_empty())?;
        let (name, holder) = (self.names.intern(name), self.holder_of(cause, spec)?);
        let id = match self.rival(holder, name, spec) {
            Some(id) if id == cause.source || spec.kind == DeclKind::Class => id,
            Some(written) => return Some(written),
            None => self.add_generated(cause, holder, name, spec),
        };
        let first_expr = self.exprs.len();
        let ty = self.spell_type(cause, holder, &spec.ty);
        if spec.uses_type {
            self.note_uses(cause, id, first_expr);
        }
        let decl = &mut self.decls[id.index()];
        match spec.kind {
            DeclKind::Class => decl.bases.extend(ty.is_known().then_some(ty)),
            _ if ty.is_known() => decl.annotation = ty,
            _ => {}
        }
        Some(id)
    }

    /// Makes a site of each name in the expressions from `first` on.
    fn note_uses(&mut self, cause: Cause, member: DeclId, first: usize) {
        let outer = self.frame;
        // It is looked up when the member is used, not when its file is loaded.
        (self.frame.owner, self.frame.in_body) = (member, true);
        for index in first..self.exprs.len() {
            if let Expr::Name { name, .. } | Expr::Member { name, .. } = self.exprs[index] {
                let node = cause.name.unwrap_or(cause.found.node);
                self.add_site(SiteRole::Reference, node, name, ExprId::new(index));
            }
        }
        self.frame = outer;
    }

    fn holder_of(&mut self, cause: Cause<'_, 'a>, spec: &MemberSpec) -> Option<DeclId> {
        let home = self.home_of(cause.source);
        match &spec.holder {
            Holder::Own => Some(home),
            Holder::Outer => Some(self.decls[home.index()].parent),
            Holder::Inner(name) => {
                let name = self.names.intern(self.spell_template(cause, name)?);
                let namesakes = self.frameworks.generators.members.get(&(home, name))?;
                namesakes.iter().copied().find(|id| self.decls[id.index()].kind.is_class())
            }
            Holder::Named(ty) => {
                let ty = self.spell_type(cause, home, ty);
                ty.is_known().then(|| {
                    let (kind, flags) = (DeclKind::Impl, DeclFlags::empty());
                    let block = self.add_decl(DeclId::FILE, kind, NameId::EMPTY, flags);
                    self.decls[block.index()].annotation = ty;
                    self.name_impl(block);
                    block
                })
            }
        }
    }

    /// The declaration that already has the member's place.
    fn rival(&self, holder: DeclId, name: NameId, spec: &MemberSpec) -> Option<DeclId> {
        let are_overloads = self.conventions.namesakes.are_overloads();
        let is_rival = |other: &Decl| match spec.kind {
            DeclKind::Class => other.kind.is_class(),
            _ if spec.flags.contains(DeclFlags::CONSTRUCTOR) => false,
            _ if spec.is_shared && other.flags.contains(DeclFlags::GENERATED) => false,
            kind if are_overloads => {
                other.kind == kind && other.parameters.len() == spec.parameters.len()
            }
            _ => {
                !self.decls[holder.index()].kind.has_members()
                    || other.flags & DeclFlags::STATIC == spec.flags & DeclFlags::STATIC
            }
        };
        let namesakes = self.frameworks.generators.members.get(&(holder, name))?;
        namesakes.iter().copied().find(|id| is_rival(&self.decls[id.index()]))
    }

    fn add_generated(
        &mut self,
        cause: Cause<'_, 'a>,
        holder: DeclId,
        name: NameId,
        spec: &MemberSpec,
    ) -> DeclId {
        let mut flags = spec.flags;
        flags.set(DeclFlags::GENERATED, !flags.contains(DeclFlags::SYMBOL));
        flags.set(DeclFlags::HAS_BODY, spec.kind != DeclKind::Variable);
        let id = self.add_decl(holder, spec.kind, name, flags);
        self.frameworks.generators.members.entry((holder, name)).or_default().push(id);
        for (ty, flags) in &spec.parameters {
            let annotation = self.spell_type(cause, holder, ty);
            let parameter = Parameter { annotation, flags: *flags, name: NameId::EMPTY };
            self.decls[id.index()].parameters.push(parameter);
        }
        if spec.kind == DeclKind::Function {
            self.decls[id.index()].annotation = ExprId::UNKNOWN;
        }
        if flags.contains(DeclFlags::SYMBOL) {
            self.locate(id, cause.found.node, cause.name, None, &Default::default());
        } else if !spec.is_quiet {
            self.details.insert(id, Detail::Source(cause.source));
            self.decls[cause.source.index()].flags |= DeclFlags::GENERATING;
            self.note_override(cause, id);
        }
        id
    }

    /// What a generated method overrides, the member that generates it does.
    fn note_override(&mut self, cause: Cause, method: DeclId) {
        let Decl { kind, flags, parent, name, .. } = self.decls[method.index()];
        if kind == DeclKind::Function
            && !flags.intersects(DeclFlags::STATIC | DeclFlags::CONSTRUCTOR)
            && parent == self.decls[cause.source.index()].parent
            && !self.decls[parent.index()].bases.is_empty()
        {
            let method = self.push(Expr::Decl(method));
            let outer = std::mem::replace(&mut self.frame.owner, cause.source);
            self.add_site(SiteRole::Method, cause.found.node, name, method);
            self.frame.owner = outer;
        }
    }

    fn spell_template(&self, cause: Cause, template: &Template) -> Option<String> {
        let mut text = String::new();
        for (plain, variable) in &template.0 {
            text.push_str(plain);
            let Some(variable) = variable else { continue };
            let value = variable.names.iter().find_map(|name| self.value_named(cause, name))?;
            text.push_str(&variable.changes.iter().fold(value.to_owned(), changed));
        }
        Some(text)
    }

    fn value_named<'s>(&'s self, cause: Cause<'_, 's>, variable: &'static str) -> Option<&'s str> {
        let name_of = |id: DeclId| self.names.get(self.decls[id.index()].name);
        let part = |part| cause.found.get(part).map(|node| self.literal(node));
        match variable {
            "name" => Some(cause.word.unwrap_or(name_of(cause.source))),
            "class" => Some(name_of(self.home_of(cause.source))),
            "label" => part(Part::Label),
            "alias" => part(Part::Alias),
            "" => Some(""),
            mark => self.mark_of(cause.source, mark),
        }
    }

    fn spell_type(&mut self, cause: Cause<'_, 'a>, holder: DeclId, spec: &TypeSpec) -> ExprId {
        match spec {
            TypeSpec::Unknown => ExprId::ABSENT,
            TypeSpec::OfSource => {
                let source = &self.decls[cause.source.index()];
                source.annotation.or(source.value)
            }
            TypeSpec::This if self.decls[holder.index()].kind.has_members() => {
                self.push(Expr::This(holder))
            }
            TypeSpec::This => ExprId::ABSENT,
            TypeSpec::TypePart => cause.ty.map_or(ExprId::ABSENT, |it| self.type_at(cause, it)),
            TypeSpec::ValuePart => {
                cause.found.get(Part::Value).map_or(ExprId::ABSENT, |it| self.texts.lowered(it))
            }
            TypeSpec::Named(template, arguments) => {
                let Some(path) = self.spell_template(cause, template) else {
                    return ExprId::ABSENT;
                };
                let argument = |it| self.spell_type(cause, holder, it).or(ExprId::UNKNOWN);
                let arguments = arguments.iter().map(argument).collect();
                match template.0[..] {
                    [(name, _)] if !name.contains("::") => self.builtin(name, arguments),
                    _ => self.instance_named(cause, &path, arguments),
                }
            }
            TypeSpec::Member(of, name) | TypeSpec::Call(of, name) => {
                let of = self.spell_type(cause, holder, of);
                let name = self.spell_template(cause, name).filter(|_| of.is_known());
                let Some(name) = name.map(|name| self.names.intern(name)) else {
                    return ExprId::ABSENT;
                };
                if matches!(spec, TypeSpec::Member(..)) {
                    return self.push(Expr::member(of, name, Space::Value));
                }
                let method = self.push(Expr::member(of, name, Space::Callee));
                self.call_of(method)
            }
            TypeSpec::Items(of) => {
                let of = self.spell_type(cause, holder, of);
                self.follow_steps(of, "*")
            }
            TypeSpec::FirstKnown(types) => {
                let types = types.iter().map(|it| self.spell_type(cause, holder, it));
                let known: Box<[_]> = types.filter(|ty| ty.is_known()).collect();
                match known[..] {
                    [] => ExprId::ABSENT,
                    [only] => only,
                    _ => self.push(Expr::FirstKnown(known)),
                }
            }
        }
    }

    /// An instance of the type that a node names: as a type, as a value or in a string.
    fn type_at(&mut self, cause: Cause, node: NodeId) -> ExprId {
        let (of, text) = (self.texts.lowered(node), self.literal(node));
        match self.exprs[of.index()] {
            _ if text != self.tree.text(node) || !of.is_present() => {
                self.instance_named(cause, text, Box::default())
            }
            Expr::Name { .. } | Expr::Member { .. } => {
                self.push(Expr::Instance { of, arguments: Box::default() })
            }
            _ => of,
        }
    }

    fn instance_named(&mut self, cause: Cause, path: &str, arguments: Box<[ExprId]>) -> ExprId {
        let (scope, space, mut of) = (self.home_of(cause.source), Space::Type, ExprId::ABSENT);
        for segment in path.split(['.', ':']).filter(|segment| !segment.is_empty()) {
            let name = self.names.intern(segment.to_owned());
            of = self.push(match of {
                ExprId::ABSENT => Expr::Name { name, space, scope },
                _ => Expr::member(of, name, space),
            });
        }
        if of.is_present() { self.push(Expr::Instance { of, arguments }) } else { of }
    }
}

fn changed(text: String, change: &Change) -> String {
    let (first, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
    match *change {
        Change::Capital => first.to_uppercase() + rest,
        Change::Uncapital => first.to_lowercase() + rest,
        Change::Pascal => pascal_case(&text),
        Change::Snake => words(&text).join("_"),
        Change::Lower => text.to_lowercase(),
        Change::Singular => singular(&text),
        Change::Last => text.rsplit(['.', ':', '/']).next().unwrap_or_default().to_owned(),
        Change::After(word) => {
            let starts_word = |rest: &&str| rest.starts_with(|next: char| !next.is_lowercase());
            text.strip_prefix(word).filter(starts_word).unwrap_or(&text).to_owned()
        }
        Change::Before(ending) => text.strip_suffix(ending).unwrap_or(&text).to_owned(),
    }
}
