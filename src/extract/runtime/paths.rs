//! The paths of files that code builds, from the patterns of a language's `paths.scm`.
//!
//! Only the whole of a path counts. What it is built from is [`Usage::Extended`], and a variable
//! that is given a path counts where it is used. Whatever is not understood leaves its parts to
//! count by themselves, and a folder stands for all that is in it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::extract::frameworks::{fill_format, mark, pieces};
use crate::extract::lowering::Lowering;
use crate::extract::rules::{Match, Options, Part, PathRole, Role, Table, TextRole};
use crate::facts::path_pattern::{ELSEWHERE, OWN_FILE, OWN_PROJECT, has_extension};
use crate::facts::{
    DeclId, Expr, ExprId, HOLE, NameId, Note, NoteKind, SiteRole, Usage, identifier_words,
};
use crate::syntax::NodeId;

/// One path takes in no more nodes than this.
const MAX_STEPS: u32 = 64;
/// Nor has it more spellings.
const MAX_SPELLINGS: usize = 16;
/// A longer string is data.
const MAX_LITERAL: usize = 300;
/// Further constants of a file count as handed on.
const MAX_HELD: usize = 256;

/// A name that is given a value.
pub struct Binding {
    name: NodeId,
    value: Option<NodeId>,
    /// The name gets the value itself, not an item of it.
    is_direct: bool,
    owner: DeclId,
    /// The symbol that the name is, if it is no local.
    symbol: Option<DeclId>,
}

/// The texts that a node may have, with a mark for each name from outside its function.
struct Spelling {
    texts: Vec<String>,
    /// The nodes that these account for. `None` if something was left out.
    parts: Option<Vec<NodeId>>,
}

struct Speller<'l, 'a> {
    code: &'l Lowering<'a>,
    locals: FxHashMap<&'a str, Vec<&'l Binding>>,
    /// Where each symbol starts, sorted.
    symbols: Vec<(u32, DeclId)>,
    parts: Option<Vec<NodeId>>,
    steps: u32,
}

/// A note whose texts are yet to become an expression.
struct Draft {
    kind: NoteKind,
    node: NodeId,
    owner: DeclId,
    texts: Vec<String>,
}

impl Lowering<'_> {
    pub fn note_binding(&mut self, found: &Match, symbol: Option<DeclId>) {
        let (owner, value) = (self.frame.owner, found.get(Part::Value));
        let is_single = found.all(Part::Pattern).count() == 1;
        for pattern in found.all(Part::Pattern).filter(|_| self.conventions.spells_paths) {
            let is_leaf = self.tree.is_leaf(pattern);
            // A member or an item is no name.
            if !is_leaf
                && self.rules.find(Table::Bindings, &self.tree, pattern).is_none()
                && self.rules.role_of(&self.tree, pattern).is_some()
            {
                continue;
            }
            let is_direct = is_single && is_leaf && found.rule.via.is_empty();
            let value = value.filter(|_| is_single && is_leaf);
            let names = self.tree.descendants(pattern).filter(|&it| self.tree.is_leaf(it));
            let bindings = names.map(|name| Binding { name, value, is_direct, owner, symbol });
            self.runtime.bindings.extend(bindings);
        }
    }

    /// The name may be one of another function, so its value counts where it stands.
    pub fn note_reassignment(&mut self, found: &Match) {
        let known = self.runtime.bindings.len();
        self.note_binding(found, None);
        for binding in &mut self.runtime.bindings[known..] {
            (binding.value, binding.is_direct) = (None, false);
        }
    }

    /// Needs the locals resolved.
    pub fn note_paths(&mut self) {
        if !self.conventions.spells_paths {
            return;
        }
        let (drafts, parts) = Speller::new(self).drafts();
        for part in parts {
            let sites = self.sites_in(part);
            if let Some(last) = self.sites[sites].last_mut() {
                last.usage = Usage::Extended;
            }
        }
        let mut notes: Vec<_> = drafts.into_iter().map(|draft| self.path_note(draft)).collect();
        notes.sort_by_key(|note| note.kind != NoteKind::HoldPath);
        self.runtime.made.notes.splice(..0, notes);
    }

    fn path_note(&mut self, Draft { kind, node, owner, texts }: Draft) -> Note {
        let mut spellings = Vec::new();
        for text in texts {
            let template = Vec::from_iter(pieces(&text).map(|it| it.0)).join(&HOLE.to_string());
            let hole =
                |it| if it == NodeId::ROOT { ExprId::UNKNOWN } else { self.texts.lowered(it) };
            let holes = pieces(&text).filter_map(|piece| piece.1).map(hole).collect();
            let template = self.names.intern(template);
            spellings.push(self.push(Expr::Text { template, holes }));
        }
        let (line, other) =
            (self.tree.position(self.tree.range(node).start).0, self.union_of(spellings));
        let (is_eager, name, subject) = (owner == DeclId::FILE, NameId::EMPTY, ExprId::ABSENT);
        Note { kind, owner, is_eager, line, name, subject, other }
    }
}

