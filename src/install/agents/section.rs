//! The marked section in an agent's instructions. Text outside the marks is never touched.

use std::ops::Range;

use super::Edited;

const START: &str = "<!-- revgraph:start -->";
const END: &str = "<!-- revgraph:end -->";
const TEXT: &str = "\
## Code graph

The `revgraph` MCP tools know this repository's symbols and calls. They see an edit as soon as it
is saved, and reach any commit through `rev`. Keep grep for strings and comments.

- To learn how something works, ask `explore` in plain words; it returns the flow and the source.
- Before an edit, make light look-ups yourself: `search`, `show`, `callers`, `impact`.
- After an edit, `diff` lists the references that it broke and `affected` the tests to run.
- Give a long exploration to a sub-agent, and have it use these tools and report briefly.
- In another worktree, pass its path as `repo`.
";

pub fn add(text: &str, front_matter: &str) -> Edited {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let section = format!("{START}\n{TEXT}{END}\n").replace('\n', ending);
    Ok(match find(text)? {
        Some(old) => [&text[..old.start], &section, &text[old.end..]].concat(),
        None if text.is_empty() => [front_matter, &section].concat(),
        // Always one line ending, so that `remove` can restore a file that lacked its last.
        None => [text, ending, &section].concat(),
    })
}

pub fn remove(text: &str, front_matter: &str) -> Edited {
    let Some(section) = find(text)? else { return Ok(text.to_owned()) };
    let (before, after) = (&text[..section.start], &text[section.end..]);
    if after.is_empty() && before.replace('\r', "") == front_matter {
        return Ok(String::new());
    }
    let shorter = before.strip_suffix("\r\n").or(before.strip_suffix('\n'));
    let shorter = shorter.filter(|shorter| after.is_empty() || shorter.ends_with('\n'));
    Ok([shorter.unwrap_or(before), after].concat())
}

/// The section's whole lines. A mark counts only on a line of its own.
fn find(text: &str) -> Result<Option<Range<usize>>, String> {
    let (mut marks, mut offset) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        if [START, END].contains(&line.trim_end()) {
            marks.push((line.trim_end(), offset..offset + line.len()));
        }
        offset += line.len();
    }
    match &marks[..] {
        [] => Ok(None),
        [(START, start), (END, end)] => Ok(Some(start.start..end.end)),
        _ => Err(format!("it must hold one `{START}` followed by one `{END}`, or neither")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_comes_back_byte_for_byte() {
        for text in ["", "\n", "a", "a\n", "a\n\n", "a\r\nb", "a\r\n"] {
            let added = add(text, "").unwrap();
            assert_eq!(add(&added, "").unwrap(), added);
            assert_eq!(remove(&added, "").unwrap(), text);
        }
        assert_eq!(remove(&(add("a", "").unwrap() + "b\n"), "").unwrap(), "a\nb\n");
    }
}
