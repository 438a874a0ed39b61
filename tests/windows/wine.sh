#!/usr/bin/env bash
# Installs a wheel of this tree into real Windows Python under Wine, and runs the workstation's commands there.
# Needs wine, micromamba and 2 GB. The Python and the downloads are kept in a cache. Arguments go to pytest.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
python=${PYTHON:-$root/.venv/bin/python}
# Not in the tree: Wine links to the root of the disk, and setuptools would search all of it for packages.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/omnipass-wine
export WINEPREFIX=$cache/prefix WINEDEBUG=-all
# Wine's own C library lacks functions that numpy calls, and its debugger would leave a crashed test hanging.
export WINEDLLOVERRIDES='ucrtbase=n,b;winedbg.exe=d'
trap 'wineserver --kill || true' EXIT

if [ ! -e "$cache/python/python.exe" ]; then
    micromamba create --yes --quiet --prefix "$cache/python" --platform win-64 --channel conda-forge python=3.12
    rm "$cache/python/DLLs/_wmi.pyd" # Wine 8 lacks a call that it makes.
fi
sed -i 's/hasattr(_winapi, "CopyFile2")/False/' "$cache/python/Lib/shutil.py" # Wine 8 lacks this call too.
[ -d "$WINEPREFIX" ] || WINEDLLOVERRIDES='mscoree,mshtml=' wine winecfg -v win10 2>/dev/null

rm -rf "$root/build/lib" "$cache"/wheels/omnipass-* # setuptools would ship whatever an earlier build left there.
"$python" -m pip wheel --quiet --no-deps --wheel-dir "$cache/wheels" "$root"
wheel=$(echo "$cache"/wheels/omnipass-*.whl)
# This pip judges markers by Linux, so what only Windows needs is named here. Windows' own pip then does the install.
"$python" -m pip download --quiet --dest "$cache/wheels" --platform win_amd64 --python-version 3.12 \
    --only-binary=:all: "$wheel[test]" colorama tzdata setuptools
export PIP_NO_INDEX=1 PIP_FIND_LINKS=Z:$cache/wheels PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_COMPILE=0
windows() { env -u PYTHONPATH wine "$@" </dev/null 2>&1 | cat; }
rm -rf "$cache/venv"
windows "$cache/python/python.exe" -m venv "Z:$cache/venv"
windows "$cache/venv/Scripts/pip.exe" install --quiet --prefer-binary "Z:$wheel"

cd "$root"
OMNIPASS_WINDOWS_VENV=$cache/venv "$python" -m pytest -q tests/windows/wine_checks.py "$@"
