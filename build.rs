//! Fingerprints everything that decides what is stored, so that a changed extractor or linker
//! never reads the results of another.

use std::path::{Path, PathBuf};
use std::{fs, io};

const INPUTS: &[&str] = &[
    "queries",
    "src/syntax",
    "src/facts",
    "src/extract",
    "src/link",
    "src/lang",
    "src/snapshot",
    "src/text",
    "src/store",
];

fn main() -> io::Result<()> {
    println!("cargo::rustc-check-cfg=cfg(fuzzing)");
    let mut files = Vec::new();
    for input in INPUTS {
        println!("cargo::rerun-if-changed={input}");
        collect(Path::new(input), &mut files)?;
    }
    files.sort();
    let mut hasher = blake3::Hasher::new();
    for file in files {
        // A checkout with CRLF line endings builds the same program.
        hasher.update(fs::read_to_string(file)?.replace('\r', "").as_bytes());
    }
    println!("cargo::rustc-env=REVGRAPH_SOURCE_HASH={}", &hasher.finalize().to_hex()[..16]);
    Ok(())
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, files)?;
        } else if !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
            files.push(path);
        }
    }
    Ok(())
}
