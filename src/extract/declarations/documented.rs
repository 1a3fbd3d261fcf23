//! Types that only a comment gives, with `@var`, `@param` and `@return`.

use crate::extract::lowering::Lowering;
use crate::facts::{Expr, ExprId};
use crate::syntax::NodeId;

impl Lowering<'_> {
    /// The type after `tag` in the comment above `node`, on the line that names `subject`.
    pub fn documented_type(&mut self, node: NodeId, tag: &str, subject: Option<&str>) -> ExprId {
        let comment =
            self.conventions.documented_array.and_then(|_| self.tree.previous_sibling(node));
        let Some(comment) = comment.filter(|&comment| self.tree.is_comment(comment)) else {
            return ExprId::ABSENT;
        };
        let names_subject = |line: &&str| {
            subject.is_none_or(|name| {
                line.split_whitespace().any(|word| word.strip_prefix('$') == Some(name))
            })
        };
        let mut lines =
            self.tree.text(comment).lines().filter_map(|line| Some(line.split_once(tag)?.1));
        let Some(line) = lines.find(names_subject).map(|line| line.replace(", ", ",")) else {
            return ExprId::ABSENT;
        };
        let written = line.split_whitespace().next().unwrap_or_default();
        let alternatives: Vec<_> =
            if written.contains('<') { vec![written] } else { written.split('|').collect() };
        let alternatives: Vec<_> =
            alternatives.into_iter().map(|text| self.spelled_type(text)).collect();
        self.union_of(alternatives)
    }

    /// A documented type counts where none is written, or only a built-in one.
    pub fn better_type(&self, written: ExprId, documented: ExprId) -> ExprId {
        match self.exprs[written.index()] {
            Expr::Unknown | Expr::Builtin { .. } => documented.or(written),
            _ => written,
        }
    }

    /// Only a class or a list of one says more than the code does.
    fn spelled_type(&mut self, text: &str) -> ExprId {
        let text = text.trim_start_matches('?');
        let is_list = ["array<", "list<", "iterable<"].iter().any(|head| text.starts_with(head));
        let item = text
            .strip_suffix("[]")
            .or_else(|| text.rsplit(['<', ',']).next()?.strip_suffix('>').filter(|_| is_list));
        let class = item.unwrap_or_else(|| text.split('<').next().unwrap_or(text));
        let is_class = class.trim_start_matches('\\').starts_with(char::is_uppercase)
            && class.chars().all(|letter| letter.is_alphanumeric() || "_\\".contains(letter));
        let instance = match self.frame.this {
            Some(this) if matches!(class, "self" | "static" | "$this") => {
                self.push(Expr::This(this))
            }
            _ if is_class => {
                let of = self.spelled_path(&class.replace('\\', "."));
                self.push(Expr::Instance { of, arguments: Box::default() })
            }
            _ => return ExprId::ABSENT,
        };
        match self.conventions.documented_array.filter(|_| item.is_some()) {
            Some(array) => self.builtin(array, [instance].into()),
            None => instance,
        }
    }
}
