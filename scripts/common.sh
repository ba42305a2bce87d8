# shellcheck shell=bash
# Sourced by the other scripts: the top folder, messages, and installing Debian packages.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034  # for the scripts that source this file
readonly root build_packages=(gcc libc6-dev make autoconf automake pkg-config zlib1g-dev libdw-dev
    libiberty-dev valgrind)

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
    say "$@"
    exit 2
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    ((status == 0)) || printf '%s\n' "$output" >&2
    return "$status"
}

# install_packages NAME...: installs those that are missing, and says so.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "there is no apt-get here, so install your system's equivalents of: $*"
        return
    fi
    local package missing=() sudo=()
    for package; do
        [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "there is no sudo here; as root, run: apt-get install ${missing[*]}"
        sudo=(sudo)
    fi
    say "installing${sudo:+ with sudo}: ${missing[*]}"
    local apt=("${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
        -o DPkg::Lock::Timeout=300 -o Acquire::Retries=3)
    # One unreachable source fails the update, although the packages may come from another.
    quietly "${apt[@]}" update || say "the package lists could not all be updated; going on"
    quietly "${apt[@]}" install -y --no-install-recommends --no-remove "${missing[@]}"
}
