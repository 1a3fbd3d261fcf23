//! `.csproj`: the namespaces that a project opens in all its files, and whether it has friends.

use serde_json::json;

use crate::lang::ManifestFormat;
use crate::link::Key;

/// What an SDK opens, by the end of its name. Projects put their own extensions in these.
const IMPLICIT_USINGS: [(&[&str], &str); 2] = [
    (
        &[".Web", ".Worker"],
        "Microsoft.Extensions.Configuration; Microsoft.Extensions.DependencyInjection; \
         Microsoft.Extensions.Hosting; Microsoft.Extensions.Logging",
    ),
    (
        &[".Web"],
        "Microsoft.AspNetCore.Builder; Microsoft.AspNetCore.Hosting; Microsoft.AspNetCore.Http; \
         Microsoft.AspNetCore.Routing",
    ),
];

pub static MANIFESTS: ManifestFormat = ManifestFormat {
    accepts: |name| name.ends_with(".csproj"),
    reduce: |_, text| {
        let project = roxmltree::Document::parse(text).map_err(|error| error.to_string())?;
        let usings = project.descendants().filter(|node| node.has_tag_name("Using"));
        let lists = usings.filter_map(|using| using.attribute("Include"));
        let sdk = project.root_element().attribute("Sdk").unwrap_or_default();
        let implied = IMPLICIT_USINGS.iter().filter(|it| it.0.iter().any(|end| sdk.ends_with(end)));
        let lists = lists.chain(implied.map(|it| it.1));
        let names = lists.flat_map(|list| list.split(';')).map(str::trim);
        let usings = Vec::from_iter(names.filter(|name| !name.is_empty()));
        Ok(Some(json!({ "usings": usings, "has_friends": text.contains("InternalsVisibleTo") })))
    },
    name_field: None,
    provides: |_| Some(projects_key()),
};

pub(super) fn projects_key() -> Key {
    Key::provided("csharp project", "")
}
