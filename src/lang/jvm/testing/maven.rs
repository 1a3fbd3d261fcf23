//! What a Maven build has Surefire and Failsafe run.

use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::lang::testing::Tree;
use crate::lang::testing::project_graph::ProjectGraph;
use crate::lang::testing::scope::{Claim, Pattern, Scope};
use crate::runners::{Runner, Suite, Target, TestFile, line};

const SUREFIRE: Plugin =
    Plugin { name: "maven-surefire-plugin", includes: &["Test*", "*Test", "*Tests", "*TestCase"] };
const FAILSAFE: Plugin =
    Plugin { name: "maven-failsafe-plugin", includes: &["IT*", "*IT", "*ITCase"] };
/// Surefire's execution that every build has.
const DEFAULT_EXECUTION: &str = "default-test";

struct Plugin {
    name: &'static str,
    includes: &'static [&'static str],
}

/// The modules by folder.
pub struct Maven<'t>(FxHashMap<&'t str, Module>);

struct Module {
    name: String,
    /// The artifacts that it may be built with, among them its parent.
    uses: Vec<String>,
    /// It may compile sources from outside its folder.
    borrows_sources: bool,
    /// Where the build is started, because a module needs the current code of the others.
    root: String,
    runs: Vec<Run>,
    /// It inherits from a POM that is not here, which may set anything.
    has_unknown_parent: bool,
}

/// One execution of a plugin.
struct Run {
    is_failsafe: bool,
    /// The profiles that must be named for it.
    profiles: Vec<String>,
    /// It is shown a class as a path: `shop/CartTest`.
    scope: Scope,
    deselects: bool,
}

fn children<'a, 'i>(node: Node<'a, 'i>, path: &str) -> Vec<Node<'a, 'i>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.tag_name().name() == name)
            .collect()
    })
}

fn text<'a>(node: Node<'a, '_>, path: &str) -> Option<&'a str> {
    children(node, path).first()?.text().map(str::trim)
}

/// The project and its profiles, each with the name under which it must be asked for.
fn sections<'a, 'i>(project: Node<'a, 'i>) -> Vec<(Node<'a, 'i>, Option<&'a str>)> {
    let name = |profile| {
        let is_automatic = text(profile, "activation/activeByDefault") == Some("true")
            || text(profile, "activation/property/name").is_some_and(|name| name.starts_with('!'))
            || ["jdk", "os", "file"]
                .iter()
                .any(|kind| !children(profile, &format!("activation/{kind}")).is_empty());
        text(profile, "id").filter(|_| !is_automatic)
    };
    let profiles = children(project, "profiles/profile").into_iter();
    [(project, None)].into_iter().chain(profiles.map(|profile| (profile, name(profile)))).collect()
}

fn is_outer_source(node: Node) -> bool {
    let names = ["source", "sourceDir", "sourceDirectory", "testSourceDirectory"];
    let folder = node.text().unwrap_or("").trim();
    let is_own = ["${basedir}", "${project.basedir}", "${project.build."]
        .iter()
        .any(|it| folder.starts_with(it));
    names.contains(&node.tag_name().name())
        && (folder.contains("..") || (folder.starts_with('$') && folder.contains('/') && !is_own))
}

/// Whether two names can be the same once their properties are filled in. The other may be unknown.
fn may_be_same(one: &str, other: &str) -> bool {
    let fits = |pattern: &str, name: &str| {
        pattern.split_once("${").is_some_and(|(start, _)| name.starts_with(start))
    };
    other.is_empty() || fits(one, other) || fits(other, one)
}

