//! Writes each operation as code for the patterns to match, with a name in the place of each piece.
//!
//! `_([get, base, path], () => { throw [tag, id]; void [module, id]; return [get, path]; [all] });`

use super::document::{Document, Value};
use crate::facts::HTTP_METHODS;
use crate::syntax::{ParseFailure, Translation};

const CONTROLLER: &str = "x-openapi-router-controller";
const SWAGGER_CONTROLLER: &str = "x-swagger-router-controller";
/// A base is written again for each operation, and an id for each tag.
const MAX_BASE: usize = 200;
const MAX_TAGS: usize = 8;

pub fn translate(source: &str) -> Result<Translation, ParseFailure> {
    let document = Document::read(source)?;
    let mut writer = Writer { source, translation: Translation::default() };
    let base = base_of(&document.root).unwrap_or_default();
    let paths = document.root.get("paths").into_iter().flat_map(Value::entries);
    for (path, item) in paths.filter(|(path, _)| path.trim_start_matches('\\').starts_with('/')) {
        let base = base_of(item).unwrap_or(base);
        for (method, operation) in item.entries() {
            if HTTP_METHODS.iter().any(|known| known.eq_ignore_ascii_case(method)) {
                writer.operation(method, base_of(operation).unwrap_or(base), path, operation);
            }
        }
    }
    if document.is_broken {
        writer.translation.write(")");
    }
    writer.translation.rest = document.hash;
    Ok(writer.translation)
}

/// The path that all operations lie below: `basePath`, or that of the first server.
fn base_of<'s>(holder: &Value<'s>) -> Option<&'s str> {
    let server = holder.get("servers").and_then(|servers| servers.items().first());
    let url = holder.text_of("basePath").or_else(|| server?.text_of("url"))?;
    let after_scheme = url.split_once("//").or(url.split_once("\\/\\/")).map_or(url, |it| it.1);
    let path = after_scheme.find('/').map_or("", |slash| &after_scheme[slash..]);
    let variable = path.strip_prefix("/{").and_then(|rest| rest.strip_suffix('}'));
    let default = variable.and_then(|name| server?.get("variables")?.get(name)?.text_of("default"));
    // Some write a host as if it were a path.
    let path = default.unwrap_or(path.strip_prefix("/localhost").unwrap_or(path));
    Some(path.trim_end_matches(['/', '\\'])).filter(|base| base.len() <= MAX_BASE)
}

struct Writer<'s> {
    source: &'s str,
    translation: Translation,
}

impl Writer<'_> {
    /// A list that is a text starts with the method, which gives it its place.
    fn operation(&mut self, method: &str, base: &str, path: &str, operation: &Value) {
        let pieces = [method, base, path].into_iter().flat_map(|text| text.split('\\'));
        self.list("_([", pieces, "], () => {");
        if let Some(id) = operation.text_of("operationId") {
            // Generators group operations by their tags, by their first segments, or not at all.
            let tags = operation.get("tags").map_or(&[][..], Value::items);
            let segment = path.split(['/', '\\']).find(|segment| !segment.is_empty());
            for group in
                tags.iter().take(MAX_TAGS).filter_map(Value::text).chain(segment).chain([""])
            {
                self.list("throw [", [id, group], "];");
            }
            let module = operation.text_of(CONTROLLER).or(operation.text_of(SWAGGER_CONTROLLER));
            let named = module.map(|module| (module, id)).or(id.rsplit_once(['.', ':']));
            if let Some((module, function)) = named {
                self.list("void [", [function, module], "];");
            }
        }
        self.request(method, base, path);
        if !base.is_empty() {
            // A proxy or a container may take the base off.
            self.request(method, "", path);
        }
        self.translation.write("[");
        self.piece(method);
        operation.for_each_scalar(&mut |scalar| self.piece(scalar));
        self.translation.write("]});\n");
    }

    /// A request that fits the same route in code. A number stands for each parameter.
    fn request(&mut self, method: &str, base: &str, path: &str) {
        self.list("return [", [method], "");
        for text in [base, path] {
            for (index, part) in text.split(['{', '}']).enumerate() {
                match index % 2 {
                    0 => part.split('\\').for_each(|piece| self.piece(piece)),
                    _ => self.translation.write("0,"),
                }
            }
        }
        self.translation.write("];");
    }

    fn list<'p>(&mut self, before: &str, pieces: impl IntoIterator<Item = &'p str>, after: &str) {
        self.translation.write(before);
        pieces.into_iter().for_each(|piece| self.piece(piece));
        self.translation.write(after);
    }

    /// Unless it is empty, it is a slice of the source.
    fn piece(&mut self, piece: &str) {
        if !piece.is_empty() {
            let start = (piece.as_ptr().addr() - self.source.as_ptr().addr()) as u32;
            self.translation.stand_in(&"x".repeat(piece.len()), start..start + piece.len() as u32);
            self.translation.write(",");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Document, base_of};

    #[test]
    fn the_base_is_the_path_of_the_first_server() {
        for (url, base) in [
            ("https://shop.example/api/v1/", "/api/v1"),
            ("'{address}/api'", "/api"),
            ("/v2", "/v2"),
            ("/localhost", ""),
            ("http://localhost:8080", ""),
        ] {
            let source = format!("servers:\n  - url: {url}\n");
            assert_eq!(base_of(&Document::read(&source).unwrap().root), Some(base));
        }
    }
}
