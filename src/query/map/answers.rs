//! What `map` answers.

use serde::Serialize;

use crate::query::Symbol;
use crate::query::flows::answers::EntryPoint;

/// The parts of a program and how they rest on one another.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Map {
    /// Those that use others come before those that are used.
    pub clusters: Vec<Cluster>,
    /// For each cluster in turn, the heaviest first.
    pub dependencies: Vec<ClusterDependency>,
    /// One for each dependency that runs against the order of the clusters and closes a cycle.
    pub cycles: Vec<ClusterCycle>,
    /// The files in no cluster: tests, examples, generated and vendored code.
    pub other_files: usize,
}

/// Files that use one another more than they use the rest.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cluster {
    /// Made of the names of `paths`. No other cluster has it.
    pub name: String,
    /// The few folders and files that hold most of it.
    pub paths: Vec<String>,
    /// All of its files, sorted.
    pub files: Vec<String>,
    /// The lines in them.
    pub lines: usize,
    /// The most important first.
    pub entry_points: Vec<EntryPoint>,
    /// The types and functions that most other files use.
    pub key_symbols: Vec<Symbol>,
}

/// The uses of one cluster in another.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClusterDependency {
    /// The name of the cluster that uses.
    pub from: String,
    /// The name of the cluster that is used.
    pub to: String,
    /// The number of sites.
    pub uses: usize,
    /// The file of the first site.
    pub path: String,
    /// The line of the first site.
    pub line: u32,
}

/// Clusters that depend on one another in a ring.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClusterCycle {
    /// Their names. Each uses the next, and the last uses the first.
    pub clusters: Vec<String>,
    /// That last dependency, which runs against the order of the clusters.
    pub closed_by: ClusterDependency,
}