impl<'t> Maven<'t> {
    pub fn read(tree: &'t dyn Tree) -> Self {
        let files = || tree.paths().iter().filter(|path| paths::file_name(path) == "pom.xml");
        let documents: FxHashMap<_, _> = files()
            .filter_map(|path| Some((paths::folder(path), Document::parse(tree.read(path)?).ok()?)))
            .collect();
        let poms: FxHashMap<_, _> =
            documents.iter().map(|(at, one)| (*at, one.root_element())).collect();
        let (mut listers, mut by_name) = (FxHashMap::default(), FxHashMap::default());
        for (folder, pom) in files().filter_map(|path| poms.get_key_value(paths::folder(path))) {
            by_name.extend(text(*pom, "artifactId").map(|name| (name, *pom)));
            for (section, profile) in sections(*pom) {
                for module in children(section, "modules/module").iter().filter_map(Node::text) {
                    let module = paths::join(folder, module.trim().trim_end_matches("pom.xml"));
                    listers.entry(module).or_insert((*folder, profile));
                }
            }
        }
        let module = |folder: &'t str| {
            let parent =
                |pom: &Node<'_, '_>| by_name.get(text(*pom, "parent/artifactId")?).copied();
            let lineage: Vec<_> =
                std::iter::successors(poms.get(folder).copied(), parent).take(poms.len()).collect();
            let listed =
                std::iter::successors(Some((folder, None)), |found| listers.get(found.0).copied());
            let listed: Vec<_> = listed.take(poms.len() + 1).collect();
            let mut runs = runs(&lineage);
            for run in &mut runs {
                run.profiles.extend(listed.iter().filter_map(|found| found.1).map(str::to_owned));
            }
            // Spring Boot's parent leaves the choice of tests as it is.
            let has_unknown_parent = lineage.last().is_none_or(|top| {
                text(*top, "parent/artifactId")
                    .is_some_and(|name| name != "spring-boot-starter-parent")
            });
            let elements = || lineage.iter().take(1).flat_map(Node::descendants);
            let is_used = |node: &Node| {
                node.has_tag_name("artifactId")
                    && !node.ancestors().any(|it| it.has_tag_name("dependencyManagement"))
            };
            let used = elements().filter(is_used).filter_map(|node| node.text());
            Module {
                name: lineage
                    .first()
                    .and_then(|pom| text(*pom, "artifactId"))
                    .unwrap_or("")
                    .to_owned(),
                // A POM that does not parse may use any.
                uses: used
                    .chain(lineage.is_empty().then_some("${any}"))
                    .map(|it| it.trim().to_owned())
                    .collect(),
                borrows_sources: elements().any(is_outer_source),
                root: listed.last().map_or(folder, |found| found.0).to_owned(),
                runs,
                has_unknown_parent,
            }
        };
        Self(files().map(|path| (paths::folder(path), module(paths::folder(path)))).collect())
    }

    pub fn name_of(&self, folder: &str) -> Option<&str> {
        let name = self.0.get(folder)?.name.as_str();
        (!name.is_empty() && !name.contains("${")).then_some(name)
    }

    /// `None` if a module may compile the sources of another.
    pub fn graph(&self) -> Option<ProjectGraph> {
        let (mut graph, mut by_name) = (ProjectGraph::default(), FxHashMap::<_, Vec<_>>::default());
        for (&folder, module) in &self.0 {
            by_name.entry(module.name.as_str()).or_default().push(Some(folder));
        }
        let names = || by_name.keys().copied();
        let loose: Vec<_> = names().filter(|name| name.is_empty() || name.contains("${")).collect();
        for (folder, module) in &self.0 {
            graph.add(folder, []);
            for used in &module.uses {
                let others = if used.contains("${") { names().collect() } else { loose.clone() };
                let others = others.into_iter().filter(|name| may_be_same(used, name));
                let found = others.chain([used.as_str()]).filter_map(|name| by_name.get(name));
                graph.add(folder, found.flatten().copied());
            }
        }
        self.0.values().all(|module| !module.borrows_sources).then_some(graph)
    }

    /// For a file with these classes in the module in `folder`. Without any, it is left to Surefire.
    pub fn file(&self, tree: &dyn Tree, folder: &str, classes: &[String]) -> Option<TestFile> {
        let module = self.0.get(folder)?;
        let wrapper = tree.has(&paths::join(&module.root, "mvnw")).then_some("./mvnw");
        let plain = Suite::new(Runner::Maven, &module.root).wrapped(wrapper);
        let claim =
            |run: &Run| classes.iter().map(|class| run.scope.claim(&class.replace('.', "/"))).max();
        let takes = |run: &&Run| claim(run).is_none_or(|claim| claim >= Claim::MayTakeAny);
        let Some(run) = module
            .runs
            .iter()
            .filter(takes)
            .min_by_key(|run| (run.profiles.len(), run.is_failsafe))
        else {
            let is_left_out = module.runs.iter().any(|run| claim(run) == Some(Claim::LeavesOut));
            let is_integration = classes.iter().any(|class| {
                scope_of(FAILSAFE.includes, &[]).claim(&class.replace('.', "/")) == Claim::Takes
            });
            let why = match () {
                () if is_left_out => Some("is excluded by the POM"),
                () if module.runs.is_empty() => Some("is in a module whose tests the POM skips"),
                () if is_integration => {
                    Some("is named for Failsafe, which the POM does not run on it")
                }
                () if module.has_unknown_parent => None,
                () => Some("has a name that Surefire's includes do not match"),
            };
            return Some(TestFile { obstacle: why.map(str::to_owned), ..TestFile::whole(plain) });
        };
        let mut suite = Suite { deselects: run.deselects, ..plain };
        if run.is_failsafe {
            suite.name = "failsafe".to_owned();
            suite.command[1] = "verify".to_owned();
            suite.targets = Some(line(&["-Dtest=none", "-Dsurefire.failIfNoSpecifiedTests=false"]));
        }
        if !run.profiles.is_empty() {
            let name = run.profiles.join(",");
            suite.command.push(format!("-P{name}"));
            suite = suite.on_request(&name, &format!("is run only under the profile `{name}`"));
        }
        let target = if run.is_failsafe { Target::Integration } else { Target::None };
        Some(TestFile { target, ..TestFile::whole(suite) })
    }
}