impl<'l, 'a> Speller<'l, 'a> {
    fn new(code: &'l Lowering<'a>) -> Self {
        let mut locals = FxHashMap::<_, Vec<_>>::default();
        for binding in code.runtime.bindings.iter().filter(|it| it.symbol.is_none()) {
            locals.entry(code.tree.text(binding.name)).or_default().push(binding);
        }
        locals.values_mut().for_each(|all| all.sort_by_key(|it| (it.owner, it.name)));
        Self { code, locals, symbols: code.symbol_starts(), parts: None, steps: 0 }
    }

    /// With the names and the strings that they take in.
    fn drafts(mut self) -> (Vec<Draft>, Vec<NodeId>) {
        let (code, tree) = (self.code, &self.code.tree);
        let bindings = code.runtime.bindings.iter().filter(|binding| binding.is_direct);
        let given: FxHashMap<_, _> = bindings.filter_map(|it| Some((it.value?, it))).collect();
        let (mut is_taken, mut drafts) = (self.parsed_again(), Vec::new());
        let (mut extended, mut waiting, mut held) = (Vec::new(), Vec::new(), 0);
        for node in (1..tree.len()).map(NodeId::new) {
            let Some(found) = self.rule(node).filter(|_| !is_taken[node.index()]) else { continue };
            let binding = given.get(&node);
            let constant = binding.and_then(|it| it.symbol).filter(|&id| self.is_constant(id));
            let constant = constant.filter(|_| held < MAX_HELD);
            let Some((kind, spelling)) = self.path_at(&found, constant.is_some()) else { continue };
            let is_local = binding.is_some_and(|binding| binding.symbol.is_none());
            let is_kept = kind == NoteKind::Path && spelling.parts.is_some();
            for &part in spelling.parts.iter().flatten().filter(|&&it| tree.contains(node, it)) {
                is_taken[part.index()] = true;
                extended
                    .extend((self.is_outer_name(part) || self.is_literal(part)).then_some(part));
            }
            let draft = Draft { kind, node, owner: self.owner_of(&found), texts: spelling.texts };
            match constant {
                Some(owner) if is_kept => {
                    held += 1;
                    drafts.push(Draft { kind: NoteKind::HoldPath, owner, ..draft });
                }
                _ if is_kept && is_local => waiting.extend(binding.map(|&it| (it, draft))),
                _ => drafts.push(draft),
            }
        }
        drafts.extend(self.uses_of_locals(waiting, &is_taken));
        (drafts, extended)
    }

