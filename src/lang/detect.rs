//! The files whose language only their text tells.

use super::Language;
use crate::base::paths;

/// Whether the file may be in another language than its name suggests, or in none.
pub fn is_told_by_content(path: &str) -> bool {
    let name = paths::file_name(path);
    name.rsplit_once('.').is_none_or(|(_, ending)| {
        ["h", "m", "pp"].iter().any(|own| own.eq_ignore_ascii_case(ending))
    })
}

/// `named` is the language by its name, if it has one.
pub fn by_content(
    path: &str,
    text: &str,
    named: Option<&'static Language>,
) -> Option<&'static Language> {
    let has_line = |starts: &[&str]| {
        text.lines()
            .map(str::trim_start)
            .any(|line| starts.iter().any(|start| line.starts_with(start)))
    };
    let is_objc = || {
        has_line(&["@interface", "@protocol", "@implementation", "@class", "@import", "#import"])
    };
    let is_header = path.ends_with(['h', 'H']);
    match named.map(|language| language.name) {
        None => Language::named(interpreter(text)?),
        Some("c") if is_header && is_objc() => Language::named("objc").or(named),
        Some("c") if is_header && is_cpp(text) => Language::named("cpp").or(named),
        // MATLAB and Puppet use these endings too.
        Some("objc") => named.filter(|_| is_objc() || has_line(&["#include"])),
        Some("pascal") => {
            named.filter(|_| text.lines().any(|line| line.trim().eq_ignore_ascii_case("end.")))
        }
        _ => named,
    }
}

fn is_cpp(text: &str) -> bool {
    const STARTS: &[&str] = &[
        "namespace ",
        "template<",
        "template <",
        "public:",
        "private:",
        "protected:",
        "using ",
        "enum class ",
        "virtual ",
        "constexpr ",
    ];
    text.lines().map(str::trim_start).any(|line| {
        let is_code = line.trim_end().ends_with([';', '{', ':', '>']);
        let is_library_header =
            line.strip_prefix("#include <").is_some_and(|name| !name.contains('.'));
        is_library_header
            || (is_code
                && (line.starts_with("class ")
                    || STARTS.iter().any(|start| line.starts_with(start))))
    })
}

/// The language of the program that a `#!` line names.
fn interpreter(text: &str) -> Option<&'static str> {
    let mut words =
        text.strip_prefix("#!")?.lines().next()?.split_whitespace().map(paths::file_name);
    let program =
        words.find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))?;
    Some(match program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.') {
        "python" | "pypy" | "uv" => "python",
        "node" | "nodejs" => "javascript",
        "deno" | "bun" | "tsx" | "ts-node" => "typescript",
        "ruby" | "jruby" => "ruby",
        "lua" | "luajit" => "lua",
        "php" => "php",
        "swift" => "swift",
        "dart" => "dart",
        _ => return None,
    })
}