/// `lineage` is a module's POM, and then those that it inherits from.
fn runs(lineage: &[Node]) -> Vec<Run> {
    let sections: Vec<_> =
        lineage.iter().flat_map(|pom| sections(*pom).into_iter().rev()).collect();
    let mut choices = vec![None];
    choices.extend(sections.iter().map(|section| section.1).filter(Option::is_some));
    let mut runs = Vec::new();
    for profile in choices {
        let active =
            || sections.iter().filter(|one| one.1.is_none() || one.1 == profile).map(|one| one.0);
        let value = |written: &str| -> String {
            let name = written.trim().strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
            let known = name
                .and_then(|name| active().find_map(|one| text(one, &format!("properties/{name}"))));
            known.unwrap_or(written).trim().to_owned()
        };
        for (plugin, is_failsafe) in [(SUREFIRE, false), (FAILSAFE, true)] {
            let declared = |path| -> Vec<_> {
                let all = active().flat_map(|section| children(section, path));
                all.filter(|one| text(*one, "artifactId") == Some(plugin.name)).collect()
            };
            let used = declared("build/plugins/plugin");
            if is_failsafe && used.is_empty() {
                continue;
            }
            let layers = [used, declared("build/pluginManagement/plugins/plugin")].concat();
            let executions: Vec<_> =
                layers.iter().flat_map(|one| children(*one, "executions/execution")).collect();
            let id_of = |execution: &Node| text(*execution, "id").unwrap_or("default").to_owned();
            let mut ids: Vec<_> = executions.iter().map(id_of).collect();
            // A parent from elsewhere may hold Failsafe's executions.
            let is_inherited =
                lineage.last().is_some_and(|top| text(*top, "parent/artifactId").is_some());
            ids.extend(
                (!is_failsafe || (ids.is_empty() && is_inherited))
                    .then(|| DEFAULT_EXECUTION.to_owned()),
            );
            for id in ids {
                let own = executions.iter().filter(|one| id_of(one) == id).chain(&layers);
                let settings: Vec<_> =
                    own.flat_map(|one| children(*one, "configuration")).collect();
                let is_set = |name: &&str| {
                    let property =
                        || active().find_map(|one| text(one, &format!("properties/{name}")));
                    let written = settings.iter().find_map(|one| text(*one, name));
                    written
                        .or_else(|| property().filter(|_| **name != *"skip"))
                        .is_some_and(|written| value(written) == "true")
                };
                if ["skip", "skipTests", "skipITs"][..2 + usize::from(is_failsafe)]
                    .iter()
                    .any(is_set)
                {
                    continue;
                }
                let list = |name| -> Vec<String> {
                    let mut entries = Vec::new();
                    for list in settings.iter().flat_map(|one| children(*one, name)) {
                        let texts =
                            list.descendants().filter(Node::is_text).filter_map(|node| node.text());
                        entries.extend(texts.map(value).filter(|text| !text.is_empty()));
                        if list.attribute("combine.children") != Some("append") {
                            break;
                        }
                    }
                    entries
                };
                let mut includes = list("includes");
                if ["suiteXmlFiles", "includesFile", "test"]
                    .into_iter()
                    .any(|name| !list(name).is_empty())
                {
                    includes.push("${unknown}".to_owned());
                } else if includes.is_empty() {
                    includes = line(plugin.includes);
                }
                runs.push(Run {
                    is_failsafe,
                    profiles: line(profile.as_slice()),
                    scope: scope_of(
                        &Vec::from_iter(includes.iter().map(String::as_str)),
                        &list("excludes"),
                    ),
                    deselects: ["groups", "excludedGroups"].into_iter().any(|name| {
                        !list(name).is_empty()
                            || active()
                                .any(|one| text(one, &format!("properties/{name}")).is_some())
                    }),
                });
            }
        }
    }
    runs
}

fn scope_of(includes: &[&str], excludes: &[String]) -> Scope {
    let pattern = |written: &str| match written
        .strip_prefix("%regex[")
        .and_then(|rest| rest.strip_suffix(']'))
    {
        Some(regex) => Pattern::regex(
            "",
            &format!("^/(?:{})$", regex.trim_end_matches(".class").trim_end_matches('\\')),
        ),
        None if written.contains("${") => None,
        None => {
            let class = [".java", ".class", ".kt", ".*"]
                .iter()
                .fold(written, |rest, end| rest.trim_end_matches(end));
            Pattern::glob("", &format!("**/{}", class.replace('.', "/").trim_start_matches("**/")))
        }
    };
    let entries = |text| -> Vec<&str> {
        if str::contains(text, "%regex[") {
            vec![text]
        } else {
            text.split(',').map(str::trim).collect()
        }
    };
    let (negated, wanted): (Vec<_>, Vec<_>) =
        includes.iter().flat_map(|text| entries(text)).partition(|one| one.starts_with('!'));
    let unwanted =
        excludes.iter().flat_map(|text| entries(text)).chain(negated.iter().map(|one| &one[1..]));
    let mut scope = Scope::default();
    scope.require(wanted.iter().map(|one| pattern(one.split('#').next().unwrap_or(one))));
    scope.exclude(unwanted.filter(|one| !one.contains('#')).map(pattern));
    scope
}
