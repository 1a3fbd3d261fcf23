//! What attributes, macros and documentation say of a file's tests and of its place in a build.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Condition;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Items {
    /// Under which the whole file is compiled.
    pub condition: Condition,
    /// Those that may be tests or lead to some.
    pub all: Vec<Item>,
    pub macros: Vec<Macro>,
    pub examples: Option<Examples>,
    /// The files that are included in its documentation, as they are written.
    pub pages: Vec<String>,
    /// The names that its imports change, each with the new one.
    pub renames: Vec<(String, String)>,
    /// What may be paths, if it looks like the code of a build.
    pub paths: Vec<NamedPath>,
    /// The last parts of the strings that stand beside code which starts a process.
    pub programs: Vec<String>,
    /// Those outside inline modules, in the order of the source.
    pub blocks: Vec<Block>,
    /// A hash of the top-level code that is no symbol, import, module or block.
    #[serde(with = "postcard::fixint::le")]
    pub rest_hash: u64,
}

impl Items {
    /// Whether a search for tests has to see them.
    pub fn bear_on_tests(&self) -> bool {
        !(self.all.is_empty() && self.macros.is_empty() && self.pages.is_empty())
            || self.examples.is_some()
            || self.paths.iter().any(|path| path.is_watched)
    }

    /// The one around a line and a column.
    pub fn block_at(&self, place: (u32, u32)) -> Option<&Block> {
        let index = self.blocks.partition_point(|block| block.extent.end <= place);
        self.blocks.get(index).filter(|block| block.extent.contains(&place))
    }

    /// Its declarations of modules that have files of their own, with the files that are written.
    pub fn modules(&self) -> impl Iterator<Item = (&Item, &[String])> {
        self.all.iter().filter_map(|item| match &item.kind {
            ItemKind::Module(files) => Some((item, files.as_slice())),
            _ => None,
        })
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub kind: ItemKind,
    pub name: String,
    /// The inline modules around it, joined with `/`.
    pub inline: String,
    /// Its own, and that of all around it in the file.
    pub condition: Condition,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum ItemKind {
    /// One with a file of its own, and the paths that attributes give it.
    Module(Vec<String>),
    /// A function with the plain attribute of a test, and none that may skip it.
    Test,
    /// One with an attribute that is named like that of a test.
    LikelyTest,
    /// One with an attribute that may do anything.
    Attributed,
    /// The call of a macro whose arguments are tests.
    CallWithTests,
    /// That of one which may make tests of the functions that it is given.
    CallWithFunctions,
    /// That of one which may declare tests.
    Call,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Macro {
    /// One whose rules hold a test, or call these other macros.
    Rules { name: String, has_test: bool, calls: Vec<String> },
    /// One that the compiler runs. A derive has another name than its function.
    Procedural { name: String, function: String, is_attribute: bool },
}

/// The code in a file's documentation that runs as tests.
#[derive(Debug, Serialize, Deserialize)]
pub struct Examples {
    #[serde(with = "postcard::fixint::le")]
    pub hash: u64,
    /// The names that it uses, with spaces between them.
    pub names: String,
    /// No condition or macro can hide all of it.
    pub is_certain: bool,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NamedPath {
    /// With a `*` for each part that is not known. A leading slash stands for some folder.
    pub text: String,
    /// The build tool is told to run the code again when it changes.
    pub is_watched: bool,
}

/// A block that gives a type members or a trait. It is no symbol, so its head is top-level code.
#[derive(Debug, Serialize, Deserialize)]
pub struct Block {
    /// In lines and columns.
    pub extent: Range<(u32, u32)>,
    /// The name of the type.
    pub owner: String,
    pub has_trait: bool,
    /// A macro may add members to it.
    pub has_calls: bool,
    /// Of all but its functions.
    #[serde(with = "postcard::fixint::le")]
    pub hash: u64,
}
