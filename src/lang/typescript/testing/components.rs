//! Svelte and Vue components, whose framework calls and finds things that no code names.

use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::lang::testing::{RuntimeHints, Tree, files};

const NUXT_SETTINGS: &[&str] = &["nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs"];
const AUTO_IMPORTED: &[&str] = &["composables", "utils", "app/composables", "app/utils"];

/// The Vue components, by each tag that may mean them when they are registered for a whole app.
pub struct Components<'t>(FxHashMap<String, Vec<&'t str>>);

/// `MovieCard`, `movie-card` and `movie/Card` are one name.
fn tag_of(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<'t> Components<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        let mut tags = FxHashMap::<_, Vec<_>>::default();
        for path in tree.paths() {
            let Some(stem) = path.strip_suffix(".vue") else { continue };
            let stem = stem.trim_end_matches("/index");
            let below = stem.rsplit_once("components/").map(|(_, below)| below);
            for name in below.into_iter().chain([paths::file_name(stem)]) {
                tags.entry(tag_of(name)).or_default().push(path.as_str());
            }
        }
        Self(tags)
    }

    pub fn add_hints(&self, tree: &dyn Tree, path: &str, hints: &mut RuntimeHints) {
        hints.is_one_unit = matches!(files::extension(path), "vue" | "svelte");
        if self.0.is_empty() {
            return;
        }
        if let Some(root) = tree.nearest(path, NUXT_SETTINGS) {
            hints.loads.extend(tree.within(root, AUTO_IMPORTED));
        }
        let source = path.ends_with(".vue").then(|| tree.read(path)).flatten().unwrap_or("");
        for rest in source.split('<').skip(1) {
            let tag = rest.split([' ', '\n', '\r', '\t', '/', '>']).next().unwrap_or("");
            let is_component = tag.starts_with(char::is_uppercase) || tag.contains('-');
            if is_component && !source.contains(&format!("import {tag} ")) {
                let meant =
                    self.0.get(tag_of(tag).trim_start_matches("lazy")).into_iter().flatten();
                hints.loads.extend(meant.map(|&path| path.to_owned()));
            }
        }
    }
}
