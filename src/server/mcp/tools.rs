//! The tools. Each is a query command under the same name, and asks what that command asks.
//!
//! A model reads every word of the list in every conversation, so the descriptions are terse.

use rmcp::model::{JsonObject, ToolAnnotations};

use super::arguments::{self, Arguments, Parameter, Shape};
use super::call::{CHARACTERS_PER_TOKEN, Call};
use super::revisions::Pin;
use super::text;
use crate::base::error::Result;
use crate::project::Range;
use crate::query::answers::AffectedOptions;
use crate::render::plain;

const EXPLORE_BUDGET: usize = 4000;

pub struct Tool {
    pub name: &'static str,
    about: &'static str,
    /// When to choose it, for the server's instructions.
    pub purpose: &'static str,
    parameters: &'static [Parameter],
    pub run: fn(&Call) -> Result<String>,
}

const fn parameter(name: &'static str, shape: Shape, about: &'static str) -> Parameter {
    Parameter { name, shape, about }
}

const COUNT: Shape = Shape::Number { least: 1, most: 1000 };
const SYMBOL: Parameter =
    parameter("symbol", Shape::RequiredText, "name, Type.method, path#name, path:LINE or path");
const REV: Parameter = parameter("rev", Shape::Text, "Git revision; default: working tree");
const DEPTH: Parameter = parameter("depth", COUNT, "Steps to follow; default 1");
const LIMIT: Parameter = parameter("limit", COUNT, "Most results; default 20");
const RANGE: Parameter = parameter(
    "range",
    Shape::Text,
    "As git diff: A (against the working tree), A..B, A...B or A^!; default: uncommitted changes",
);
const STAGED: Parameter = parameter("staged", Shape::Flag, "Only staged changes");
const COMMON: [Parameter; 2] = [
    parameter("repo", Shape::Text, "Another worktree or served repo"),
    parameter("budget", Shape::Number { least: 200, most: 25_000 }, "Max tokens to answer with"),
];

