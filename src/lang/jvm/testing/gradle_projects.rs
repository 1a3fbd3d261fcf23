//! The projects of Gradle builds, and those that each declares that it uses. No script is run, so
//! whatever is computed may be any project.

use rustc_hash::FxHashMap;

use super::gradle::{SCRIPTS, SETTINGS};
use crate::base::paths;
use crate::lang::testing::project_graph::ProjectGraph;
use crate::lang::testing::script_tokens::Token::{self, Mark, Text, Word};
use crate::lang::testing::script_tokens::tokens;
use crate::lang::testing::{Tree, files};

/// These stand for projects that are not named.
const OTHER_PROJECTS: &[&str] = &["subprojects", "allprojects", "childProjects"];
/// A statement that starts with one of these orders tasks or copies their results.
const TASK_STATEMENTS: &[&str] = &["from", "dependsOn", "mustRunAfter", "finalizedBy"];
/// With one of these a folder of sources may be that of another project.
const WAYS_OUT: &[&str] = &["..", "rootDir", "rootProject", "settingsDir", "parent"];

/// What one settings file describes.
pub struct Build<'t> {
    root: &'t str,
    /// The path of each project but the root, such as `:a:b`, by its folder.
    names: FxHashMap<String, String>,
    /// The other builds that it takes plugins or libraries from.
    included: Vec<String>,
}

pub fn builds(tree: &dyn Tree) -> Vec<Build<'_>> {
    let files = tree.paths().iter().filter(|path| SETTINGS.contains(&paths::file_name(path)));
    files.filter_map(|path| Some(Build::read(paths::folder(path), tree.read(path)?))).collect()
}

/// The strings in a list of arguments, which may go on over several lines.
fn listed<'s>(tokens: &[Token<'s>]) -> Vec<&'s str> {
    let rest = tokens.iter().take_while(|it| matches!(it, Text(_) | Mark('(' | ',' | '\n')));
    rest.filter_map(|token| if let Text(text) = token { Some(*text) } else { None }).collect()
}

fn absolute(name: &str) -> String {
    format!(":{}", name.trim_start_matches(':'))
}

/// A name as it is compared with a type-safe accessor, in which `a-b` is `aB`.
fn plain(name: &str) -> String {
    name.replace(['-', '_'], "").to_lowercase()
}

/// Whose dependencies a part of a script declares.
#[derive(Clone, Copy, PartialEq)]
enum Owner<'b> {
    Project(&'b str),
    Every,
    /// The root, or a project that the settings do not spell out. Those may use any as it is.
    Unknown,
}

#[derive(Clone, Copy)]
struct Block<'b> {
    owner: Owner<'b>,
    in_dependencies: bool,
}

