//! Tells the headers of the three languages apart.

use crate::lang::Language;

/// One in a language that is not built in is read as C.
pub fn language_of_header(path: &str, text: &str) -> Option<&'static Language> {
    let other = match path.ends_with(['h', 'H']) {
        true if is_like_objc(text) => Language::named("objc"),
        true if is_like_cpp(text) => Language::named("cpp"),
        _ => None,
    };
    other.or(Some(&super::C))
}

pub fn is_like_objc(text: &str) -> bool {
    has_line(text, &["@interface", "@protocol", "@implementation", "@class", "@import", "#import"])
}

pub fn has_line(text: &str, starts: &[&str]) -> bool {
    text.lines().map(str::trim_start).any(|line| starts.iter().any(|start| line.starts_with(start)))
}

fn is_like_cpp(text: &str) -> bool {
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
