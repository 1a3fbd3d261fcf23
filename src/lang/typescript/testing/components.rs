//! Svelte and Vue components, whose framework calls and finds things that no code names.

use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::lang::testing::Tree;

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

    /// The files that use it with no import: as a tag, or because Nuxt imports its folder.
    pub fn users_of(&self, tree: &dyn Tree, path: &str) -> Vec<String> {
        let is_imported = |root: &&str| {
            AUTO_IMPORTED.iter().any(|it| paths::is_inside(path, &paths::join(root, it)))
        };
        if let Some(root) = tree.nearest(path, NUXT_SETTINGS).filter(is_imported) {
            return tree.below(root).to_vec();
        }
        let has_tag = |user: &&String| {
            let source = tree.read(user).unwrap_or("");
            source.split('<').skip(1).any(|rest| {
                let tag = rest.split([' ', '\n', '\r', '\t', '/', '>']).next().unwrap_or("");
                (tag.starts_with(char::is_uppercase) || tag.contains('-'))
                    && self
                        .0
                        .get(tag_of(tag).trim_start_matches("lazy"))
                        .is_some_and(|it| it.contains(&path))
                    && !source.contains(&format!("import {tag} "))
            })
        };
        let components =
            tree.paths().iter().filter(|user| path.ends_with(".vue") && user.ends_with(".vue"));
        components.filter(has_tag).cloned().collect()
    }
}
