//! Valid types that the grammar rejects, respelled byte for byte so that positions hold.

pub fn respell(source: &str) -> String {
    let mut text = String::with_capacity(source.len());
    let mut last_code = "";
    for line in source.split_inclusive('\n') {
        let code = line.trim();
        let start = text.len();
        text.push_str(line);
        // Without a semicolon before it, `<T>(...)` is read as arguments of the type above.
        let ends_a_type = last_code
            .ends_with(|last: char| last.is_alphanumeric() || ">])}'\"".contains(last))
            && !last_code.ends_with("=>");
        if ends_a_type && line.starts_with([' ', '\t']) && starts_generic_signature(code) {
            text.replace_range(start..=start, ";");
        }
        if let Some(offset) = line.find("export type *") {
            text.replace_range(start + offset..start + offset + "export type".len(), "export     ");
        }
        for (offset, _) in line.match_indices("<typeof import(") {
            let length = line[offset..].find(')').unwrap_or(0);
            if length > 0 {
                text.replace_range(
                    start + offset + 1..=start + offset + length,
                    &format!("{:length$}", "any"),
                );
            }
        }
        if !code.is_empty()
            && !code.starts_with("//")
            && !code.starts_with("/*")
            && !code.starts_with('*')
        {
            last_code = code.split(" //").next().unwrap_or(code).trim_end();
        }
    }
    text
}

fn starts_generic_signature(code: &str) -> bool {
    let Some(rest) = code.strip_prefix('<') else { return false };
    let after_name = rest
        .trim_start_matches("const ")
        .trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    rest.is_empty()
        || [" extends ", ">(", ",", " = "].iter().any(|next| after_name.starts_with(next))
}