impl<'t> Build<'t> {
    fn read(root: &'t str, settings: &str) -> Self {
        let (tokens, mut included) = (tokens(settings), Vec::new());
        let mut folders = FxHashMap::<String, String>::default();
        for rest in (0..tokens.len()).map(|index| &tokens[index..]) {
            match rest {
                [Word("include"), rest @ ..] => {
                    for name in listed(rest).into_iter().filter(|name| !name.contains('$')) {
                        // The projects above it come with it.
                        let folder = paths::join("", &name.replace(':', "/"));
                        for folder in paths::upwards(&folder).filter(|it| !it.is_empty()) {
                            let name = absolute(&folder.replace('/', ":"));
                            folders.entry(name).or_insert_with(|| paths::join(root, folder));
                        }
                    }
                }
                [Word("includeBuild"), rest @ ..] => {
                    included.extend(listed(rest).iter().map(|it| paths::join(root, it)));
                }
                [
                    Word("project"),
                    Mark('('),
                    Text(name),
                    Mark(')'),
                    Mark('.'),
                    Word(key),
                    Mark('='),
                    value @ ..,
                ] => {
                    let name = absolute(name);
                    let mut line = value.iter().take_while(|&&token| token != Mark('\n'));
                    let text =
                        line.find_map(|it| if let Text(text) = it { Some(*text) } else { None });
                    match (*key, text) {
                        ("name", Some(text)) => {
                            let new =
                                format!("{}:{text}", name.rsplit_once(':').unwrap_or_default().0);
                            let rename =
                                |(old, folder): (String, String)| match old.strip_prefix(&name) {
                                    Some(rest) if rest.is_empty() || rest.starts_with(':') => {
                                        (format!("{new}{rest}"), folder)
                                    }
                                    _ => (old, folder),
                                };
                            folders = folders.into_iter().map(rename).collect();
                        }
                        ("projectDir", Some(text)) => {
                            // What is filled in at the start is the root.
                            let rest = text.split_once('/').filter(|it| it.0.starts_with('$'));
                            folders.insert(name, paths::join(root, rest.map_or(text, |it| it.1)));
                        }
                        ("projectDir", None) => drop(folders.remove(&name)),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        let mut names: Vec<_> = folders.into_iter().map(|(name, folder)| (folder, name)).collect();
        names.sort_unstable();
        Self { root, names: names.into_iter().collect(), included }
    }

    pub fn name_of(&self, folder: &str) -> Option<&str> {
        self.names.get(folder).map(String::as_str).or((folder == self.root).then_some(":"))
    }

    /// `None` if a project compiles the sources of another, or a script cannot be followed.
    pub fn graph(&self, tree: &dyn Tree) -> Option<ProjectGraph> {
        let is_hidden = |folder: &String| {
            folder.split('/').any(|part| part == "src")
                && !SCRIPTS.iter().any(|name| tree.has(&paths::join(folder, name)))
        };
        // Its files would be taken for a source set of the project around it.
        if self.names.keys().any(is_hidden) {
            return None;
        }
        let folders = self.names.iter().map(|(folder, name)| (plain(name), folder.as_str()));
        let mut reader = Reader { folders: folders.collect(), uses: Vec::new() };
        for path in tree.below(self.root) {
            let is_plugin = || {
                files::built_project(path, tree).is_some()
                    || self.included.iter().any(|build| paths::is_inside(path, build))
            };
            let owner = match files::extension(path) {
                _ if SETTINGS.contains(&paths::file_name(path)) => continue,
                _ if SCRIPTS.contains(&paths::file_name(path)) => {
                    let own = self.names.get_key_value(paths::folder(path));
                    own.map_or(Owner::Unknown, |own| Owner::Project(own.0))
                }
                // Any project may apply these.
                "gradle" | "kts" => Owner::Every,
                "groovy" | "kt" | "java" if is_plugin() => Owner::Every,
                _ => continue,
            };
            reader.read(&tokens(tree.read(path)?), owner, paths::folder(path) == self.root)?;
        }
        let mut graph = ProjectGraph::default();
        for folder in self.names.keys().filter(|&folder| folder != self.root) {
            let is_own = |owner| owner == Owner::Every || owner == Owner::Project(folder);
            graph.add(folder, reader.uses.iter().filter(|it| is_own(it.0)).map(|it| it.1));
        }
        Some(graph)
    }
}

struct Reader<'b> {
    /// By the [`plain`] name of their project.
    folders: FxHashMap<String, &'b str>,
    /// Who uses which folder. `None` stands for any.
    uses: Vec<(Owner<'b>, Option<&'b str>)>,
}

impl<'b> Reader<'b> {
    fn read(&mut self, tokens: &[Token], owner: Owner<'b>, is_root: bool) -> Option<()> {
        // The root's script sets up all projects, but for its own block of dependencies.
        let outermost =
            Block { owner: if is_root { Owner::Every } else { owner }, in_dependencies: false };
        let (mut blocks, mut start) = (Vec::<Block>::new(), 0);
        for (index, &token) in tokens.iter().enumerate() {
            let (block, head) =
                (blocks.last().copied().unwrap_or(outermost), &tokens[start..index]);
            let rest = &tokens[index + 1..];
            match token {
                Mark('{') => blocks.push(match head {
                    [Word("dependencies")] if blocks.is_empty() => {
                        Block { owner, in_dependencies: true }
                    }
                    _ => self.inner(block, head),
                }),
                Mark('}') => drop(blocks.pop()?),
                Word("srcDir" | "srcDirs" | "setSrcDirs") if leaves_project(rest) => return None,
                Word(word) => {
                    let is_task = matches!(head, [Word(first), ..] if TASK_STATEMENTS.contains(first))
                        && !statement(rest).contains(&Word("sourceSets"));
                    let opens_block = head.is_empty()
                        && matches!(rest, [Mark('('), Text(_), Mark(')'), Mark('{'), ..]);
                    if !is_task && !opens_block {
                        let is_foreign = matches!(head, [Word("project"), Mark('('), ..])
                            && !block.in_dependencies;
                        let owner = if is_foreign { Owner::Every } else { block.owner };
                        self.uses.extend(self.used(word, rest, block).map(|used| (owner, used)));
                    }
                }
                _ => {}
            }
            if matches!(token, Mark('{' | '}' | ';' | '\n')) {
                start = index + 1;
            }
        }
        blocks.is_empty().then_some(())
    }

    /// The block that follows `head`.
    fn inner(&self, outer: Block<'b>, head: &[Token]) -> Block<'b> {
        let has =
            |words: &[&str]| head.iter().any(|it| matches!(it, Word(word) if words.contains(word)));
        let owner = match head {
            _ if outer.in_dependencies => outer.owner,
            [Word("project"), Mark('('), Text(name), Mark(')')] => {
                self.named(name).map_or(Owner::Every, Owner::Project)
            }
            [Word("configure"), ..] | [Word("project"), Mark('('), ..] => Owner::Every,
            _ if has(OTHER_PROJECTS) => Owner::Every,
            _ => outer.owner,
        };
        Block { owner, in_dependencies: outer.in_dependencies || has(&["dependencies"]) }
    }

    /// `None` for a relative path.
    fn named(&self, name: &str) -> Option<&'b str> {
        self.folders.get(&plain(name)).copied()
    }

    /// The project that a word and what follows it refer to, if they refer to any.
    fn used(&self, word: &str, rest: &[Token], block: Block) -> Option<Option<&'b str>> {
        match (word, rest) {
            ("project" | "findProject", [Mark('('), arguments @ ..]) => Some(match arguments {
                [Text(name), Mark(')' | ','), ..]
                | [Word("path"), Mark(':' | '='), Text(name), Mark(')' | ','), ..] => {
                    self.named(name)
                }
                _ => None,
            }),
            ("project", [Text(name), ..]) => Some(self.named(name)),
            ("projects", [Mark('.'), ..]) => {
                let (mut name, mut found) = (String::new(), None);
                for step in rest.chunks(2) {
                    let [Mark('.'), Word(part)] = step else { break };
                    name = format!("{name}:{part}");
                    found = self.named(&name).or(found);
                }
                Some(found)
            }
            ("rootProject" | "parent", [next, ..]) if *next != Mark('.') => {
                block.in_dependencies.then_some(None)
            }
            // What is gathered from the other projects may be made a dependency.
            (_, [next, ..]) if OTHER_PROJECTS.contains(&word) && *next != Mark('{') => {
                (block.in_dependencies || block.owner != Owner::Every).then_some(None)
            }
            _ => None,
        }
    }
}

/// The rest of a statement, with the lines that its brackets or a comma join to it.
fn statement<'a, 's>(tokens: &'a [Token<'s>]) -> &'a [Token<'s>] {
    let (mut depth, mut previous) = (0, Mark('\n'));
    let end = tokens.iter().position(|&token| {
        depth += i32::from(matches!(token, Mark('(' | '[')))
            - i32::from(matches!(token, Mark(')' | ']')));
        let goes_on = std::mem::replace(&mut previous, token) == Mark(',') || depth > 0;
        matches!(token, Mark('\n' | ';' | '}')) && !goes_on
    });
    &tokens[..end.unwrap_or(tokens.len())]
}

fn leaves_project(rest: &[Token]) -> bool {
    statement(rest).windows(2).any(|pair| pair == [Word("project"), Mark('(')])
        || statement(rest).iter().any(|token| match token {
            Word(text) | Text(text) => WAYS_OUT.iter().any(|way| text.contains(way)),
            Mark(_) => false,
        })
}
