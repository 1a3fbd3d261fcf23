//! What Python, its library and its runners do without the code saying so.

use super::{Python, is_standard};
use crate::facts::is_of_package;
use crate::lang::testing::{Ecosystem, files};

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["python"],
    open: |tree| Box::new(Python::new(tree)),
    markers: MARKERS,
    is_project_file: |name| {
        MARKERS.contains(&name)
            || PROJECT_FILES.contains(&name)
            || ((name.contains("requirements") || name.starts_with("constraints"))
                && matches!(files::extension(name), "txt" | "in"))
    },
    directives: &["-*- coding", "coding:", "coding="],
    is_duck_typed: true,
    imports_run_code: true,
    initialises_on_load: true,
    class_bodies_run: true,
    is_special_method: |method| {
        let name = method.name();
        (name.starts_with("__") && name.ends_with("__")) || PROTOCOL_METHODS.contains(&name)
    },
    is_hook: |name| name.starts_with("pytest") || HOOKS.contains(&name),
    module_fallback: Some("__getattr__"),
    subclass_hook: Some("__init_subclass__"),
    passive_bases: &[
        "object",
        "ABC",
        "Generic",
        "Protocol",
        "NamedTuple",
        "TypedDict",
        "Enum",
        "IntEnum",
        "StrEnum",
        "Flag",
        "IntFlag",
        "Exception",
        "ValueError",
        "TypeError",
        "KeyError",
        "RuntimeError",
        "str",
        "int",
        "tuple",
        "dict",
        "list",
        "set",
    ],
    has_search_paths: true,
    keeps_documentation: true,
    is_standard,
    is_inert: |path| {
        let is_in = |packages: &[&str]| packages.iter().any(|package| is_of_package(path, package));
        (is_standard(path) && !is_in(KEEPING_MODULES)) || is_in(WRAPPING_PACKAGES)
    },
    is_foreign_fixture: |name| PLUGIN_FIXTURES.iter().any(|start| name.starts_with(start)),
    ..Ecosystem::PLAIN
};

pub(super) const MARKERS: &[&str] =
    &["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini"];
const PROJECT_FILES: &[&str] = &[
    ".pytest.ini",
    "pytest.toml",
    ".pytest.toml",
    "Pipfile",
    "Pipfile.lock",
    "poetry.lock",
    "uv.lock",
    "pdm.lock",
    "pylock.toml",
    "noxfile.py",
    "sitecustomize.py",
    ".python-version",
    ".coveragerc",
    "MANIFEST.in",
];
/// What the standard library calls on the files and mappings that it is given.
const PROTOCOL_METHODS: &[&str] =
    &["read", "readline", "readinto", "write", "flush", "seek", "tell", "fileno", "isatty", "keys"];
/// The standard modules that keep what they are given, or call any of its methods.
const KEEPING_MODULES: &[&str] = &[
    "atexit",
    "codecs",
    "copyreg",
    "logging",
    "signal",
    "threading",
    "multiprocessing",
    "asyncio",
    "xml",
    "xmlrpc",
    "socketserver",
    "sqlite3",
    "sys",
    "importlib",
];
/// The packages whose decorators and functions hand their result to the caller alone.
const WRAPPING_PACKAGES: &[&str] = &[
    "attr",
    "attrs",
    "backoff",
    "beartype",
    "cachetools",
    "celery.shared_task",
    "click",
    "decorator",
    "deprecated",
    "django.contrib.admin.action",
    "django.contrib.admin.display",
    "django.contrib.admin.views",
    "django.contrib.auth.decorators",
    "django.db.transaction",
    "django.template.defaultfilters",
    "django.test",
    "django.utils",
    "django.views.decorators",
    "django_ratelimit",
    "drf_spectacular.utils",
    "drf_yasg.utils",
    "flask_login",
    "freezegun",
    "hypothesis",
    "jax",
    "mock",
    "numba",
    "numpy",
    "pandas.testing",
    "pydantic",
    "pytest",
    "rest_framework.decorators",
    "tenacity",
    "time_machine",
    "torch",
    "typeguard",
    "werkzeug.utils",
    "wrapt",
];
/// How the names start of the fixtures by which plugins are configured.
const PLUGIN_FIXTURES: &[&str] = &[
    "aiohttp_",
    "alembic_",
    "anyio_backend",
    "base_url",
    "browser_",
    "capabilities",
    "celery_",
    "chrome_options",
    "django_",
    "docker_",
    "driver_",
    "event_loop",
    "firefox_options",
    "httpserver_",
    "live_server",
    "postgresql_",
    "pytestbdd_",
    "snapshot",
    "use_celery",
    "vcr",
];
const HOOKS: &[&str] = &[
    "setup_module",
    "teardown_module",
    "setup_function",
    "teardown_function",
    "setUpModule",
    "tearDownModule",
    "load_tests",
    "collect_ignore",
    "collect_ignore_glob",
    "__all__",
    "__path__",
    "urlpatterns",
];
