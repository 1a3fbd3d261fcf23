//! How the generators of a language name the code that they make from a contract.
//!
//! The names are all that there is to go by, as that code is often not in the tree. They stand in
//! `queries/<language>/stubs.txt`. Each line has a channel, a [`Sort`] and patterns, of which the
//! first that fits counts. A `*` is the name of a service or a tag, and starts with a capital.

use std::sync::OnceLock;

pub struct Stubs {
    text: &'static str,
    lines: OnceLock<Vec<Line>>,
}

struct Line {
    channel: &'static str,
    sort: Sort,
    /// What stands before the `*`, and after it if there is one.
    patterns: Vec<(&'static str, Option<&'static str>)>,
}

/// What a name is the name of. A line has it in lower case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    /// The type of a client, or a function that makes one.
    Client,
    /// A client, unless the repository declares it: hand-written classes have such names too.
    Absent,
    /// What an implementation derives from in any way.
    Base,
    /// What it implements, while a class that extends it is a client.
    Interface,
    /// What stands for a service where one is registered, or a client is made.
    Definition,
    /// A function or a generic type that makes a client or a base of a definition.
    Maker,
    /// A function that returns what it is given, or an instance of that.
    Wrapper,
    /// A member that stands for its object.
    Through,
    /// An argument which shows that what is called is the definition of a client.
    Credentials,
    /// The only methods that can implement anything.
    Method,
    /// A further method of a client, whose `*` is the name in the contract in any case.
    Variant,
    /// The extension of the files whose functions a contract may name by their dotted paths.
    Module,
}

impl Stubs {
    pub const fn new(text: &'static str) -> Self {
        Self { text, lines: OnceLock::new() }
    }

    /// The channel of each line that fits, and what its `*` stands for.
    pub(super) fn fits<'n>(
        &self,
        sort: Sort,
        name: &'n str,
    ) -> impl Iterator<Item = (&'static str, &'n str)> {
        let inner = move |&(before, after): &(&str, Option<&str>)| match after {
            Some(after) => (name.strip_suffix(after)?.strip_prefix(before))
                .filter(|inner| sort == Sort::Variant || inner.starts_with(char::is_uppercase)),
            None => (name == before).then_some(""),
        };
        let lines = self.lines().iter().filter(move |line| line.sort == sort);
        lines.filter_map(move |line| Some((line.channel, line.patterns.iter().find_map(inner)?)))
    }

    pub(super) fn has(&self, sort: Sort, name: &str) -> bool {
        self.fits(sort, name).next().is_some()
    }

    pub(super) fn may_implement(&self, channel: &str, method: &str) -> bool {
        let is_limited =
            self.lines().iter().any(|line| line.sort == Sort::Method && line.channel == channel);
        !is_limited || self.fits(Sort::Method, method).any(|fit| fit.0 == channel)
    }

    fn lines(&self) -> &[Line] {
        self.lines.get_or_init(|| {
            let lines = self.text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
            lines.map(|line| read(line).expect("a case uses the stubs of each language")).collect()
        })
    }
}

fn read(line: &'static str) -> Option<Line> {
    let mut words = line.split_whitespace();
    let channel = words.next()?;
    let sort = match words.next()? {
        "client" => Sort::Client,
        "absent" => Sort::Absent,
        "base" => Sort::Base,
        "interface" => Sort::Interface,
        "definition" => Sort::Definition,
        "maker" => Sort::Maker,
        "wrapper" => Sort::Wrapper,
        "through" => Sort::Through,
        "credentials" => Sort::Credentials,
        "method" => Sort::Method,
        "variant" => Sort::Variant,
        "module" => Sort::Module,
        _ => return None,
    };
    let pattern = |word: &'static str| match word.split_once('*') {
        Some((before, after)) => (before, Some(after)),
        None => (word, None),
    };
    Some(Line { channel, sort, patterns: words.map(pattern).collect() })
}

#[cfg(test)]
mod tests {
    use super::{Sort, Stubs};

    #[test]
    fn the_first_pattern_of_a_line_counts() {
        let stubs = Stubs::new("# A comment.\nrpc client New*Client *Client\n");
        let fits = |name| stubs.fits(Sort::Client, name).collect::<Vec<_>>();
        assert_eq!(fits("NewCartClient"), [("rpc", "Cart")]);
        assert_eq!(fits("NewsClient"), [("rpc", "News")]);
        assert!(fits("cartClient").is_empty() && fits("Client").is_empty());
    }
}
