//! What Laravel does by custom.

use crate::extract::{SpelledHandler, SpelledRoute};
use crate::lang::clients::{TEST_CLIENT_CHANNEL, test_request};
use crate::link::{Customs, DeclRef, Frameworks, Linker, Meant};

pub const FRAMEWORKS: Frameworks =
    Frameworks { customs: Some(&Laravel), import_extensions: &["php"], ..Frameworks::NONE };

struct Laravel;

impl Customs for Laravel {
    fn meaning<'a>(
        &self,
        _linker: &mut Linker<'a>,
        sender: DeclRef<'a>,
        channel: &str,
        written: &str,
    ) -> Option<Vec<Meant<'a>>> {
        (channel == TEST_CLIENT_CHANNEL).then(|| test_request(sender.file, written))
    }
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
