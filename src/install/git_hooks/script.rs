//! The text of a hook, and how to know it again.

use super::State;

const TEMPLATE: &str = include_str!("../../../hooks/index.sh");
/// Starts the last line, which holds a checksum of all before it.
const SEAL: &str = "# Installed by revgraph; `revgraph hooks uninstall` removes it. ";
pub const COMMAND: &str = "revgraph hooks run";

/// `previous` names the folder, beside that of the hooks, in which the former hooks are kept.
pub fn text(program: &str, previous: &str) -> String {
    let quote = |word| shlex::try_quote(word).unwrap_or_default();
    let settings = format!("program={}\nprevious={}\n", quote(program), quote(previous));
    // A checkout on Windows may have given the template other line ends.
    let script =
        TEMPLATE.replace("\r\n", "\n").replacen("program=revgraph\nprevious=\n", &settings, 1);
    format!("{script}{SEAL}{}\n", checksum(&script))
}

/// Recognises the script of any version.
pub fn state_of(hook: &[u8]) -> State {
    match String::from_utf8_lossy(hook).split_once(SEAL) {
        Some((script, sum)) if sum.trim_end() == checksum(script) => State::Installed,
        Some(_) => State::Edited,
        None => State::Other,
    }
}

fn checksum(script: &str) -> String {
    blake3::hash(script.as_bytes()).to_hex()[..16].to_owned()
}

/// One line that does the same in someone else's script.
pub fn line_to_paste(hook: &str) -> String {
    let start = format!("({COMMAND} </dev/null >/dev/null 2>&1 &)");
    match hook {
        "post-commit" | "post-checkout" => {
            format!("test -d \"${{GIT_DIR:-.git}}/rebase-merge\" || {start}")
        }
        _ => start,
    }
}
