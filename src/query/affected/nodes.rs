//! The things that a test can reach, and the edges that arrive at them.

use super::network::Why;

/// The place of a file among those of its revision.
pub type ModuleId = u32;

/// A second number is the index of a symbol, a statement or a case in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// It may run. A file's own symbol stands for loading the file.
    Symbol(ModuleId, u32),
    /// A site leads to it, so what is called there may also be a namesake.
    Linked(ModuleId, u32),
    /// Code out of sight has an instance of the class, and may call any of its methods.
    Open(ModuleId, u32),
    /// Its documentation is read.
    Doc(ModuleId, u32),
    Statement(ModuleId, u32),
    Case(ModuleId, u32),
    Aspect(ModuleId, Aspect),
    /// A name is used. The number is that of the name in its ecosystem.
    Name(u32, Breadth),
    /// A site leads to some symbol of that name.
    Namesake(u32),
    Stage(Stage),
}

impl Node {
    pub fn module(self) -> Option<ModuleId> {
        match self {
            Self::Symbol(module, _)
            | Self::Linked(module, _)
            | Self::Open(module, _)
            | Self::Doc(module, _)
            | Self::Statement(module, _)
            | Self::Case(module, _)
            | Self::Aspect(module, _) => Some(module),
            Self::Name(..) | Self::Namesake(_) | Self::Stage(_) => None,
        }
    }

    /// Whether a runner can be asked for it.
    pub fn is_test(self) -> bool {
        matches!(self, Self::Case(..) | Self::Aspect(_, Aspect::Suite))
    }
}

/// The nodes that a file has besides its symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    /// Anything that it declares.
    Whole,
    /// The module as an object, of which code may ask for members by strings.
    Value,
    /// What runs only when it is started as a program.
    Script,
    /// The examples in its documentation.
    Examples,
    /// What all its tests depend on.
    Setup,
    /// All its tests together.
    Suite,
    /// It is built into what runs, whether or not anything calls it.
    Unit,
}

/// What a test has Django do. A number is that of a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Start(u32),
    /// Its migrations are applied.
    Database(u32),
    Request,
    /// A request may go to a view of a dependency, such as the admin.
    ForeignView,
    /// A request may go anywhere.
    AnyRoute,
    /// An address is made or looked up, as it is for each request.
    Reverse,
    Render,
    /// A template is rendered whose text is not known.
    AnyTemplate,
}

/// What the use of a name can mean, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Breadth {
    /// A member of any object.
    Member,
    /// Also what a module declares, if that is in use as an object.
    Text,
    /// Also what any loaded module declares.
    Any,
    /// Also a type or a function of a file that is not seen to be loaded.
    Word,
}

/// How an edge lets its target run when its source runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// The target only comes with the source, for someone else to run.
    Never,
    Runs,
    /// Runs the target, and calls its result.
    Applies,
    /// Takes the value of a variable.
    Reads,
    /// Hands a function to a call.
    Passes,
    /// Stores or returns a function.
    Holds,
}

/// An edge, as its target sees it.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub from: Node,
    /// Only a test that also reaches this takes the edge.
    pub gate: Option<Node>,
    pub why: Why,
    /// The line of the site, or zero.
    pub line: u32,
    pub timing: Timing,
    /// The site runs when the file of `from` is loaded.
    pub is_eager: bool,
}

impl Arrival {
    pub fn new(from: Node, why: Why) -> Self {
        Self { from, gate: None, why, line: 0, timing: Timing::Never, is_eager: false }
    }

    /// Between two nodes that stand for one thing.
    pub fn same(from: Node) -> Self {
        Self::new(from, Why::Same).timed(Timing::Runs)
    }

    pub fn at(self, line: u32) -> Self {
        Self { line, ..self }
    }

    pub fn gated(self, gate: Node) -> Self {
        Self { gate: Some(gate), ..self }
    }

    pub fn timed(self, timing: Timing) -> Self {
        Self { timing, ..self }
    }

    pub fn eager(self, is_eager: bool) -> Self {
        Self { is_eager, ..self }
    }
}
