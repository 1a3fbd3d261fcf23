//! A map as text and as a Mermaid flowchart.

use std::fmt::Write;

use super::diff::mermaid::label;
use super::lines::{FAINT, Lines, PLACE, PLAIN, STRONG};
use super::{Render, count, place};
use crate::query::Answer;
use crate::query::answers::{Cluster, ClusterDependency, Map};

/// The dependencies of one cluster that are drawn, and named in text without `--all`.
const MAIN_DEPENDENCIES: usize = 3;

impl Render for Map {
    fn render(&self, revision: &str, out: &mut Lines) {
        let files = self.clusters.iter().map(|cluster| cluster.files.len()).sum();
        let (clusters, files) = (count(self.clusters.len(), "cluster"), count(files, "file"));
        out.line(
            STRONG,
            &format!("{files} in {clusters} at {revision}, users before what they use"),
        );
        if self.other_files > 0 {
            let others = count(self.other_files, "file");
            out.line(
                FAINT,
                &format!("Not shown: {others} of tests, examples, generated or vendored code"),
            );
        }
        let most = if out.max_rows() == usize::MAX { usize::MAX } else { MAIN_DEPENDENCIES };
        self.clusters.iter().for_each(|cluster| self.cluster(cluster, most, out));
        if !self.cycles.is_empty() {
            out.heading(&format!(
                "{}, each closed by the uses that run upwards",
                count(self.cycles.len(), "cycle")
            ));
            let rows = self.cycles.iter().map(|cycle| {
                let ClusterDependency { uses, path, line, .. } = &cycle.closed_by;
                let ring: Vec<_> = cycle.clusters.iter().map(|name| self.mention(name)).collect();
                vec![
                    (PLAIN, format!("{} → {}", ring.join(" → "), self.number(&cycle.closed_by.to))),
                    (FAINT, count(*uses, "use")),
                    (PLACE, place(path, *line)),
                ]
            });
            out.table_of(most.saturating_mul(2), rows);
        }
    }
}

impl Map {
    fn cluster(&self, cluster: &Cluster, most: usize, out: &mut Lines) {
        let (files, lines) = (count(cluster.files.len(), "file"), count(cluster.lines, "line"));
        out.heading(&format!(
            "{}. {} ({files}, {lines})",
            self.number(&cluster.name),
            cluster.name
        ));
        let entries = cluster
            .entry_points
            .iter()
            .map(|entry| format!("{} ({})", entry.symbol.qualified_name, entry.kind));
        let keys = cluster.key_symbols.iter().map(|symbol| symbol.qualified_name.clone());
        let mut used: Vec<_> = self
            .used_by(cluster)
            .map(|used| format!("{} ×{}", self.mention(&used.to), used.uses))
            .collect();
        if used.len() > most {
            let more = format!("and {} more", used.len() - most);
            used.splice(most.., [more]);
        }
        let rows = [
            ("in", PLACE, cluster.paths.clone()),
            ("entry", PLAIN, entries.collect()),
            ("key", PLAIN, keys.collect()),
            ("uses", PLAIN, used),
        ];
        let rows = rows.into_iter().filter(|(.., cells)| !cells.is_empty());
        out.table_of(
            usize::MAX,
            rows.map(|(title, style, cells)| {
                vec![(FAINT, title.to_owned()), (style, cells.join(", "))]
            }),
        );
    }

    fn used_by(&self, cluster: &Cluster) -> impl Iterator<Item = &ClusterDependency> {
        self.dependencies.iter().filter(|dependency| dependency.from == cluster.name)
    }

    fn number(&self, name: &str) -> usize {
        1 + self.clusters.iter().take_while(|cluster| cluster.name != name).count()
    }

    /// Its number and the first part of its name.
    fn mention(&self, name: &str) -> String {
        format!("{} {}", self.number(name), name.split(", ").next().unwrap_or(name))
    }
}

/// Draws the main dependencies of each cluster, dotted where one closes a cycle.
pub fn mermaid(answer: &Answer<Map>) -> String {
    let map = &answer.body;
    let mut text = format!("flowchart TD\n  %% {}\n", answer.subject.abbreviated());
    for (cluster, number) in map.clusters.iter().zip(1..) {
        let parts: Vec<_> = cluster.name.split(", ").map(label).collect();
        let files = count(cluster.files.len(), "file");
        let _ = writeln!(text, "  c{number}[\"{}<br/>{files}\"]", parts.join(", "));
    }
    let drawn =
        map.clusters.iter().flat_map(|cluster| map.used_by(cluster).take(MAIN_DEPENDENCIES));
    let mut left = map.dependencies.len();
    for ClusterDependency { from, to, uses, .. } in drawn {
        let closes = map
            .cycles
            .iter()
            .any(|cycle| cycle.closed_by.from == *from && cycle.closed_by.to == *to);
        let arrow = if closes { "-.->" } else { "-->" };
        let _ = writeln!(text, "  c{} {arrow}|{uses}| c{}", map.number(from), map.number(to));
        left -= 1;
    }
    if left > 0 {
        let _ = writeln!(text, "  %% {left} lighter dependencies are not drawn");
    }
    text
}
