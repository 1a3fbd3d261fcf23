//! The dependencies whose types are declared, and what counts as none.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::PYTHON;
use super::resolver::STANDARD_MODULES;
use crate::lang::dependency;
use crate::link::policy::Dependency;

pub static DEPENDENCIES: [Dependency; 8] = [
    dependency!(
        PYTHON,
        "django.db.models django.contrib.auth django.contrib.contenttypes \
         django.contrib.gis.db.models django.shortcuts",
        "python/prelude.django_models.pyi"
    ),
    dependency!(
        PYTHON,
        "django.http django.core.handlers django.test django.utils.functional django.views \
         rest_framework.request rest_framework.test rest_framework.views",
        "python/prelude.django_requests.pyi"
    ),
    dependency!(PYTHON, "sqlalchemy flask_sqlalchemy", "python/prelude.sqlalchemy.pyi"),
    dependency!(PYTHON, "sqlmodel", "python/prelude.sqlmodel.pyi"),
    dependency!(PYTHON, "pydantic pydantic_settings", "python/prelude.pydantic.pyi"),
    dependency!(PYTHON, "attr attrs", "python/prelude.attrs.pyi"),
    dependency!(PYTHON, "factory", "python/prelude.factory_boy.pyi"),
    dependency!(PYTHON, "flask flask_login werkzeug.local", "python/prelude.flask.pyi"),
];

/// Whether a path is one of the standard library, which hands back only what it is given.
pub fn is_standard(path: &str) -> bool {
    /// These load whatever a file or a name says.
    const LOADERS: [&str; 5] = ["importlib", "pickle", "pkgutil", "runpy", "shelve"];
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let builtins = include_str!("../../../queries/python/builtins.txt");
        let lists = [STANDARD_MODULES, builtins, "literal number typing_extensions"];
        let names = lists.into_iter().flat_map(str::split_ascii_whitespace);
        names.filter(|name| !LOADERS.contains(name)).collect()
    });
    NAMES.contains(path.split('.').next().unwrap_or(path))
}
