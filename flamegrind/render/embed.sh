#!/bin/sh
# Usage: embed.sh NAME FILE...
# Prints a C definition of NAME as the files' text. Scripts are joined into one: their imports and
# exports go, so each must follow those it imports, and top-level names must differ. Comments that
# fill their lines go too.
set -eu

name=$1
shift
text=$(cat "$@")
printf 'static const char %s[] =\n' "$name"
printf '%s\n' "$text" | sed \
    -e '/^import .*;$/d' -e '/^import {$/,/;$/d' -e 's/^export //' \
    -e '/^ *\/\/ /d' -e '/^ *\/\*[^/]*\*\/$/d' -e '/^ *\/\*\*$/,/\*\/$/d' -e '/^$/d' \
    -e 's/[\\"?]/\\&/g' -e 's/^/"/' -e 's/$/\\n"/'
echo ';'
