# shellcheck shell=bash
# Ways to install a tool into a folder of its own, target/ci-tools/FOLDER.

ci_tools=$PWD/target/ci-tools

# once FOLDER WANTED COMMAND...: runs the command on an empty folder, unless it holds what is wanted.
once() {
  local folder=$ci_tools/$1 wanted=$2
  shift 2
  [ "$(cat "$folder/.installed" 2>/dev/null)" = "$wanted" ] && return
  mkdir -p "${folder%/*}" && rm -rf "$folder" && "$@" && echo "$wanted" >"$folder/.installed"
}

# from_conda FOLDER PACKAGE...
from_conda() {
  once "$1" "$*" micromamba create --quiet --yes --prefix "$ci_tools/$1" --channel conda-forge "${@:2}"
}

# from_pypi FOLDER PACKAGE...
from_pypi() {
  once "$1" "$*" pip_install "$ci_tools/$1" "${@:2}"
}

pip_install() {
  python3 -m venv "$1" && "$1/bin/pip" install --quiet "${@:2}"
}

# from_npm FOLDER ARGUMENT...
from_npm() {
  once "$1" "$*" npm install --prefix "$ci_tools/$1" --no-audit --no-fund --loglevel error "${@:2}"
}

# from_package_json FOLDER FILE
from_package_json() {
  once "$1" "$(cat "$2")" npm_install "$ci_tools/$1" "$2"
}

npm_install() {
  mkdir "$1" && cp "$2" "$1" &&
    npm install --prefix "$1" --no-audit --no-fund --ignore-scripts --loglevel error
}

# from_apt PACKAGE...: for what only the system's packages have.
from_apt() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}
