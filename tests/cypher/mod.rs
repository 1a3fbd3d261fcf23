//! `cypher`, against the standard, brute force and another database.

mod brute_force;
pub mod ladybug;
mod language;

use revgraph::Project;
use revgraph::answers::{CypherOptions, Table};

pub fn ask(project: &Project, query: &str) -> Table {
    let answer = project.cypher(query, &CypherOptions::default(), Some("HEAD"));
    answer.unwrap_or_else(|error| panic!("{query}: {error}")).body
}