    /// Where the locals that hold paths are handed on. One that has no use stays where it is.
    fn uses_of_locals(&self, waiting: Vec<(&Binding, Draft)>, is_taken: &[bool]) -> Vec<Draft> {
        let tree = &self.code.tree;
        let mut paths = FxHashMap::<_, Vec<_>>::default();
        for (binding, draft) in waiting {
            paths.entry((tree.text(binding.name), binding.owner)).or_default().push(draft);
        }
        let names: FxHashSet<_> = paths.keys().map(|key| key.0).collect();
        let bound: FxHashSet<_> = match names.is_empty() {
            true => return Vec::new(),
            false => self.code.runtime.bindings.iter().map(|it| it.name).collect(),
        };
        let (mut used, mut handed) = (FxHashSet::default(), FxHashSet::default());
        for node in (1..tree.len()).map(NodeId::new).filter(|&it| tree.is_leaf(it)) {
            // A format may name a local inside its text.
            let is_format = tree.text(node).contains('{');
            let words =
                identifier_words(tree.text(node)).take(if is_format { usize::MAX } else { 1 });
            let words = words.filter(|word| is_format || *word == tree.text(node));
            for name in words.filter(|word| names.contains(word) && !bound.contains(&node)) {
                for key in self.owners_around(node).map(|owner| (name, owner)) {
                    used.insert(key);
                    handed.extend((is_format || !is_taken[node.index()]).then_some(key));
                }
            }
        }
        paths.retain(|key, _| handed.contains(key) || !used.contains(key));
        let mut drafts: Vec<_> = paths.into_values().flatten().collect();
        drafts.sort_by_key(|draft| draft.node);
        drafts
    }

    /// For each node, whether it is in text that has been parsed again, and so counts there.
    fn parsed_again(&self) -> Vec<bool> {
        let tree = &self.code.tree;
        let mut is_inside = vec![false; tree.len()];
        for node in (1..tree.len()).map(NodeId::new) {
            if !tree.contains(tree.parent(node), node) {
                tree.descendants(tree.parent(node))
                    .skip(1)
                    .for_each(|it| is_inside[it.index()] = true);
            }
        }
        is_inside
    }

    /// What the node is worth as a path, if it may be one and no site tells as much.
    fn path_at(&mut self, found: &Match<'a>, is_constant: bool) -> Option<(NoteKind, Spelling)> {
        let (code, node) = (self.code, found.node);
        if self.is_literal(node) {
            let text = code.literal(node);
            let is_folder = is_constant && text.contains('/') && !text.starts_with('/');
            let has_site = || {
                let mut sites = code.sites[code.sites_in(node)].iter();
                sites.any(|it| it.role == SiteRole::Text && code.names.get(it.name) == text)
            };
            let is_doc =
                || code.rules.role_of(&code.tree, code.tree.parent(node)) == Some(Role::Doc);
            let is_specifier =
                || code.sites[code.sites_in(node)].iter().any(|it| it.role == SiteRole::Import);
            if !may_be_path(text)
                || is_specifier()
                || (!is_folder && !text.contains(['*', '$']) && has_site())
                || is_doc()
            {
                return None;
            }
        } else if is_choice(found) {
            return None;
        }
        (self.parts, self.steps) = (Some(Vec::new()), 0);
        let spelling = Spelling { texts: self.spell(node), parts: self.parts.take() };
        let tells = |text: &String| {
            let plain = Vec::from_iter(pieces(text).map(|piece| piece.0)).join("*");
            let has_name = pieces(text).any(|piece| piece.1.is_some_and(|it| it != NodeId::ROOT));
            plain.contains([OWN_FILE, OWN_PROJECT, ELSEWHERE])
                || match found.rule.role {
                    Role::Text(_) => may_be_path(&plain) || (has_name && plain.contains('/')),
                    _ => {
                        plain.contains(char::is_alphanumeric) || (has_name && plain.contains(".."))
                    }
                }
        };
        let kind = match found.rule.role {
            Role::Path(PathRole::Read | PathRole::List) if self.is_given_a_parameter(found) => None,
            Role::Path(PathRole::Read | PathRole::Embed) => Some(NoteKind::ReadPath),
            Role::Path(PathRole::List) => Some(NoteKind::ListPath),
            _ => spelling.texts.iter().any(tells).then_some(NoteKind::Path),
        };
        Some((kind?, spelling))
    }

    /// The path is then built by the caller, and counts there.
    fn is_given_a_parameter(&self, found: &Match) -> bool {
        let only_converts = |inner: &Match| {
            inner.rule.role == Role::Path(PathRole::Build)
                && inner.rule.framework.template.is_none()
                && inner.all(Part::Item).count() == 1
        };
        let is_parameter = |item| match self.rule(item) {
            Some(inner) => only_converts(&inner) && self.is_given_a_parameter(&inner),
            None => {
                self.code.tree.is_leaf(item)
                    && self.is_local(item)
                    && self.bindings_of(item).is_empty()
            }
        };
        found.get(Part::Item).is_some() && found.all(Part::Item).all(is_parameter)
    }

