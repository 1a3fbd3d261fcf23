//! What Laravel does by custom.

use crate::base::paths;
use crate::extract::{SpelledHandler, SpelledRoute};
use crate::lang::clients::{TEST_CLIENT_CHANNEL, test_request};
use crate::link::{Customs, DeclRef, Frameworks, Linker, Meant, SourceFile};

pub const FRAMEWORKS: Frameworks = Frameworks {
    served_by_path,
    customs: Some(&Laravel),
    import_extensions: &["php"],
    ..Frameworks::NONE
};

/// Served by each template under its name.
const VIEW_CHANNEL: &str = "blade view";

struct Laravel;

impl Customs for Laravel {
    fn meaning<'a>(
        &self,
        _linker: &mut Linker<'a>,
        sender: DeclRef<'a>,
        channel: &str,
        written: &str,
    ) -> Option<Vec<Meant<'a>>> {
        // A package's name stands before `::`.
        let name = || written.rsplit("::").next().unwrap_or(written).replace('.', "/");
        let names = match channel {
            TEST_CLIENT_CHANNEL => return Some(test_request(sender.file, written)),
            "view" => vec![name()],
            "component" => {
                vec![format!("components/{}", name()), format!("components/{}/index", name())]
            }
            _ => return None,
        };
        Some(names.into_iter().map(|name| Meant::Address(VIEW_CHANNEL, name)).collect())
    }
}

/// `users/form` for `resources/views/users/form.blade.php`.
fn served_by_path(file: &SourceFile) -> Vec<(&'static str, String)> {
    let name = file.path.strip_suffix(".blade.php").and_then(|path| paths::below(path, "views"));
    Vec::from_iter(name.map(|name| (VIEW_CHANNEL, name.to_owned())))
}

/// `App.Http.Controllers.UserController.show` for `UserController@show`.
pub fn handler_path(handler: &SpelledHandler) -> Option<String> {
    Some(format!("App.Http.Controllers.{}", handler.action.replace(['@', '/', '\\'], ".")))
}

/// The names of its groups in a row. A resource adds its own, unless `names` does, and the action.
pub fn route_name(nodes: &[SpelledRoute], action: Option<&str>) -> Option<String> {
    let mut name: String = nodes.iter().map(|node| node.alias).collect();
    if let Some(action) = action {
        if !nodes.iter().any(|node| node.word == "names") {
            name.extend(nodes.last()?.path.trim_end_matches('/').rsplit('/').next());
        }
        name.extend([".", action]);
    }
    (!name.is_empty() && !name.ends_with('.')).then_some(name)
}
