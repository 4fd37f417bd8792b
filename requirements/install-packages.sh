#!/bin/sh
# Install those of the named Debian or Ubuntu packages that are missing.
set -eu

if ! command -v apt-get > /dev/null; then
    echo "This is not Debian or Ubuntu. Install your system's equivalents of: $*" >&2
    exit 0
fi

missing=
for package in "$@"; do
    dpkg-query --show --showformat '${Status}' "$package" 2> /dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing$missing" >&2
[ "$(id -u)" -eq 0 ] && sudo= || sudo=sudo
# One broken third-party source fails the update, yet the packages may well install.
$sudo apt-get update --quiet || true
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends $missing
