//! `export`: the whole graph, in an order that depends only on the tree.
//!
//! Each format reads all that it needs from the store before it writes, so that damage shows while
//! the work can still be done again.

mod csv;
mod graphml;
mod jsonl;
mod scip;

use std::io::Write;
use std::path::Path;

use rayon::prelude::*;

use super::Answer;
use crate::base::error::{Error, Result};
use crate::graph::{Graph, LastWholeGraph};

/// Files are encoded in parallel, this many at a time.
const BATCH: usize = 256;

/// A format that takes one stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// One JSON object a line: the symbols, then the edges and the guesses.
    Jsonl,
    /// GraphML, for Gephi, yEd or NetworkX.
    Graphml,
    /// An index in the SCIP format, for code navigation.
    Scip,
}

pub fn export(
    graph: &Graph,
    last: &LastWholeGraph,
    format: ExportFormat,
    out: &mut impl Write,
) -> Result<Answer<()>> {
    match format {
        ExportFormat::Jsonl => jsonl::write(graph, out)?,
        ExportFormat::Graphml => {
            graphml::write(&*last.of(graph)?, out).map_err(Error::from_output)?
        }
        ExportFormat::Scip => scip::write(graph, &*last.of(graph)?, out)?,
    }
    out.flush().map_err(Error::from_output)?;
    Ok(Answer::of(graph, ()))
}

pub fn export_csv(graph: &Graph, last: &LastWholeGraph, folder: &Path) -> Result<Answer<()>> {
    csv::write(&*last.of(graph)?, folder)?;
    Ok(Answer::of(graph, ()))
}

fn write_each<T: Sync>(
    out: &mut impl Write,
    files: &[T],
    encode_file: impl Fn(&T) -> Result<Vec<u8>> + Sync,
) -> Result<()> {
    for batch in files.chunks(BATCH) {
        for bytes in batch.par_iter().map(&encode_file).collect::<Result<Vec<_>>>()? {
            out.write_all(&bytes).map_err(Error::from_output)?;
        }
    }
    Ok(())
}