pub static TOOLS: &[Tool] = &[
    Tool {
        name: "explore",
        about: "Answer a question about how the code works in one call: the flow, then the line-numbered \
                source that matters, then who depends on it. No need to open the files that it shows.",
        purpose: "first, for how something works or where to make a change",
        parameters: &[
            parameter(
                "query",
                Shape::RequiredText,
                "A question in plain words; names and paths are taken literally",
            ),
            REV,
        ],
        run: |call| {
            let budget = call.arguments.number("budget").unwrap_or(EXPLORE_BUDGET);
            let answer = call.snapshot()?.explore(call.arguments.required("query"), budget)?;
            Ok(text::answer(&answer, budget * CHARACTERS_PER_TOKEN))
        },
    },
    Tool {
        name: "search",
        about: "Find symbols by name, part of a name or its words. Gives locations and signatures.",
        purpose: "to find a definition",
        parameters: &[
            parameter("query", Shape::RequiredText, "A name or its words"),
            parameter("kind", Shape::Texts, "Only these, e.g. function, method, class"),
            LIMIT,
            REV,
        ],
        run: |call| {
            let query = call.arguments.required("query");
            call.reply(call.snapshot()?.search(query, &call.kinds()?, call.limit()))
        },
    },
    Tool {
        name: "show",
        about: "A symbol's line-numbered source and docs. A long class or file gives its members.",
        purpose: "to read one without opening its file",
        parameters: &[SYMBOL, REV],
        run: |call| call.reply(call.snapshot()?.show(call.symbol())),
    },
    Tool {
        name: "callers",
        about: "What calls or uses a symbol, resolved through imports and types, with each site.",
        purpose: "before changing a signature",
        parameters: &[SYMBOL, DEPTH, REV],
        run: |call| call.reply(call.snapshot()?.callers(call.symbol(), call.depth().unwrap_or(1))),
    },
    Tool {
        name: "callees",
        about: "What a symbol calls, and where each callee is defined.",
        purpose: "to see what a function relies on",
        parameters: &[SYMBOL, DEPTH, REV],
        run: |call| call.reply(call.snapshot()?.callees(call.symbol(), call.depth().unwrap_or(1))),
    },
    Tool {
        name: "impact",
        about: "Everything that a change to a symbol can reach, nearest first.",
        purpose: "before changing behaviour",
        parameters: &[SYMBOL, parameter("depth", COUNT, "Steps to follow; default all"), REV],
        run: |call| call.reply(call.snapshot()?.impact(call.symbol(), call.depth())),
    },
    Tool {
        name: "path",
        about: "A shortest chain of calls from one symbol to another.",
        purpose: "to learn how one function reaches another",
        parameters: &[
            parameter("from", Shape::RequiredText, "The calling symbol"),
            parameter("to", Shape::RequiredText, "The symbol to reach"),
            REV,
        ],
        run: |call| {
            let [from, to] = ["from", "to"].map(|name| call.arguments.required(name));
            call.reply(call.snapshot()?.path(from, to))
        },
    },
    Tool {
        name: "diff",
        about: "The symbols that a change touches, the references it breaks, and what it impacts.",
        purpose: "after editing, or to review a branch",
        parameters: &[RANGE, STAGED, parameter("paths", Shape::Texts, "Narrow the range")],
        run: |call| call.reply(call.comparison()?.diff_at(&call.paths()?)),
    },
    Tool {
        name: "affected",
        about: "The tests that a change can break, why, and the commands to run them. Runs nothing.",
        purpose: "to choose tests",
        parameters: &[
            RANGE,
            STAGED,
            parameter("paths", Shape::Texts, "Narrow the range; without one, assume these changed"),
        ],
        run: affected,
    },
    Tool {
        name: "history",
        about: "The commits that changed a symbol, newest first, through renames and moves.",
        purpose: "to learn when and why code changed",
        parameters: &[SYMBOL, LIMIT, REV],
        run: |call| call.reply(call.snapshot()?.history(call.symbol(), call.limit())),
    },
    Tool {
        name: "cypher",
        about: "A read-only openCypher query. Labels: Symbol and one of File Module Class Struct Interface \
                Enum Type Function Method Field Constant Variable Macro Route Test. Node properties: id name \
                qualified_name kind path line end_line language parent is_test is_exported. Relationships, \
                one per site: CALLS REFERENCES IMPORTS EXTENDS IMPLEMENTS OVERRIDES HANDLES REQUESTS, with path line \
                name confidence.",
        purpose: "to count, rank or match over the whole graph",
        parameters: &[
            parameter(
                "query",
                Shape::RequiredText,
                "e.g. MATCH (a)-[:CALLS*1..3]->({name: 'save'}) RETURN DISTINCT a",
            ),
            REV,
        ],
        run: |call| {
            call.reply(
                call.snapshot()?.cypher(call.arguments.required("query"), &Default::default()),
            )
        },
    },
    Tool {
        name: "status",
        about: "What the graph holds, and which files it leaves out and why.",
        purpose: "when something seems to be missing",
        parameters: &[REV],
        run: |call| call.reply(call.snapshot()?.status()),
    },
];

pub(crate) fn names() -> Vec<&'static str> {
    TOOLS.iter().map(|tool| tool.name).collect()
}

fn affected(call: &Call) -> Result<String> {
    let paths = call.paths()?;
    let has_range = call.arguments.text("range").is_some() || call.arguments.flag("staged");
    let options = AffectedOptions {
        assume_changed: !paths.is_empty() && !has_range,
        paths: (!paths.is_empty()).then_some(paths),
        ..AffectedOptions::default()
    };
    let comparison = match call.pin.filter(|_| options.assume_changed) {
        Some(Pin { id, .. }) => {
            call.project.compare_without_copies(Range::Revisions(&format!("{id}..{id}")))
        }
        None => call.comparison(),
    };
    let answer = comparison?.affected(&options)?;
    let commands = answer.body.commands(None, &[]);
    let run: String =
        commands.iter().map(|command| format!("Run: {}\n", plain(&command.to_string()))).collect();
    // Half a command would run too few tests, so they are given whole or not at all.
    let run = if run.len() <= call.room() / 2 { &run } else { text::NO_ROOM_FOR_COMMANDS };
    Ok(text::answer(&answer, call.room() - run.len()) + run)
}

impl Tool {
    pub fn describe(&self) -> rmcp::model::Tool {
        rmcp::model::Tool::new(self.name, self.about, arguments::schema(&self.all_parameters()))
            .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
    }

    pub fn check(&self, given: JsonObject) -> Result<Arguments> {
        Arguments::check(self.name, &self.all_parameters(), given)
    }

    fn all_parameters(&self) -> Vec<Parameter> {
        [self.parameters, &COMMON].concat()
    }
}
