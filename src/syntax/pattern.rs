//! Reads the subset of tree-sitter's query language that `queries/` uses.

use rustc_hash::FxHashMap;
use tree_sitter::Language;

/// One top-level pattern. `C` is the reader's own type for capture names.
pub struct Pattern<C> {
    pub root: Step<C>,
    /// The name of the capture on the root.
    pub label: &'static str,
    /// The keys of its `#set!` directives, with their values or an empty string.
    pub properties: Vec<(&'static str, &'static str)>,
    /// As it is written.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test hands each pattern to tree-sitter"))]
    pub text: &'static str,
}

/// What one node must look like.
pub struct Step<C> {
    pub shape: Shape<C>,
    /// The kinds at which it may match, each as a [`kind_bit`].
    kind_bits: u64,
    pub field: Option<u16>,
    pub capture: Option<(&'static str, C)>,
    pub tests: Vec<Test>,
    pub optional: bool,
    pub repeated: bool,
    /// No named node may stand between this one and the step before, or the parent's start.
    pub anchored: bool,
    /// No named node may follow.
    pub last: bool,
}

pub enum Shape<C> {
    Anything,
    /// A node of that kind, or any named node.
    Node {
        kind: Option<u16>,
        children: Vec<Step<C>>,
        absent_fields: Vec<u16>,
    },
    OneOf(Vec<Step<C>>),
}

#[derive(Clone)]
pub struct Test {
    pub check: Check,
    pub negated: bool,
}

#[derive(Clone)]
pub enum Check {
    /// The node's text stands in that relation to one of the arguments.
    Text(Relation, Vec<&'static str>),
    /// One of these lists holds the kinds of its parent, its grandparent and so on.
    Inside(Vec<Vec<u16>>),
}

#[derive(Clone, Copy)]
pub enum Relation {
    Equals,
    EqualsInAnyCase,
    StartsWith,
    EndsWith,
    Contains,
    /// The argument is what follows the last separator of a path.
    LastName,
    /// It takes no argument.
    Capitalised,
}

/// The numbers of a grammar's kinds and fields, which tree-sitter would search its lists for each time.
pub struct Lexicon {
    language: Language,
    kinds: FxHashMap<(&'static str, bool), u16>,
    fields: FxHashMap<&'static str, Option<u16>>,
}

impl Lexicon {
    pub fn new(language: Language) -> Self {
        Self { language, kinds: FxHashMap::default(), fields: FxHashMap::default() }
    }

    fn kind(&mut self, name: &'static str, named: bool) -> Result<u16, String> {
        let search = || self.language.id_for_node_kind(name, named);
        match *self.kinds.entry((name, named)).or_insert_with(search) {
            0 => Err(format!("unknown node kind {name}")),
            kind => Ok(kind),
        }
    }

    fn field(&mut self, name: &'static str) -> Result<u16, String> {
        let search = || self.language.field_id_for_name(name).map(|field| field.get());
        let field = *self.fields.entry(name).or_insert_with(search);
        field.ok_or_else(|| format!("unknown field {name}"))
    }
}

/// `capture` translates the name of a capture below the root.
pub fn parse_patterns<C: Copy>(
    language: &mut Lexicon,
    text: &'static str,
    capture: fn(&str) -> Option<C>,
) -> Result<Vec<Pattern<C>>, String> {
    let mut reader = Reader {
        language,
        capture,
        rest: text,
        tests: Vec::new(),
        properties: Vec::new(),
        label: "",
    };
    let mut patterns = Vec::new();
    while reader.peek().is_some() {
        let start = text.len() - reader.rest.len();
        let mut root = reader.step(true).map_err(|problem| {
            let line = text[..text.len() - reader.rest.len()].lines().count();
            format!("line {line}: {problem}")
        })?;
        for (name, test) in reader.tests.drain(..) {
            if name == reader.label {
                root.tests.push(test);
            } else {
                root.attach(name, &test);
            }
        }
        let text = &text[start..text.len() - reader.rest.len()];
        let (label, properties) =
            (std::mem::take(&mut reader.label), std::mem::take(&mut reader.properties));
        patterns.push(Pattern { root, label, properties, text });
    }
    Ok(patterns)
}

impl<C> Step<C> {
    fn new(shape: Shape<C>) -> Self {
        let kind_bits = match &shape {
            Shape::Node { kind: Some(kind), .. } => kind_bit(*kind),
            Shape::OneOf(steps) => steps.iter().fold(0, |bits, step| bits | step.kind_bits),
            Shape::Node { kind: None, .. } | Shape::Anything => u64::MAX,
        };
        Self {
            shape,
            kind_bits,
            field: None,
            capture: None,
            tests: Vec::new(),
            optional: false,
            repeated: false,
            anchored: false,
            last: false,
        }
    }

    /// The kinds of node at which this step can match.
    pub fn kinds(&self) -> Vec<u16> {
        match &self.shape {
            Shape::Anything => Vec::new(),
            Shape::Node { kind, .. } => kind.iter().copied().collect(),
            Shape::OneOf(steps) => steps.iter().flat_map(Step::kinds).collect(),
        }
    }

    /// A quick test, which a few kinds pass that the step cannot match.
    pub fn admits(&self, kind: u16) -> bool {
        self.kind_bits & kind_bit(kind) != 0
    }

