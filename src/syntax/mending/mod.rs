//! Rescues the code around a merge conflict or an unclosed bracket, which a parser's own recovery
//! often takes down with it. The offending text is blanked, so every offset holds.

mod brackets;
mod conflicts;

/// Other readings of a text that has a syntax error.
pub struct Mending {
    /// Where the first thing that was blanked stands.
    pub line: u32,
    pub texts: [String; 2],
    /// Markers are certainly no code, whereas a bracket may only look unclosed.
    pub is_certain: bool,
}

impl Mending {
    pub fn of(text: &str) -> Option<Self> {
        conflicts::mend(text).or_else(|| brackets::mend(text))
    }
}

fn blank(text: &str) -> String {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}
