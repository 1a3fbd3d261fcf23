//! The commands and their flags.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::facts::SymbolKind;

pub const SYMBOL_HELP: &str =
    "A name, Type.method, path#Type.method, path#Type.method@LINE, path:LINE, a path, or an id";

/// A code graph that lives in git: callers, impact and diffs for any commit, with no checkout.
#[derive(Parser)]
#[command(name = "revgraph", version, max_term_width = 100)]
#[command(
    after_help = "Examples:\n  revgraph diff main...HEAD\n  revgraph callers Cart.total --rev v1.2.0\n\nExit status: 0 answered, 1 a gate tripped, 2 an error."
)]
pub struct Arguments {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true, help_heading = "Global options")]
    pub folder: Option<PathBuf>,
    /// Print one JSON object instead of text
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,
    /// Do not cut long lists in the text
    #[arg(long, global = true, help_heading = "Global options")]
    pub all: bool,
    #[command(subcommand)]
    pub command: Job,
}

#[derive(Subcommand)]
pub enum Job {
    #[command(flatten)]
    Ask(Command),
    #[command(flatten)]
    Live(super::live::Command),
    #[command(flatten)]
    Manual(super::manual::Command),
}

#[derive(Subcommand)]
pub enum Command {
    /// Build snapshots ahead of time; any other command builds what it lacks
    #[command(after_help = "Examples:\n  revgraph index\n  revgraph index v1.0.0..main")]
    Index {
        /// Revisions, or ranges whose every commit is indexed [default: HEAD]
        #[arg(value_name = "REV|RANGE")]
        revisions: Vec<String>,
    },
    /// Say what the graph holds and what it leaves out
    #[command(after_help = "Example:\n  revgraph status")]
    Status {
        #[command(flatten)]
        at: At,
    },
    /// List the indexed files
    #[command(after_help = "Example:\n  revgraph files src/api")]
    Files {
        /// A folder or a file
        path: Option<String>,
        #[command(flatten)]
        at: At,
    },
    /// Find symbols by name, a part of a name, or the words of their text
    #[command(
        after_help = "Examples:\n  revgraph search parseHead\n  revgraph search header parse --kind function,method"
    )]
    Search {
        /// What to look for
        #[arg(required = true)]
        query: Vec<String>,
        /// Only symbols of these kinds
        #[arg(long, value_delimiter = ',')]
        kind: Vec<SymbolKind>,
        /// The most matches to give
        #[arg(long, value_name = "N", default_value_t = 25)]
        limit: usize,
        #[command(flatten)]
        at: At,
    },
    /// Print a symbol's documentation, source and members
    #[command(after_help = "Example:\n  revgraph show Cart.total --rev main")]
    Show {
        #[arg(help = SYMBOL_HELP)]
        symbol: String,
        #[command(flatten)]
        at: At,
    },
    /// List what calls or uses a symbol
    #[command(after_help = "Example:\n  revgraph callers Cart.total --rev v1.2.0")]
    Callers {
        #[arg(help = SYMBOL_HELP)]
        symbol: String,
        /// How many steps to follow
        #[arg(long, value_name = "N", default_value = "1")]
        depth: NonZeroUsize,
        #[command(flatten)]
        at: At,
    },
    /// List what a symbol calls
    #[command(after_help = "Example:\n  revgraph callees src/cart.ts#checkout --depth 2")]
    Callees {
        #[arg(help = SYMBOL_HELP)]
        symbol: String,
        /// How many steps to follow
        #[arg(long, value_name = "N", default_value = "1")]
        depth: NonZeroUsize,
        #[command(flatten)]
        at: At,
    },
    /// List everything that a change to a symbol can reach
    #[command(after_help = "Example:\n  revgraph impact src/cart.ts:42")]
    Impact {
        #[arg(help = SYMBOL_HELP)]
        symbol: String,
        /// How many steps to follow [default: all]
        #[arg(long, value_name = "N")]
        depth: Option<NonZeroUsize>,
        #[command(flatten)]
        at: At,
    },
    /// Find a shortest chain of calls from one symbol to another
    #[command(after_help = "Example:\n  revgraph path main Store.save")]
    Path {
        #[arg(help = SYMBOL_HELP)]
        from: String,
        /// The symbol to reach
        to: String,
        #[command(flatten)]
        at: At,
    },
    #[command(flatten)]
    Understand(super::understand::Command),
    #[command(flatten)]
    Review(super::review::Command),
    #[command(flatten)]
    Affected(super::commands::affected::Command),
    #[command(flatten)]
    Open(super::open::Command),
    #[command(flatten)]
    Upkeep(super::upkeep::Command),
}

#[derive(Args)]
pub struct At {
    /// Any git revision [default: the working tree, or HEAD in a bare repository]
    #[arg(long)]
    rev: Option<String>,
}

impl At {
    pub fn rev(&self) -> Option<&str> {
        self.rev.as_deref()
    }
}