    fn rule(&self, node: NodeId) -> Option<Match<'a>> {
        let (rules, tree) = (self.code.rules, &self.code.tree);
        let text = || {
            let is_short = tree.range(node).len() <= 4 * MAX_LITERAL;
            let found = is_short.then(|| rules.find(Table::Texts, tree, node)).flatten();
            found.filter(|found| found.rule.framework.channel.is_empty())
        };
        rules.find(Table::Paths, tree, node).or_else(text)
    }

    fn is_literal(&self, node: NodeId) -> bool {
        let is_text = |found: Match| found.has(Options::TEXT);
        self.rule(node).is_some_and(|found| {
            found.rule.role == Role::Text(TextRole::Joined) && found.get(Part::Item).is_none()
        }) && self.code.rules.find(Table::Code, &self.code.tree, node).is_some_and(is_text)
    }

    fn is_local(&self, node: NodeId) -> bool {
        matches!(self.code.exprs[self.code.texts.lowered(node).index()], Expr::FirstKnown(_))
    }

    /// Whether it is a name from outside its function, with any members.
    fn is_outer_name(&self, node: NodeId) -> bool {
        let mut value = self.code.texts.lowered(node);
        while let Expr::Member { of, .. } = self.code.exprs[value.index()] {
            value = of;
        }
        let role = || self.code.rules.role_of(&self.code.tree, node);
        matches!(
            self.code.exprs[value.index()],
            Expr::Name { .. } | Expr::Decl(_) | Expr::Module(_)
        ) && matches!(role(), Some(Role::Name | Role::Member | Role::Qualified))
            && self.rule(node).is_none()
    }

    fn is_constant(&self, id: DeclId) -> bool {
        let decl = &self.code.decls[id.index()];
        decl.parent == DeclId::FILE && decl.is_symbol()
    }

    fn owner_of(&self, found: &Match) -> DeclId {
        let (code, start) = (self.code, self.code.tree.range(found.node).start);
        // A directive is about the declaration after it.
        if found.rule.role == Role::Path(PathRole::Embed) {
            let next = self.symbols.get(self.symbols.partition_point(|symbol| symbol.0 <= start));
            return next.map_or(DeclId::FILE, |symbol| symbol.1);
        }
        let site = code.sites[code.sites_in(found.node)].first();
        site.map_or_else(|| code.symbol_at(&self.symbols, start), |site| site.owner)
    }

    fn owners_around(&self, node: NodeId) -> impl Iterator<Item = DeclId> {
        let own = self.code.symbol_at(&self.symbols, self.code.tree.range(node).start);
        let outer = |id: &DeclId| (*id != DeclId::FILE).then(|| self.code.decls[id.index()].parent);
        std::iter::successors(Some(own), outer)
    }

    /// Those of the nearest symbol around the name that has any.
    fn bindings_of(&self, name: NodeId) -> &[&'l Binding] {
        let Some(all) = self.locals.get(self.code.tree.text(name)) else { return &[] };
        let of = |owner| {
            let rest = &all[all.partition_point(|it| it.owner < owner)..];
            &rest[..rest.partition_point(|it| it.owner == owner)]
        };
        self.owners_around(name).map(of).find(|own| !own.is_empty()).unwrap_or_default()
    }

    fn give_up(&mut self) -> Vec<String> {
        self.parts = None;
        vec![unknown()]
    }

    fn spell(&mut self, node: NodeId) -> Vec<String> {
        self.steps += 1;
        let texts = match self.rule(node) {
            _ if self.steps > MAX_STEPS => return self.give_up(),
            _ if self.is_literal(node) => vec![self.code.literal(node).replace(HOLE, "")],
            // It is worth what is in the file.
            Some(found) if found.rule.role == Role::Path(PathRole::Read) && self.steps > 1 => {
                return vec![unknown()];
            }
            Some(found) => self.spell_match(&found),
            None if self.is_outer_name(node) => vec![mark(node)],
            None if self.is_local(node) && self.code.tree.is_leaf(node) => {
                let bindings = self.bindings_of(node);
                // A local that changes may be anything, so what it is given counts by itself.
                match bindings {
                    [Binding { value: Some(value), .. }]
                        if !self.code.tree.contains(*value, node) =>
                    {
                        self.spell(*value)
                    }
                    _ => return vec![unknown()],
                }
            }
            None => return vec![unknown()],
        };
        if texts.len() > MAX_SPELLINGS || texts.iter().any(|text| text.len() > 4 * MAX_LITERAL) {
            return self.give_up();
        }
        // Nobody else tells that a folder is listed.
        let is_listing =
            self.rule(node).is_some_and(|it| it.rule.role == Role::Path(PathRole::List));
        self.parts.iter_mut().filter(|_| !is_listing).for_each(|parts| parts.push(node));
        texts
    }

    fn spell_match(&mut self, found: &Match<'a>) -> Vec<String> {
        let (tree, role) = (&self.code.tree, found.rule.role);
        if role == Role::Path(PathRole::Embed) {
            let names = tree.text(found.node).split_whitespace().skip(1);
            let plain = |name: &'a str| name.trim_matches(['"', '`']).trim_start_matches("all:");
            return names.map(|name| format!("{OWN_FILE}/../{}", plain(name))).collect();
        }
        if is_choice(found) {
            return found.all(Part::Item).flat_map(|item| self.spell(item)).collect();
        }
        let mut rows = vec![Vec::new()];
        for &(part, node) in found.captures.iter().filter(|capture| !tree.is_comment(capture.1)) {
            let texts = match part {
                Part::Label => vec![tree.text(node).replace(HOLE, "")],
                Part::Item | Part::Path => self.spell(node),
                Part::Module if self.is_literal(node) => {
                    self.spell(node).iter().map(|name| name.replace('.', "/")).collect()
                }
                Part::Module => self.spell(node).iter().map(|file| format!("{file}/..")).collect(),
                _ => continue,
            };
            if rows.len() * texts.len() > MAX_SPELLINGS {
                return self.give_up();
            }
            let longer = |row: &Vec<String>| {
                Vec::from_iter(texts.iter().map(|text| [row, std::slice::from_ref(text)].concat()))
            };
            rows = rows.iter().flat_map(longer).collect();
        }
        let fill = |row: Vec<String>| match (role, found.rule.framework.template) {
            (Role::Text(TextRole::Format), _) => {
                let mut row = row.into_iter();
                let text = fill_format(&row.next().unwrap_or_default(), &mut row, &unknown());
                // A value that has found no field must not be lost.
                self.parts.take_if(|_| row.len() > 0);
                text
            }
            (Role::Text(_), None) => row.concat(),
            (_, template) => filled(template.unwrap_or("$*"), &row),
        };
        rows.into_iter().map(fill).collect()
    }
}

