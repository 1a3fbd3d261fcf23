//! The files that a computed import or a bundler's glob stands for.

use crate::base::paths;
use crate::facts::{FILES_CHANNEL, HOLE};
use crate::link::{Customs, DeclRef, Linker, Meant};

/// Between the folder of `require.context` and its regular expression.
const FILTER: &str = " where ";
const SCRIPTS: &str = "{js,jsx,mjs,cjs,ts,tsx,mts,cts}";
/// What bundlers' settings mostly call the root of a project or of its sources.
const ROOTS: &[&str] = &["/", "@/", "~/", "$lib/"];

pub struct Loaders;

impl Customs for Loaders {
    fn meaning<'a>(
        &self,
        _linker: &mut Linker<'a>,
        _sender: DeclRef<'a>,
        channel: &str,
        written: &str,
    ) -> Option<Vec<Meant<'a>>> {
        let specifier = written.strip_prefix(LOADED).filter(|_| channel == FILES_CHANNEL)?;
        Some(globs(specifier).into_iter().map(|glob| Meant::Address(FILES_CHANNEL, glob)).collect())
    }
}

/// What the patterns of `loaders.scm` put before a specifier.
const LOADED: &str = "load ";

fn globs(specifier: &str) -> Vec<String> {
    let rooted = ROOTS.iter().find_map(|root| specifier.strip_prefix(root));
    let below_unknown = specifier.strip_prefix(HOLE).and_then(|rest| rest.strip_prefix('/'));
    // Anything else is a package, a pattern that leaves files out, or says too little.
    let names_folder = |rest: &&str| paths::folder(rest).contains(char::is_alphanumeric);
    let path = match rooted.or(below_unknown).filter(names_folder) {
        Some(rest) => rest,
        None if specifier.starts_with('.') => specifier,
        None => return Vec::new(),
    };
    if let Some((files, filter)) = path.split_once(FILTER) {
        return endings(filter).into_iter().map(|ending| [files, &ending].concat()).collect();
    }
    let path = path.split('?').next().unwrap_or_default();
    let extension = paths::file_name(path).rsplit_once('.').filter(|it| !it.1.contains(HOLE));
    vec![match extension {
        _ if path.contains('*') => path.to_owned(),
        // The source of a script may have another extension.
        Some((_, own @ ("js" | "mjs" | "cjs"))) => {
            [&path[..path.len() - own.len()], SCRIPTS].concat()
        }
        Some((_, "ts" | "tsx" | "jsx" | "vue" | "svelte" | "json")) => path.to_owned(),
        _ => format!("{path}{{.*,/index.*}}"),
    }]
}

/// The endings that a regular expression such as `\.stories\.[jt]sx?$` asks of a name. Where that
/// is not plain to see, any will do.
fn endings(filter: &str) -> Vec<String> {
    const MOST: usize = 16;
    let any = || vec![String::new()];
    let is_plain = |text: &str| text.chars().all(|it| it.is_ascii_alphanumeric());
    let Some(start) = filter.find("\\.").filter(|&start| !filter[..start].contains(['(', '|']))
    else {
        return any();
    };
    let Some(mut rest) = filter[start..].strip_suffix('$') else { return any() };
    let mut endings = any();
    while !rest.is_empty() {
        let (mut choices, after): (Vec<&str>, _) = match rest.split_at_checked(1) {
            Some(("\\", after)) if let Some(after) = after.strip_prefix('.') => (vec!["."], after),
            Some(("(", after))
                if let Some((inside, after)) = after.split_once(')')
                    && inside.split('|').all(is_plain) =>
            {
                (inside.split('|').collect(), after)
            }
            Some(("[", after))
                if let Some((inside, after)) = after.split_once(']')
                    && is_plain(inside) =>
            {
                (inside.split_inclusive(|_| true).collect(), after)
            }
            Some((letter, after)) if is_plain(letter) => (vec![letter], after),
            _ => return any(),
        };
        choices.extend(after.starts_with('?').then_some(""));
        rest = after.strip_prefix('?').unwrap_or(after);
        let longer =
            endings.iter().flat_map(|it| choices.iter().map(move |own| [it, *own].concat()));
        endings = longer.collect();
        if endings.len() > MOST {
            return any();
        }
    }
    endings
}

#[cfg(test)]
mod tests {
    use super::{endings, globs};

    #[test]
    fn a_filter_is_read_as_far_as_it_lists_endings() {
        assert_eq!(endings(r"\.spec\.[jt]s$"), [".spec.js", ".spec.ts"]);
        assert_eq!(endings(r"^.*\.(vue|js)x?$"), [".vuex", ".vue", ".jsx", ".js"]);
        assert_eq!(endings(r"\.js$|\.ts$"), [""]);
    }

    #[test]
    fn a_specifier_counts_if_it_names_a_folder_of_the_project() {
        assert_eq!(globs("@/views/\0.vue"), ["views/\0.vue"]);
        assert_eq!(globs("./plugins/\0"), ["./plugins/\0{.*,/index.*}"]);
        assert!(globs("dayjs/locale/\0").is_empty());
        assert!(globs("\0/\0.js").is_empty());
    }
}
