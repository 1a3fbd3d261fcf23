//! Names of several segments, whichever way a grammar nests them.

use smallvec::SmallVec;

use crate::extract::conventions::Namesakes;
use crate::extract::lowering::{Lowering, Mode, Want};
use crate::extract::rules::{Match, Part, Role};
use crate::facts::{Expr, ExprId, NameId, SiteRole, Space};
use crate::syntax::NodeId;

/// Each name, with the type arguments that follow it.
pub type Segments = SmallVec<[(NodeId, Option<NodeId>); 4]>;

impl<'a> Lowering<'a> {
    pub fn segments(&self, path: NodeId) -> Segments {
        let mut segments = Segments::new();
        let mut nodes =
            self.tree.descendants(path).filter(|&node| self.tree.is_named(node)).peekable();
        while let Some(node) = nodes.next() {
            match (self.rules.role_of(&self.tree, node), segments.last_mut()) {
                (Some(Role::TypeArguments), Some(last)) => last.1 = Some(node),
                (Some(Role::Skip), _) => {}
                (Some(Role::Name), _) => segments.push((node, None)),
                _ if self.tree.is_leaf(node) => segments.push((node, None)),
                _ => continue,
            }
            while nodes.next_if(|&inner| self.tree.contains(node, inner)).is_some() {}
        }
        segments
    }

    pub fn qualified(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let segments = self.segments(found.node);
        self.follow_segments(found.node, &segments, want)
    }

    pub fn follow_segments(
        &mut self,
        path: NodeId,
        segments: &[(NodeId, Option<NodeId>)],
        want: Want,
    ) -> ExprId {
        let is_rooted = self.tree.text(path).starts_with([':', '\\']);
        let mut value = if is_rooted { self.module_named("") } else { ExprId::ABSENT };
        for (index, &(node, list)) in segments.iter().enumerate() {
            let is_last = index + 1 == segments.len();
            let (name, space) = (self.intern(node), if is_last { want.space } else { Space::Type });
            let named = if value.is_present() {
                self.push(Expr::member(value, name, space))
            } else {
                self.use_name(name, space)
            };
            self.add_site(SiteRole::Reference, node, name, named);
            let arguments = self.lower_list(list, Want::TYPE);
            self.note_type_arity(named, arguments.len());
            value = match want.mode {
                Mode::Type if is_last => self.push(Expr::Instance { of: named, arguments }),
                _ if arguments.is_empty() => named,
                _ => self.push(Expr::Applied { of: named, arguments }),
            };
        }
        value.or(ExprId::UNKNOWN)
    }

    pub fn note_type_arity(&mut self, named: ExprId, count: usize) {
        if let Expr::Name { space, .. } | Expr::Member { space, .. } =
            &mut self.exprs[named.index()]
            && self.conventions.namesakes == Namesakes::ByParametersAndArity
            && count > 0
            && *space != Space::Callee
        {
            *space = Space::Generic(count as u8);
        }
    }

    /// A dotted path that a string or a comment gives. One that starts with a dot is rooted.
    pub fn spelled_path(&mut self, path: &str) -> ExprId {
        let mut value = if path.starts_with('.') { self.module_named("") } else { ExprId::ABSENT };
        for word in path.split('.').filter(|word| !word.is_empty()) {
            let name = self.names.intern(word.to_owned());
            value = match value {
                ExprId::ABSENT => self.use_name(name, Space::Type),
                of => self.push(Expr::member(of, name, Space::Type)),
            };
        }
        value
    }

    /// The segments of a package or a namespace, joined by dots and added to those of `outer`.
    pub fn dotted_name(&mut self, outer: NameId, path: NodeId) -> NameId {
        let words = self
            .tree
            .text(path)
            .split(|letter: char| ".:\\`".contains(letter) || letter.is_whitespace());
        let words: Vec<_> = [self.names.get(outer)]
            .into_iter()
            .chain(words)
            .filter(|word| !word.is_empty())
            .collect();
        self.names.intern(words.join("."))
    }

    /// `a:b:` for the words of `[x a:1 b:2]`. A rule's name is what joins them otherwise.
    pub fn selector(&self, found: &Match, part: Part) -> String {
        let words = found.all(part).map(|word| self.name_text(word));
        if !found.rule.name.is_empty() {
            return words.collect::<Vec<_>>().join(found.rule.name);
        }
        let takes_argument = |word: NodeId| {
            self.tree.next_sibling(word).is_some_and(|next| self.tree.text(next).starts_with(':'))
        };
        let keywords = found.all(part).filter(|&word| takes_argument(word));
        let joined: String = keywords.flat_map(|word| [self.tree.text(word), ":"]).collect();
        if joined.is_empty() { words.take(1).collect() } else { joined }
    }
}
