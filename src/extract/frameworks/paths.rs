//! Paths and other strings, as a node writes them.

use super::texts::fill_numbered;
use crate::extract::lowering::Lowering;
use crate::extract::rules::{Match, Part};
use crate::syntax::NodeId;

impl<'a> Lowering<'a> {
    /// The text of a string, without its quotes and the letters before them.
    pub fn literal(&self, node: NodeId) -> &'a str {
        let text = self.name_text(node);
        let quoted = text.find(['"', '\'']).filter(|&start| start < 3).map(|start| &text[start..]);
        quoted.map_or(text, |quoted| quoted.trim_matches(['"', '\'', '#']))
    }

    /// Empty if there is no such part.
    pub(super) fn literal_of(&self, found: &Match, part: Part) -> &'a str {
        found.get(part).map_or("", |node| self.literal(node))
    }

    /// Its path or its prefix as a text with marks, without those of the groups around it.
    pub(super) fn own_path(&self, found: &Match) -> String {
        let template = found.rule.framework.template;
        if let Some(numbered) = template.filter(|template| template.contains("$2")) {
            let pieces: Vec<_> = found.all(Part::Path).map(|node| self.spelled(node)).collect();
            return fill_numbered(numbered, &pieces);
        }
        let written = found.get(Part::Source).or(found.get(Part::Path));
        let written = written.map_or_else(String::new, |node| self.spelled(node));
        template.map(|it| fill_template(&self.with_key(found, it), &written)).unwrap_or(written)
    }
}

pub fn fill_template(template: &str, written: &str) -> String {
    let pieces = template.split('*').map(|piece| piece.replace('?', &singular(written)));
    pieces.collect::<Vec<_>>().join(written)
}

pub fn singular(plural: &str) -> String {
    let plural = plural.rsplit('/').next().unwrap_or(plural);
    let endings = "people:person children:child men:man movies:movie series:series news:news \
        ies:y sses:ss ss:ss xes:x caches:cache ches:ch shes:sh ouses:ouse auses:ause uses:us \
        tus:tus aliases:alias quizzes:quiz s:";
    let mut endings = endings.split(' ').filter_map(|pair| pair.split_once(':'));
    let cut = endings.find_map(|(ending, own)| Some([plural.strip_suffix(ending)?, own].concat()));
    cut.unwrap_or_else(|| plural.to_owned())
}
