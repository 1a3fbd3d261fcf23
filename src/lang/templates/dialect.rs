//! Tells which engine a text with braces is written for.

use memchr::memmem;

/// No more tags than these are looked at.
const MAX_TAGS: usize = 200;
const GO_KEYWORDS: &[&str] = &["define", "template", "block", "range", "with", "if"];
const LIQUID_TAGS: &[&str] = &["assign", "capture", "unless", "elsif", "endhighlight"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// It has no tags.
    Text,
    /// It only has values between double braces, as many engines do.
    Values,
    Jinja,
    Go,
    /// Liquid, Handlebars and their like.
    Other,
}

impl Dialect {
    pub fn of(text: &str) -> Self {
        if openings(text, "{%").any(|tag| first_word(tag).len() > 1) {
            let mut words = openings(text, "{%").map(first_word);
            let is_liquid = words.any(|word| LIQUID_TAGS.contains(&word));
            return if is_liquid || has_front_matter(text) { Self::Other } else { Self::Jinja };
        }
        let mut dialect = Self::Text;
        for tag in openings(text, "{{") {
            let word = first_word(tag);
            let rest = &tag[word.len()..];
            let is_go = match word {
                "" => tag.starts_with('.') || tag.starts_with("/*"),
                "end" => rest.trim_start_matches([' ', '-']).starts_with('}'),
                _ => {
                    rest.starts_with(" .")
                        || (GO_KEYWORDS.contains(&word)
                            && [" \"", " $"].iter().any(|start| rest.starts_with(start)))
                }
            };
            if is_go {
                return Self::Go;
            } else if tag.starts_with(['#', '/', '>', '!', '^']) {
                return Self::Other;
            } else if !word.is_empty() {
                dialect = Self::Values;
            }
        }
        dialect
    }
}

pub fn has_any(text: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| memmem::find(text.as_bytes(), sign.as_bytes()).is_some())
}

/// What follows each opening, but for those of a workflow, which have a `$` before them.
fn openings<'t>(text: &'t str, opening: &'t str) -> impl Iterator<Item = &'t str> {
    let places = memmem::find_iter(text.as_bytes(), opening.as_bytes()).take(MAX_TAGS);
    places
        .filter(|&at| !text[..at].ends_with('$'))
        .map(|at| text[at + opening.len()..].trim_start_matches(['-', '+', ' ', '\t', '\r', '\n']))
}

fn first_word(text: &str) -> &str {
    let end = text.find(|letter: char| !letter.is_ascii_alphabetic() && letter != '_');
    &text[..end.unwrap_or(text.len())]
}

/// As the pages of a site generator have. A document of YAML has no second such line so soon.
fn has_front_matter(text: &str) -> bool {
    let mut lines = text.lines();
    lines.next() == Some("---")
        && lines.take_while(|line| !line.contains("{%")).any(|it| it == "---")
}

#[cfg(test)]
mod tests {
    use super::Dialect;

    #[test]
    fn engines_are_told_apart() {
        for (text, dialect) in [
            ("<p>{% if a %}{{ a.b }}{% endif %}", Dialect::Jinja),
            ("Hello {{ user.name|title }}", Dialect::Values),
            ("{{- range $item := .Items }}", Dialect::Go),
            ("{{ t \"title\" }} {{ len .Items }}", Dialect::Go),
            ("{{title}} {{#each items}}{{/each}}", Dialect::Other),
            ("---\nlayout: page\n---\n{% include a.html %}", Dialect::Other),
            ("run: ${{ matrix.os }}", Dialect::Text),
            ("a{width:100%} {%} {{", Dialect::Text),
        ] {
            assert_eq!(Dialect::of(text), dialect, "{text}");
        }
    }
}