fn is_choice(found: &Match) -> bool {
    matches!(found.rule.role, Role::Text(TextRole::Either) | Role::Path(PathRole::Either))
}

fn unknown() -> String {
    mark(NodeId::ROOT)
}

/// Whether a string that stands by itself may hold a path.
fn may_be_path(text: &str) -> bool {
    text.len() <= MAX_LITERAL
        && text.contains(char::is_alphabetic)
        && !text.contains("://")
        && !text.contains("</")
        && (text.contains('/')
            || has_extension(text)
            || (text.contains("--") && text.contains('.')))
}

/// `$1` is the first part, `$*` all of them with slashes between, `$+` all in a row, and `$?` a text
/// that is not known. `$@` is the file itself, `$~` its project, and `$!` a place elsewhere.
fn filled(template: &str, parts: &[String]) -> String {
    let mut pieces = template.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for (sign, rest) in pieces.filter_map(|piece| piece.split_at_checked(1)) {
        text += &match sign {
            "*" => parts.join("/"),
            "+" => parts.concat(),
            "@" => OWN_FILE.into(),
            "~" => OWN_PROJECT.into(),
            "!" => ELSEWHERE.into(),
            _ => match sign.parse::<usize>() {
                Ok(number) => parts.get(number.wrapping_sub(1)).cloned().unwrap_or_default(),
                Err(_) => unknown(),
            },
        };
        text += rest;
    }
    text
}
