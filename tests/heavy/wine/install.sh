#!/usr/bin/env bash
# The README's `pip install .`, with Windows' Python under Wine. All of it goes into build/windows.
set -euo pipefail
windows=$PWD/build/windows
export WINEPREFIX=$windows/wine WINEDEBUG=-all

# Python under Wine cannot start if its output goes to a file.
piped_wine() { wine "$@" < /dev/null 2>&1 | cat; }

if [ ! -x "$windows/venv/Scripts/pip.exe" ]; then
    command -v micromamba > /dev/null || { echo "Install micromamba, which fetches Windows' Python." >&2; exit 1; }
    # Python 3.12 calls a function that Wine 8 lacks.
    micromamba create --quiet --yes --prefix "$windows/python" --platform win-64 --channel conda-forge python=3.11
    piped_wine winecfg -v win10
    piped_wine build/windows/python/python.exe -m venv build/windows/venv
fi

# Libraries in Rust, such as wasmtime, take random bytes from a DLL that Windows 10 has and Wine 8 lacks.
clang --target=x86_64-windows -fuse-ld=lld -shared -nostdlib -x c /dev/null \
    -Wl,/noentry,/export:ProcessPrng=advapi32.SystemFunction036 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"

rm -rf "$windows/clone"
mkdir "$windows/clone"
cp -r exporter firmware host LICENSE README.md pyproject.toml "$windows/clone"
cd "$windows/clone"
piped_wine ../venv/Scripts/pip.exe install --quiet .
