//! One module for each command. It holds the command's `Arguments`, whose doc comments are its
//! help, and its `run`.

mod affected;
mod cache;
mod callees;
mod callers;
mod check;
mod completions;
mod cypher;
mod diff;
mod explain;
mod explore;
mod export;
mod files;
mod flows;
mod gc;
mod history;
mod hooks;
mod impact;
mod index;
mod install;
mod man;
mod map;
mod mcp;
mod merge_check;
mod path;
mod record;
mod search;
mod show;
mod status;
mod ui;
mod uninstall;
mod verify;
mod watch;

use std::process::ExitCode;

use clap::Subcommand;

use super::context::Context;
use crate::base::error::Result;

/// In the order of `--help`.
#[derive(Subcommand)]
pub enum Command {
    Index(index::Arguments),
    Status(status::Arguments),
    Files(files::Arguments),
    Search(search::Arguments),
    Show(show::Arguments),
    Callers(callers::Arguments),
    Callees(callees::Arguments),
    Impact(impact::Arguments),
    Path(path::Arguments),
    Explain(explain::Arguments),
    Explore(explore::Arguments),
    Flows(flows::Arguments),
    Map(map::Arguments),
    Diff(diff::Arguments),
    Check(check::Arguments),
    MergeCheck(merge_check::Arguments),
    History(history::Arguments),
    #[command(subcommand)]
    Hooks(hooks::Command),
    Affected(affected::Arguments),
    Record(record::Arguments),
    Cypher(cypher::Arguments),
    Export(export::Arguments),
    Verify(verify::Arguments),
    Gc(gc::Arguments),
    #[command(subcommand)]
    Cache(cache::Command),
    Watch(watch::Arguments),
    Mcp(mcp::Arguments),
    Ui(ui::Arguments),
    Install(install::Arguments),
    Uninstall(uninstall::Arguments),
    Completions(completions::Arguments),
    Man(man::Arguments),
}

pub fn run(context: &Context, command: &Command) -> Result<ExitCode> {
    match command {
        Command::Index(arguments) => index::run(context, arguments),
        Command::Status(arguments) => status::run(context, arguments),
        Command::Files(arguments) => files::run(context, arguments),
        Command::Search(arguments) => search::run(context, arguments),
        Command::Show(arguments) => show::run(context, arguments),
        Command::Callers(arguments) => callers::run(context, arguments),
        Command::Callees(arguments) => callees::run(context, arguments),
        Command::Impact(arguments) => impact::run(context, arguments),
        Command::Path(arguments) => path::run(context, arguments),
        Command::Explain(arguments) => explain::run(context, arguments),
        Command::Explore(arguments) => explore::run(context, arguments),
        Command::Flows(arguments) => flows::run(context, arguments),
        Command::Map(arguments) => map::run(context, arguments),
        Command::Diff(arguments) => diff::run(context, arguments),
        Command::Check(arguments) => check::run(context, arguments),
        Command::MergeCheck(arguments) => merge_check::run(context, arguments),
        Command::History(arguments) => history::run(context, arguments),
        Command::Hooks(command) => hooks::run(context, command),
        Command::Affected(arguments) => affected::run(context, arguments),
        Command::Record(arguments) => record::run(context, arguments),
        Command::Cypher(arguments) => cypher::run(context, arguments),
        Command::Export(arguments) => export::run(context, arguments),
        Command::Verify(arguments) => verify::run(context, arguments),
        Command::Gc(arguments) => gc::run(context, arguments),
        Command::Cache(command) => cache::run(context, command),
        Command::Watch(arguments) => watch::run(context, arguments),
        Command::Mcp(arguments) => mcp::run(context, arguments),
        Command::Ui(arguments) => ui::run(context, arguments),
        Command::Install(arguments) => install::run(context, arguments),
        Command::Uninstall(arguments) => uninstall::run(context, arguments),
        Command::Completions(arguments) => completions::run(context, arguments),
        Command::Man(arguments) => man::run(context, arguments),
    }
}
