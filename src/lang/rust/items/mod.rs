//! Reads the [`Items`] of a file from its syntax tree, once for each blob.
//!
//! This file goes through the items, with the `cfg` of each. [`examples`] reads the documentation,
//! [`macros`] what is defined and applied, and [`strings`] the paths and programs that are named.

pub mod examples;
mod macros;
mod strings;
mod tokens;

use crate::base::paths;
use crate::facts::{Block, Condition, Item, ItemKind, Items, Macro};
use crate::syntax::SourceTree;
pub use macros::renaming;
use tokens::{Leaves, Token, Tokens};

/// These declare no test but what they are given.
const PLAIN_MACROS: &str =
    "thread_local lazy_static bitflags cfg_if compile_error pin_project mock doctest";
/// These do not make a function a test.
const PLAIN_ATTRIBUTES: &str = "allow cfg_attr cold deny deprecated doc expect export_name fixture \
    forbid ignore inline main must_use no_mangle should_panic skip target_feature track_caller unsafe warn";
/// What may stand before the keyword of an item.
const QUALIFIERS: &str = "pub unsafe default";
/// An item that starts with one of these is a symbol.
const SYMBOLS: &str = "struct enum trait type const static macro_rules";

/// With the names of the macros that the file applies.
pub fn read(tree: &SourceTree) -> (Items, Vec<String>) {
    let leaves = Leaves::of(tree);
    let (tokens, mut reader) = (leaves.tokens(), Reader { tree, items: Items::default() });
    let Scope { condition, rest_hash, .. } = reader.scope(tokens, "", Condition::ALWAYS, 0);
    let mut items = Items {
        condition,
        rest_hash,
        examples: examples::of(tokens),
        pages: examples::pages(tokens),
        renames: macros::renames(tokens),
        paths: strings::paths(tokens),
        programs: strings::programs(tokens),
        ..reader.items
    };
    items.macros.extend(macros::rules(tokens));
    let applied = macros::applied(tokens, &items);
    (items, applied)
}

/// What stands inside `cfg(...)` in a manifest. A name with a value becomes `name=value`.
pub fn condition(text: &str) -> Condition {
    Condition::All(conditions(Leaves::of_condition(text).tokens(), 0))
}

fn conditions(tokens: Tokens, depth: usize) -> Vec<Condition> {
    let tokens: Vec<_> = tokens.collect();
    let one = |tokens: &[Token]| match *tokens {
        [Token::Word(name)] => Condition::Name(name.to_owned()),
        [Token::Word(name), Token::Mark(b'='), Token::Text(value)] => {
            Condition::Name(format!("{name}={value}"))
        }
        [Token::Word(name), Token::Group(_, inner)] if depth < Condition::MAX_DEPTH => {
            let parts = conditions(inner, depth + 1);
            match name {
                "all" => Condition::All(parts),
                "any" => Condition::Any(parts),
                "not" => Condition::Not(Condition::All(parts).into()),
                _ => Condition::Unknown,
            }
        }
        _ => Condition::Unknown,
    };
    tokens
        .split(|token| *token == Token::Mark(b','))
        .filter(|part| !part.is_empty())
        .map(one)
        .collect()
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[derive(Default)]
struct Attributes<'s> {
    conditions: Vec<Condition>,
    /// The last name of each, also of those inside `cfg_attr`.
    names: Vec<&'s str>,
    paths: Vec<String>,
    /// The name in `proc_macro_derive`.
    derive: Option<&'s str>,
}

impl<'s> Attributes<'s> {
    fn add(&mut self, tokens: Tokens<'s>) {
        let mut tokens: Vec<_> = tokens.collect();
        if let [Token::Word("cfg"), Token::Group(_, inner)] = tokens[..] {
            return self.conditions.push(Condition::All(conditions(inner, 0)));
        } else if let [Token::Word("cfg_attr"), Token::Group(_, inner)] = tokens[..] {
            tokens = inner.skip_while(|token| *token != Token::Mark(b',')).collect();
            self.names.push("cfg_attr");
        }
        for attribute in tokens.split(|token| *token == Token::Mark(b',')) {
            match *attribute {
                [Token::Word("path"), _, Token::Text(path)] => self.paths.push(path.to_owned()),
                [Token::Word("proc_macro_derive"), Token::Group(_, mut inner)] => {
                    self.derive = inner.next().and_then(|name| name.word());
                }
                _ => {}
            }
            let path = attribute.iter().take_while(|token| **token != Token::Mark(b'='));
            self.names.extend(path.filter_map(Token::word).last());
        }
    }

    fn are_plain(&self) -> bool {
        self.names.iter().all(|name| is_listed(PLAIN_ATTRIBUTES, name) || *name == "path")
    }

