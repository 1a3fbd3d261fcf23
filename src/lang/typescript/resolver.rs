//! Node's and TypeScript's module resolution, over a tree that has no `node_modules` and no build
//! output: a workspace package is found by its name, and `dist/x.js` by its source.

use serde_json::Value;

use super::entry_points::{self, Loading, Target, split_package};
use super::manifest::package_key;
use super::{bundlers, is_typed};
use crate::base::paths;
use crate::git::matches_glob;
use crate::lang::strings;
use crate::link::Limit;
use crate::link::{Reader, Resolution, SourceFile};

pub const TYPED_FIRST: &[&str] =
    &[".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts"];
const UNTYPED_FIRST: &[&str] =
    &[".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".d.ts", ".vue"];
const MAX_EXTENDS: Limit = Limit::new(16, "configurations that extend one another");

pub fn resolve<'a>(reader: &mut Reader<'a>, from: &'a SourceFile, specifier: &str) -> Resolution {
    // A bundler's query, as in `./worker?url`, gives something other than the module's exports.
    if specifier.contains(['?', '!']) {
        return Resolution::External(specifier.into());
    }
    let mut resolver = Resolver { reader, from, specifier };
    let is_relative = matches!(specifier, "." | "..")
        || specifier.starts_with("./")
        || specifier.starts_with("../");
    let found = if is_relative {
        let path = paths::join(paths::folder(&from.path), specifier);
        let is_folder = matches!(paths::file_name(specifier), "" | "." | "..");
        if is_folder { resolver.folder(&path) } else { resolver.path(&path) }
    } else {
        resolver
            .aliased(specifier)
            .or_else(|| resolver.bundled(specifier))
            .or_else(|| resolver.private_import(specifier))
            .or_else(|| resolver.package(specifier))
            .or_else(|| resolver.framework_alias(specifier))
    };
    let is_asset = paths::file_name(specifier).rsplit_once('.').is_some_and(|(_, extension)| {
        matches!(
            extension,
            "json"
                | "css"
                | "scss"
                | "sass"
                | "less"
                | "svg"
                | "png"
                | "jpg"
                | "gif"
                | "webp"
                | "woff2"
                | "ttf"
                | "wasm"
                | "node"
                | "md"
                | "mdx"
                | "html"
        )
    });
    match found {
        Some(file) => Resolution::file(file),
        None if is_relative && !is_asset && !specifier.contains("$types") => Resolution::Missing,
        None => Resolution::External(specifier.into()),
    }
}

struct Resolver<'r, 'a> {
    reader: &'r mut Reader<'a>,
    from: &'a SourceFile,
    specifier: &'r str,
}

/// A compiler option with the folder of the file that sets it.
type Setting<'a> = Option<(&'a Value, String)>;

