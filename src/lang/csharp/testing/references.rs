//! The projects that each project of MSBuild's refers to.

use roxmltree::Document;
use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::lang::testing::project_graph::ProjectGraph;
use crate::lang::testing::{Tree, files};

/// `projects` are the paths of the project files. `None` if it is not known who compiles a source.
pub fn graph(tree: &dyn Tree, projects: &[&str]) -> Option<ProjectGraph> {
    // A path may have properties in it, so only its last part is compared.
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    for path in projects {
        by_name.entry(name_of(path).to_lowercase()).or_default().push(paths::folder(path));
    }
    let folders: Vec<_> = projects.iter().map(|path| paths::folder(path)).collect();
    let around = |path: &str| {
        Vec::from_iter(folders.iter().copied().filter(|it| paths::is_inside(path, it)))
    };
    let shared =
        tree.paths().iter().filter(|it| matches!(files::extension(it), "props" | "targets"));
    let mut graph = ProjectGraph::default();
    for path in projects.iter().copied().chain(shared.map(String::as_str)) {
        let (folder, is_project) = (paths::folder(path), path.ends_with(".csproj"));
        let document = Document::parse(tree.read(path)?).ok()?;
        // A project also compiles the sources of those inside its folder.
        let (mut uses, mut sharers) =
            (Vec::new(), if is_project { around(path) } else { Vec::new() });
        for item in document.descendants() {
            let included = item.attribute("Include").unwrap_or("").replace('\\', "/");
            for one in included.split(';').map(str::trim).filter(|one| !one.is_empty()) {
                let named = |name: &str| by_name.get(&name.to_lowercase());
                match item.tag_name().name() {
                    "ProjectReference" => match named(name_of(one)) {
                        Some(found) => uses.extend(found.iter().copied().map(Some)),
                        None => uses.push(None),
                    },
                    "Reference" | "PackageReference" => {
                        let name =
                            paths::file_name(one.split(',').next()?).trim_end_matches(".dll");
                        uses.extend(named(name).into_iter().flatten().copied().map(Some));
                    }
                    "Compile" if one.contains(['$', '@']) || !is_project => return None,
                    "Compile" => {
                        let fixed = paths::join(folder, one.split('*').next()?);
                        sharers.extend(folders.iter().filter(|it| paths::is_within(&fixed, it)));
                        sharers.extend(folders.iter().filter(|it| paths::is_inside(it, &fixed)));
                    }
                    _ => {}
                }
            }
        }
        // Any project may import a shared file.
        for user in if is_project { std::slice::from_ref(&folder) } else { &folders } {
            graph.add(user, uses.iter().copied());
        }
        for sharer in sharers {
            graph.add(folder, [Some(sharer)]);
            graph.add(sharer, [Some(folder)]);
        }
    }
    Some(graph)
}

pub fn name_of(project: &str) -> &str {
    paths::file_name(project).trim_end_matches(".csproj")
}
