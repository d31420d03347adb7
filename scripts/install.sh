# shellcheck shell=bash
# Installs what the other scripts need. They source this file.

tools="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/target/tools"

# install_debian PACKAGE...: installs those that are missing.
install_debian() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get. Install its equivalent of: $*" >&2
        return 1
    fi
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for package in "$@"; do
        [[ "$(dpkg-query -Wf '${Status}' "$package" 2>/dev/null)" == *"ok installed"* ]] || missing+=("$package")
    done
    [ "${#missing[@]}" != 0 ] || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
    "${apt[@]}" update >&2 && "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# install_conda NAME PACKAGE...: makes $tools/NAME a prefix with these packages of conda-forge.
install_conda() {
    local prefix="$tools/$1"
    shift
    [ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "Install micromamba (https://mamba.readthedocs.io), which gets from conda-forge: $*" >&2
        return 1
    fi
    echo "Installing from conda-forge into $prefix: $*" >&2
    rm -rf "$prefix"
    micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2 &&
        echo "$*" >"$prefix/.packages"
}

# install_pypi NAME PACKAGE...: makes $tools/NAME a folder with these packages of PyPI.
install_pypi() {
    local folder="$tools/$1"
    shift
    [ "$(cat "$folder/.packages" 2>/dev/null)" != "$*" ] || return 0
    python3 -m pip --version >/dev/null 2>&1 || install_debian python3-pip
    echo "Installing from PyPI into $folder: $*" >&2
    rm -rf "$folder"
    python3 -m pip install -q --disable-pip-version-check --target "$folder" "$@" >&2 &&
        echo "$*" >"$folder/.packages"
}

# use_nvrtc 12|13: later programs find that version of NVIDIA's compiler, and no other.
use_nvrtc() {
    local packages=([12]="nvidia-cuda-nvrtc-cu12==12.*" [13]="nvidia-cuda-nvrtc==13.*")
    install_pypi "nvrtc-$1" "${packages[$1]}"
    LD_LIBRARY_PATH=$(dirname "$tools/nvrtc-$1"/nvidia/*/lib/libnvrtc.so."$1")
    export LD_LIBRARY_PATH
}