impl<'a> Resolver<'_, 'a> {
    fn path(&mut self, path: &str) -> Option<&'a SourceFile> {
        self.file(path).or_else(|| self.folder(path))
    }

    fn file(&mut self, path: &str) -> Option<&'a SourceFile> {
        let is_typed = is_typed(&self.from.path);
        let (stem, sources): (_, &[&str]) = match path.rsplit_once('.') {
            Some((stem, "js" | "jsx")) => (stem, &[".ts", ".tsx", ".jsx"]),
            Some((stem, "mjs")) => (stem, &[".mts"]),
            Some((stem, "cjs")) => (stem, &[".cts"]),
            _ => (path, &[]),
        };
        let source = |this: &mut Self| this.with_extension(stem, sources);
        let exact = if is_typed {
            source(self).or_else(|| self.reader.file(path))
        } else {
            self.reader.file(path).or_else(|| source(self))
        };
        exact.or_else(|| {
            self.with_extension(stem, if is_typed { TYPED_FIRST } else { UNTYPED_FIRST })
        })
    }

    fn with_extension(&mut self, stem: &str, extensions: &[&str]) -> Option<&'a SourceFile> {
        extensions.iter().find_map(|extension| self.reader.file(&[stem, extension].concat()))
    }

    fn folder(&mut self, folder: &str) -> Option<&'a SourceFile> {
        let package = self.reader.manifest(&paths::join(folder, "package.json"));
        package
            .and_then(|package| self.main(folder, package))
            .or_else(|| self.file(&paths::join(folder, "index")))
    }

    fn main(&mut self, folder: &str, package: &'a Value) -> Option<&'a SourceFile> {
        let fields = self.loading().main_fields();
        let entries = fields.into_iter().filter_map(|field| package[field].as_str());
        self.first_source(folder, entries).or_else(|| self.file(&paths::join(folder, "src/index")))
    }

    fn loading(&self) -> Loading {
        match self.from.path.ends_with(".cts") {
            true => Loading::Require,
            false => Loading::of(&self.from.path, &self.from.facts, self.specifier),
        }
    }

    /// What Node takes. Where that is not committed, a source that a condition names comes before
    /// one that is guessed from a path.
    fn choose(&mut self, folder: &str, mut targets: Vec<Target>) -> Option<&'a SourceFile> {
        let (loading, is_typed) = (self.loading(), is_typed(&self.from.path));
        targets.sort_by_key(|target| !target.is_usual(loading, is_typed));
        let is_code = |target: &&Target| !target.path.contains(".d.");
        let usual =
            targets.iter().filter(is_code).take(1).filter(|it| it.is_usual(loading, is_typed));
        let others = targets.iter().filter(is_code).filter(|target| {
            !target.is_usual(loading, is_typed) && target.is_for_development(loading)
        });
        let committed =
            usual.chain(others).find_map(|it| self.file(&paths::join(folder, &it.path)));
        committed.or_else(|| self.first_source(folder, targets.iter().map(|it| it.path.as_str())))
    }

    /// The first target that is code, or else the first that is a declaration file.
    fn first_source<'p>(
        &mut self,
        folder: &str,
        targets: impl Iterator<Item = &'p str>,
    ) -> Option<&'a SourceFile> {
        let mut declarations = None;
        for target in targets {
            match self.source_of(folder, target) {
                Some(file) if file.path.ends_with(".d.ts") => {
                    declarations = declarations.or(Some(file))
                }
                Some(file) => return Some(file),
                None => {}
            }
        }
        declarations
    }

    /// A package's entry point as it is committed, or the source that it is built from.
    fn source_of(&mut self, folder: &str, target: &str) -> Option<&'a SourceFile> {
        let entry = |this: &mut Self, path: String| {
            this.file(&path).or_else(|| this.file(&paths::join(&path, "index")))
        };
        entry(self, paths::join(folder, target)).or_else(|| {
            entry_points::sources_of(folder, target).into_iter().find_map(|path| entry(self, path))
        })
    }

    /// Tries `paths` and `baseUrl` of the nearest configuration that has either.
    fn aliased(&mut self, specifier: &str) -> Option<&'a SourceFile> {
        for folder in paths::ancestors(&self.from.path) {
            let candidates =
                ["tsconfig.json", "jsconfig.json"].map(|name| paths::join(folder, name));
            let Some((path, config)) = candidates
                .into_iter()
                .find_map(|path| self.reader.manifest(&path).map(|config| (path, config)))
            else {
                continue;
            };
            // A solution file leaves the options to the projects beside it.
            let references = strings(&config["references"])
                .map(|reference| paths::join(folder, reference))
                .filter(|path| paths::folder(path) == folder);
            for path in [path].into_iter().chain(references) {
                let (aliases, base) =
                    (self.option(&path, "paths", 0), self.option(&path, "baseUrl", 0));
                if aliases.is_some() || base.is_some() {
                    return self.through_options(aliases, base, specifier);
                }
            }
        }
        None
    }

    fn bundled(&mut self, specifier: &str) -> Option<&'a SourceFile> {
        let paths = bundlers::aliased_paths(self.reader, &self.from.path, specifier);
        paths.iter().find_map(|path| self.path(path))
    }

    fn through_options(
        &mut self,
        aliases: Setting<'a>,
        base: Setting<'a>,
        specifier: &str,
    ) -> Option<&'a SourceFile> {
        let base = base.and_then(|(url, folder)| Some(paths::join(&folder, url.as_str()?)));
        let aliased = aliases.and_then(|(table, folder)| {
            let (targets, star) = match_pattern(table, specifier)?;
            strings(targets).find_map(|target| {
                self.path(&paths::join(
                    base.as_ref().unwrap_or(&folder),
                    &target.replace('*', star),
                ))
            })
        });
        aliased.or_else(|| self.path(&paths::join(&base?, specifier)))
    }

    fn option(&mut self, config_path: &str, name: &str, depth: usize) -> Setting<'a> {
        let (config, folder) = (self.reader.manifest(config_path)?, paths::folder(config_path));
        if let Some(value) = config.get(name) {
            return Some((value, folder.to_owned()));
        }
        // Few configurations extend several, and a deeper search could be made exponential.
        let parents = strings(&config["extends"]).rev().take(if depth < 2 { 8 } else { 1 });
        self.reader.allows(MAX_EXTENDS, depth + 1).then_some(parents)?.find_map(|parent| {
            let path = if parent.starts_with('.') {
                paths::join(folder, parent)
            } else {
                let (name, subpath) = split_package(parent);
                paths::join(&self.package_folder(name)?, subpath)
            };
            let candidates = [format!("{path}.json"), paths::join(&path, "tsconfig.json"), path];
            let path =
                candidates.into_iter().rev().find(|path| self.reader.manifest(path).is_some())?;
            self.option(&path, name, depth + 1)
        })
    }

    fn own_package(&mut self) -> Option<(&'a str, &'a Value)> {
        paths::ancestors(&self.from.path).find_map(|folder| {
            Some((folder, self.reader.manifest(&paths::join(folder, "package.json"))?))
        })
    }

    /// The aliases that SvelteKit, Nuxt and Vue's tools set in a configuration that is not committed.
    fn framework_alias(&mut self, specifier: &str) -> Option<&'a SourceFile> {
        let (alias, rest) = specifier.split_once('/').unwrap_or((specifier, ""));
        let roots: &[&str] = match alias {
            "$lib" => &["src/lib"],
            "~" | "@" => &["src", "app", ""],
            "~~" | "@@" => &[""],
            _ => return None,
        };
        let folder = self.own_package().map_or("", |(folder, _)| folder);
        roots.iter().find_map(|root| self.path(&paths::join(&paths::join(folder, root), rest)))
    }

    fn private_import(&mut self, specifier: &str) -> Option<&'a SourceFile> {
        let (folder, package) = specifier.starts_with('#').then(|| self.own_package())??;
        let targets = entry_points::listed(&package["imports"], specifier);
        let loading = self.loading();
        match targets.iter().find(|target| target.is_usual(loading, false)) {
            Some(target) if !target.path.starts_with('.') => self.package(&target.path),
            _ => self.choose(folder, targets),
        }
    }

    fn package(&mut self, specifier: &str) -> Option<&'a SourceFile> {
        let (name, subpath) = split_package(specifier);
        let folder = self.package_folder(name)?;
        let package = self.reader.manifest(&paths::join(&folder, "package.json"))?;
        let exported = self.choose(&folder, entry_points::exported(package, subpath));
        exported.or_else(|| match subpath {
            "" => self.folder(&folder),
            _ => self
                .source_of(&folder, subpath)
                .or_else(|| self.path(&paths::join(&paths::join(&folder, "src"), subpath))),
        })
    }

    /// A package of the repository that `from` can import: its own, a linked or installed one, or a
    /// workspace's.
    fn package_folder(&mut self, name: &str) -> Option<String> {
        if let Some((folder, package)) = self.own_package()
            && let Some(path) = package["links"][name].as_str()
        {
            return Some(paths::join(folder, path));
        }
        let mut candidates = Vec::new();
        for path in self.reader.provider_paths(package_key(name)) {
            let is_named =
                self.reader.manifest(path).is_some_and(|package| package["name"] == name);
            let folder = paths::folder(path);
            // One that is committed in `node_modules` serves the folder around that.
            let served = folder.rsplit_once("node_modules/").map_or(folder, |(outer, _)| outer);
            if is_named
                && (paths::is_inside(&self.from.path, served.trim_end_matches('/'))
                    || self.is_in_workspace(folder))
            {
                candidates.push(folder);
            }
        }
        paths::nearest(&self.from.path, candidates, |folder| folder).map(str::to_owned)
    }

    /// Whether one workspace holds both that package and the importer's own.
    fn is_in_workspace(&mut self, package: &str) -> bool {
        let own = self
            .own_package()
            .filter(|(_, manifest)| manifest["name"].is_string())
            .map(|(folder, _)| folder);
        paths::ancestors(package).filter(|root| paths::is_inside(&self.from.path, root)).any(
            |root| {
                let own = own.filter(|&own| own != root && paths::is_inside(own, root));
                ["package.json", "pnpm-workspace.yaml", "lerna.json"].into_iter().any(|name| {
                    let Some(list) = self.reader.manifest(&paths::join(root, name)) else {
                        return false;
                    };
                    [package].into_iter().chain(own).all(|folder| {
                        // As package managers do, so that `a/**` takes in `a` itself.
                        let manifest = paths::join(paths::relative(folder, root), "package.json");
                        strings(&list["workspaces"]).any(|pattern| {
                            matches_glob(
                                &paths::join(&paths::join("", pattern), "package.json"),
                                &manifest,
                            )
                        })
                    })
                })
            },
        )
    }
}

/// The entry for an exact key, or else for the pattern with the longest head, and what its `*` matched.
fn match_pattern<'v, 's>(table: &'v Value, specifier: &'s str) -> Option<(&'v Value, &'s str)> {
    let best = || entry_points::patterns(table, specifier).rev().max_by_key(|found| found.head);
    let exact = table.get(specifier).map(|target| (target, ""));
    exact.or_else(|| best().map(|found| (found.target, found.star)))
}