    /// `None` for a function that is certainly no test.
    fn kind_of_function(&self) -> Option<ItemKind> {
        let has = |name| self.names.contains(&name);
        if has("test") && !has("ignore") && !has("cfg_attr") {
            Some(ItemKind::Test)
        } else if self.names.iter().any(|name| name.contains("test")) {
            Some(ItemKind::LikelyTest)
        } else {
            (!self.are_plain()).then_some(ItemKind::Attributed)
        }
    }
}

/// One item, as it is written.
struct Written<'s> {
    attributes: Attributes<'s>,
    /// Up to a semicolon or a pair of braces, and with that.
    head: Vec<Token<'s>>,
    /// With the attributes.
    all: Tokens<'s>,
}

/// Calls `visit` with each item, and whether that is only an attribute of the scope itself.
fn split<'s>(mut tokens: Tokens<'s>, mut visit: impl FnMut(Written<'s>, bool)) {
    let (mut attributes, mut head, mut start) = (Attributes::default(), Vec::new(), tokens);
    loop {
        let token = tokens.next();
        let is_inner = match (&head[..], token) {
            ([Token::Mark(b'#'), bang @ ..], Some(Token::Group(b'[', inner))) if bang.len() < 2 => {
                let is_inner = !bang.is_empty();
                attributes.add(inner);
                head.clear();
                if !is_inner {
                    continue;
                }
                true
            }
            ([], None) => return,
            (_, None | Some(Token::Mark(b';') | Token::Group(b'{', _))) => {
                head.push(token.unwrap_or(Token::Mark(b';')));
                false
            }
            _ => {
                head.extend(token);
                continue;
            }
        };
        let all = std::mem::replace(&mut start, tokens).before(tokens);
        let (attributes, head) = (std::mem::take(&mut attributes), std::mem::take(&mut head));
        visit(Written { attributes, head, all }, is_inner);
    }
}

impl<'s> Written<'s> {
    /// The head from its keyword on.
    fn bare(&self) -> &[Token<'s>] {
        let is_qualifier = |token: &&Token| match token {
            Token::Word(word) => is_listed(QUALIFIERS, word),
            other => matches!(other, Token::Group(b'(', _)),
        };
        &self.head[self.head.iter().take_while(is_qualifier).count()..]
    }

    fn function(&self) -> Option<&'s str> {
        self.head.windows(2).find(|pair| pair[0] == Token::Word("fn"))?[1].word()
    }

    /// The name and the arguments, if it is the call of a macro.
    fn call(&self) -> Option<(&'s str, Tokens<'s>)> {
        let path =
            self.head.iter().take_while(|it| matches!(it, Token::Word(_) | Token::Mark(b':')));
        match self.head[path.count().saturating_sub(1)..] {
            [Token::Word(name), Token::Mark(b'!'), Token::Group(_, arguments), ..] => {
                Some((name, arguments))
            }
            _ => None,
        }
    }
}

struct Scope {
    /// With its inner attributes.
    condition: Condition,
    rest_hash: u64,
}

struct Reader<'t> {
    tree: &'t SourceTree<'t>,
    items: Items,
}

