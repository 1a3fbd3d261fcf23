//! Python's distributions, and the modules that they install.

mod locks;
mod manifests;
mod requirements;

use crate::lang::python::package_names::PACKAGE_NAMES;
use crate::lang::testing::packages::{Imports, Packages, Uses, is_listed, rows};

pub static PACKAGES: Packages = Packages {
    ecosystem: &super::ECOSYSTEM,
    manifest: |tree, path| manifests::read(tree, path).or_else(|| requirements::read(tree, path)),
    lock: |tree, path| locks::read(tree, path).or_else(|| requirements::compiled(tree, path)),
    locks: &["uv.lock", "poetry.lock", "pdm.lock"],
    loaded: LOADED,
    idle: IDLE,
    uses: Uses::Imports(Imports { names: &PACKAGE_NAMES, modules, needs: NEEDS }),
};

/// Runners with their parts and plugins, builds, drivers, and what libraries use if it is there.
const LOADED: &str = "\
    *pytest* pluggy iniconfig exceptiongroup execnet coverage nose* tox tox-* nox hypothesis anyio \
    faker typeguard time-machine requests-mock respx syrupy inline-snapshot pyfakefs xdoctest \
    python pip setuptools* wheel cython maturin pybind11 hatchling flit-core poetry-core \
    django* *-django asgiref sqlparse whitenoise psycopg* pg8000 asyncpg mysqlclient pymysql \
    mysql-connector* aiomysql aiosqlite oracledb cx-oracle pyodbc pymssql greenlet gevent eventlet \
    uvloop httptools hiredis tzdata python-dotenv python-multipart email-validator argon2-cffi \
    bottleneck numexpr pyarrow fastparquet openpyxl xlrd tables h5netcdf netcdf4 lxml html5lib \
    chardet charset-normalizer brotli* zstandard h2 pysocks";

const IDLE: &str = "\
    ruff black isort flake8 flake8-* pep8-naming pycodestyle pyflakes pydocstyle pylint pylint-* \
    autopep8 autoflake yapf pyupgrade bandit vulture codespell typos yamllint djlint zizmor \
    mypy pyright basedpyright pyrefly ty pytype types-* *-stubs pre-commit pre-commit-* prek \
    pip-audit safety pip-tools pip-compile-multi twine build check-manifest bump2version \
    bumpversion bump-my-version tbump towncrier scriv commitizen python-semantic-release \
    sphinx-autobuild sphinx-lint sphinx-rtd-theme *-sphinx-theme *-sphinx-themes furo doc8 \
    mkdocs mkdocs-* mkdocstrings* pdoc pdoc3 codecov coveralls";

/// Distributions, and the modules of theirs that their names do not tell.
const MODULES: &str = "\
    pyyaml: yaml
    pillow: pil
    beautifulsoup4: bs4
    scikit-learn: sklearn
    scikit-image: skimage
    opencv-*: cv2
    attrs: attr
    matplotlib: mpl_toolkits pylab
    pymongo: bson gridfs
    pyjwt: jwt
    pyopenssl: openssl
    pynacl: nacl
    pyzmq: zmq
    pyserial: serial
    pygithub: github
    gitpython: git
    pymupdf: fitz
    pycryptodome: crypto
    pycryptodomex: cryptodome
    dnspython: dns
    grpcio: grpc
    protobuf google-*: google
    googleapis-* google-api-python-client: googleapiclient
    azure-*: azure
    opentelemetry-*: opentelemetry
    ruamel-*: ruamel
    zope-*: zope
    factory-boy: factory
    websocket-client: websocket
    markdown-it-py: markdown_it
    msgpack-python: msgpack
    kafka-python: kafka
    vcrpy: vcr";

const NEEDS: &str = "\
    pytest _pytest: packaging pygments tomli colorama attrs
    yaml toml tomli tomlkit six attr attrs idna certifi packaging markupsafe itsdangerous blinker:
    pytz simplejson ujson orjson msgpack typing_extensions pygments platformdirs mock numpy:
    click tqdm: colorama
    tabulate: wcwidth
    dateutil: six
    jinja2: markupsafe babel
    werkzeug: markupsafe colorama watchdog cryptography
    flask: werkzeug jinja2 markupsafe itsdangerous click blinker colorama importlib-metadata
    requests urllib3: urllib3 idna certifi simplejson pyopenssl cryptography
    pydantic: pydantic-core annotated-types typing-*
    scipy: numpy";

/// As indexes compare them.
fn normalise(name: &str) -> String {
    let parts = name.split(['-', '_', '.']).filter(|part| !part.is_empty());
    Vec::from_iter(parts).join("-").to_lowercase()
}

/// That of a requirement such as `Flask[async]>=3`. A path or an address has none.
fn name_of(requirement: &str) -> Option<String> {
    let requirement = requirement.trim();
    let end = requirement.find(|it: char| !it.is_alphanumeric() && !"-_.".contains(it));
    let (name, rest) = requirement.split_at(end.unwrap_or(requirement.len()));
    let is_file = is_listed("*.whl *.zip *.gz", name);
    (name.starts_with(char::is_alphanumeric) && !is_file && !rest.starts_with([':', '/', '+']))
        .then(|| normalise(name))
}

fn modules(distribution: &str) -> Vec<String> {
    let known = rows(MODULES).filter(|row| is_listed(row.0, distribution));
    let known = known.flat_map(|row| row.1.split_ascii_whitespace());
    let own = [distribution].into_iter().chain(distribution.strip_prefix("python-"));
    own.chain(known).map(|name| name.replace('-', "_")).collect()
}
