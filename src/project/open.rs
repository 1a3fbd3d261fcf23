//! The questions that open the whole graph: Cypher, the exports and the page.

use std::io::Write;
use std::path::Path;

use super::{Project, Range};
use crate::base::error::Result;
use crate::query::answers::{CypherOptions, Diff, ExportFormat, Table};
use crate::query::diff::{self, Patch};
use crate::query::{self, Answer, cypher};

impl Project {
    /// Runs a read-only openCypher query. The graph is loaded once for each revision in a row.
    ///
    /// ```no_run
    /// let mut options = revgraph::answers::CypherOptions::default();
    /// options.parameters.insert("name".into(), "total".into());
    /// let query = "MATCH (caller)-[:CALLS*1..3]->({name: $name}) RETURN DISTINCT caller.id";
    /// let answer = revgraph::Project::open(".")?.cypher(query, &options, Some("main"))?;
    /// println!("{:?}", answer.body.rows);
    /// # Ok::<(), revgraph::Error>(())
    /// ```
    pub fn cypher(
        &self,
        query: &str,
        options: &CypherOptions,
        rev: Option<&str>,
    ) -> Result<Answer<Table>> {
        self.run(|| {
            // A mistake in the query should not wait for an index.
            let program = cypher::compile(query, &options.parameters)?;
            let graph = self.graph(rev)?;
            cypher::cypher(&graph, &*self.whole.of(&graph)?, &program, options)
        })
    }

    /// Writes every symbol and then every edge as JSON lines, in an order that depends only on the
    /// tree. Returns what the graph is known to lack.
    pub fn export(&self, rev: Option<&str>, out: &mut (impl Write + Send)) -> Result<Answer<()>> {
        self.export_as(ExportFormat::Jsonl, rev, out)
    }

    /// Like [`Self::export`], in a format of the caller's choice.
    pub fn export_as(
        &self,
        format: ExportFormat,
        rev: Option<&str>,
        out: &mut (impl Write + Send),
    ) -> Result<Answer<()>> {
        self.ask(rev, |graph| query::export(graph, format, out))
    }

    /// Writes the graph into `folder` as CSV files, with scripts that load them into Ladybug and Neo4j.
    pub fn export_csv(&self, rev: Option<&str>, folder: impl AsRef<Path>) -> Result<Answer<()>> {
        let folder = folder.as_ref();
        self.ask(rev, |graph| query::export_csv(graph, folder))
    }

    /// With the changed lines of each of its changes.
    pub(crate) fn diff_with_patches(
        &self,
        range: Range,
        paths: &[String],
    ) -> Result<(Answer<Diff>, Vec<Patch>)> {
        self.compare(range, |old, new| {
            let answer = diff::diff(old, new, paths)?;
            let patches = diff::patches(old, new, &answer.body)?;
            Ok((answer, patches))
        })
    }
}