    fn attach(&mut self, capture: &str, test: &Test) {
        if self.capture.as_ref().is_some_and(|(name, _)| *name == capture) {
            self.tests.push(test.clone());
        }
        if let Shape::Node { children: steps, .. } | Shape::OneOf(steps) = &mut self.shape {
            steps.iter_mut().for_each(|step| step.attach(capture, test));
        }
    }
}

fn kind_bit(kind: u16) -> u64 {
    1 << (kind % 64)
}

struct Reader<'a, C> {
    language: &'a mut Lexicon,
    capture: fn(&str) -> Option<C>,
    rest: &'static str,
    tests: Vec<(&'static str, Test)>,
    properties: Vec<(&'static str, &'static str)>,
    label: &'static str,
}

impl<C: Copy> Reader<'_, C> {
    fn step(&mut self, is_root: bool) -> Result<Step<C>, String> {
        let mut step = if self.eat('[') {
            let mut steps = Vec::new();
            while !self.eat(']') {
                steps.push(self.step(false)?);
            }
            Step::new(Shape::OneOf(steps))
        } else if self.eat('(') {
            match self.peek() {
                Some('(' | '[' | '"') => self.group(is_root)?,
                _ => self.node()?,
            }
        } else if self.peek() == Some('"') {
            let token = self.word()?;
            let kind = Some(self.language.kind(token, false)?);
            Step::new(Shape::Node { kind, children: Vec::new(), absent_fields: Vec::new() })
        } else if self.eat('_') {
            Step::new(Shape::Anything)
        } else {
            return Err("expected a pattern".into());
        };
        if self.eat('*') {
            (step.optional, step.repeated) = (true, true);
        }
        step.optional |= self.eat('?');
        step.repeated |= self.eat('+');
        if self.eat('@') {
            let name = self.word()?;
            if is_root {
                self.label = name;
            } else {
                let capture =
                    (self.capture)(name).ok_or_else(|| format!("unknown capture @{name}"))?;
                step.capture = Some((name, capture));
            }
        }
        Ok(step)
    }

    /// A pattern with its predicates.
    fn group(&mut self, is_root: bool) -> Result<Step<C>, String> {
        let step = self.step(is_root)?;
        while !self.eat(')') {
            self.predicate()?;
        }
        Ok(step)
    }

    fn node(&mut self) -> Result<Step<C>, String> {
        let name = self.word()?;
        let kind = if name == "_" { None } else { Some(self.language.kind(name, true)?) };
        let (mut children, mut absent_fields) = (Vec::<Step<C>>::new(), Vec::new());
        let mut anchored = false;
        while !self.eat(')') {
            if self.eat('.') {
                anchored = true;
            } else if self.eat('!') {
                absent_fields.push(self.field()?);
            } else {
                let has_field = self.peek().is_some_and(|next| next.is_ascii_lowercase());
                let field = has_field.then(|| self.field()).transpose()?;
                self.eat(':');
                children.push(Step {
                    field,
                    anchored: std::mem::take(&mut anchored),
                    ..self.step(false)?
                });
            }
        }
        if let Some(last) = children.last_mut() {
            last.last = anchored;
        }
        Ok(Step::new(Shape::Node { kind, children, absent_fields }))
    }

    fn predicate(&mut self) -> Result<(), String> {
        if !(self.eat('(') && self.eat('#')) {
            return Err("expected a predicate".into());
        }
        let name = self.word()?;
        let _ = self.eat('?') || self.eat('!');
        self.eat('@');
        let subject = self.word()?;
        let mut arguments = Vec::new();
        while !self.eat(')') {
            arguments.push(self.word()?);
        }
        let negated = name.starts_with("not-");
        let relation = match name.strip_prefix("not-").unwrap_or(name) {
            "inside" => {
                let kinds = |path: &'static str| {
                    path.split('/').map(|kind| self.language.kind(kind, true)).collect()
                };
                let paths = arguments.into_iter().map(kinds).collect::<Result<_, _>>()?;
                self.tests.push((subject, Test { check: Check::Inside(paths), negated }));
                return Ok(());
            }
            "set" => {
                self.properties.push((subject, arguments.pop().unwrap_or("")));
                return Ok(());
            }
            "eq" | "any-of" => Relation::Equals,
            "any-case-of" => Relation::EqualsInAnyCase,
            "starts-with" => Relation::StartsWith,
            "ends-with" => Relation::EndsWith,
            "contains" => Relation::Contains,
            "last-name" => Relation::LastName,
            "capitalised" => Relation::Capitalised,
            _ => return Err(format!("unknown predicate #{name}")),
        };
        self.tests.push((subject, Test { check: Check::Text(relation, arguments), negated }));
        Ok(())
    }

    fn field(&mut self) -> Result<u16, String> {
        let name = self.word()?;
        self.language.field(name)
    }

    /// A bare word, or a string without escapes.
    fn word(&mut self) -> Result<&'static str, String> {
        let (word, rest) = if self.eat('"') {
            self.rest.split_once('"').ok_or("unclosed string")?
        } else {
            let is_in_word =
                |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
            let end = self.rest.bytes().position(|byte| !is_in_word(byte));
            self.rest.split_at(end.filter(|&end| end > 0).ok_or("expected a name")?)
        };
        self.rest = rest;
        Ok(word)
    }

    #[inline]
    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        if found {
            self.rest = &self.rest[1..];
        }
        found
    }

    /// The first byte of the next token.
    #[inline]
    fn peek(&mut self) -> Option<char> {
        if self.rest.bytes().next().is_some_and(|byte| byte <= b' ' || byte == b';') {
            self.skip_blanks();
        }
        self.rest.bytes().next().map(char::from)
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with(';') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest).trim_ascii_start();
        }
    }
}