impl Reader<'_> {
    fn scope(&mut self, tokens: Tokens, inline: &str, outer: Condition, depth: usize) -> Scope {
        let mut scope = Scope { condition: outer, rest_hash: 0 };
        if depth < Condition::MAX_DEPTH {
            split(tokens, |mut item, is_inner| {
                let own = Condition::All(std::mem::take(&mut item.attributes.conditions));
                let (all, is_plain) = (item.all, own == Condition::ALWAYS);
                let condition = scope.condition.and(&own);
                let is_known = if is_inner {
                    scope.condition = condition;
                    is_plain && item.attributes.are_plain()
                } else if let [Token::Word("use"), ..] = item.bare() {
                    is_plain && item.attributes.are_plain()
                } else {
                    self.item(item, inline, condition, depth)
                };
                if !is_known {
                    scope.rest_hash = all.hash(scope.rest_hash);
                }
            });
        }
        scope
    }

    /// Returns whether a change to it shows in a symbol, a module or a block.
    fn item(&mut self, item: Written, inline: &str, condition: Condition, depth: usize) -> bool {
        let attributes = &item.attributes;
        let (kind, name, is_known) = match *item.bare() {
            [Token::Mark(b';')] => return true,
            [Token::Word("impl"), ref head @ .., Token::Group(_, body)] => {
                let block = self.block(&item, head, body).filter(|_| inline.is_empty());
                self.items.blocks.extend(block);
                return true;
            }
            [.., Token::Word("mod"), Token::Word(name), Token::Group(_, body)] => {
                self.scope(body, &paths::join(inline, name), condition, depth + 1);
                return true;
            }
            [.., Token::Word("mod"), Token::Word(name), _] => {
                (Some(ItemKind::Module(attributes.paths.clone())), name, attributes.are_plain())
            }
            _ if let Some(name) = item.function() => {
                let is_attribute = attributes.names.contains(&"proc_macro_attribute");
                if attributes.names.iter().any(|name| name.starts_with("proc_macro")) {
                    self.items.macros.push(Macro::Procedural {
                        name: attributes.derive.unwrap_or(name).to_owned(),
                        function: name.to_owned(),
                        is_attribute: is_attribute || attributes.derive.is_some(),
                    });
                }
                (attributes.kind_of_function(), name, true)
            }
            [Token::Word(keyword), next, ..] if is_listed(SYMBOLS, keyword) => {
                return next != Token::Word("_");
            }
            _ if let Some((name, arguments)) = item.call() => {
                // The macro may put what it is given under any condition.
                self.scope(arguments, inline, condition.and(&Condition::Unknown), depth + 1);
                (kind_of_call(name, arguments), name, false)
            }
            _ => return false,
        };
        let new = |kind| Item { kind, name: name.to_owned(), inline: inline.to_owned(), condition };
        self.items.all.extend(kind.map(new));
        is_known
    }

    /// `head` is what stands between `impl` and the braces.
    fn block(&self, item: &Written, head: &[Token], body: Tokens) -> Option<Block> {
        let (mut depth, mut owner, mut has_trait) = (0usize, "", false);
        for (index, token) in head.iter().enumerate() {
            match *token {
                Token::Mark(b'<') => depth += 1,
                Token::Mark(b'>') if !head[..index].ends_with(&[Token::Mark(b'-')]) => {
                    depth = depth.saturating_sub(1)
                }
                _ if depth > 0 => {}
                Token::Word("where") | Token::Mark(b'+') => break,
                Token::Word("for") => (owner, has_trait) = ("", true),
                Token::Word(word) => owner = word,
                _ => {}
            }
        }
        let (mut hash, mut has_calls) = (item.all.without(body).hash(0), false);
        split(body, |member, _| {
            if member.function().is_none() {
                has_calls |= member.call().is_some();
                hash = member.all.hash(hash);
            }
        });
        let [start, end] = item.all.offsets()?.map(|offset| self.tree.position(offset));
        Some(Block { extent: start..end, owner: owner.to_owned(), has_trait, has_calls, hash })
    }
}

fn kind_of_call(name: &str, arguments: Tokens) -> Option<ItemKind> {
    // Tests in an inline module among the arguments have names of their own.
    if macros::has_test_attribute(arguments) && !arguments.has_word("mod") {
        Some(ItemKind::CallWithTests)
    } else if is_listed(PLAIN_MACROS, name) {
        None
    } else if arguments.has_word("fn") {
        Some(ItemKind::CallWithFunctions)
    } else {
        Some(ItemKind::Call)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::rust::RUST;

    fn items(source: &str) -> Items {
        read(&RUST.syntax.parse(source).unwrap()).0
    }

    #[test]
    fn items_are_found_past_texts_and_comments() {
        let source = r##"#![cfg(unix)]
            const A: &str = r#"} mod no; "#; /* /* mod no; */ { */ static B: [char; 2] = ['{', '\''];
            #[test] fn f<'a>(_: &'a str) -> Vec<u8> { "\"}é"; br#"\"}"#; '}'; vec![] }
            #[cfg(all(test, not(feature = "x")))] pub(crate) mod r#a {
                #[cfg_attr(miri, ignore)] #[tokio::test(a = 1)] async fn g() {}
                b::check!(one);
            }
            #[inline] fn plain() {}
            wrap! { mod c; }"##;
        let describe = |item: &Item| {
            let holds = item.condition.holds(&|name| Some(name != "test"));
            format!("{}/{} {holds:?} {:?}", item.inline, item.name, item.kind)
        };
        assert_eq!(
            Vec::from_iter(items(source).all.iter().map(describe)),
            [
                "/f Some(true) Test",
                "a/g Some(false) LikelyTest",
                "a/check Some(false) Call",
                "/c None Module([])",
                "/wrap Some(true) Call"
            ]
        );
        for (end, _) in source.char_indices() {
            assert!(items(&source[..end]).all.len() <= 5);
        }
    }

    #[test]
    fn a_block_knows_its_type() {
        let source = "impl<F: Fn() -> u8> a::Pot<F> where F: Send { fn a() {} }
            unsafe impl<'a> From<Lid> for &'a mut Pan {}
            wrap! { impl dyn Cook + Send { fn b() {} more!(); } }
            mod inner { impl Hidden {} }";
        let describe = |it: &Block| (it.owner.clone(), it.has_trait, it.has_calls);
        let expected = [("Pot", false, false), ("Pan", true, false), ("Cook", false, true)];
        assert_eq!(
            Vec::from_iter(items(source).blocks.iter().map(describe)),
            expected.map(|it| (it.0.to_owned(), it.1, it.2))
        );
    }
}
