#!/usr/bin/env bash
# Builds the acceptance catalogs, compares them with their expected verdicts, and looks for leaks.
# usage: acceptance.sh BINARY FOLDER
set -euo pipefail

binary=$1 shared=$2 sites=$(mktemp -d)
trap 'rm -rf "$sites"' EXIT

# absent SITE PATTERN
absent() {
  local status=0
  grep -rlE "$2" "$sites/$1" || status=$?
  ((status == 1)) || { echo "$1 holds $2" >&2 && exit 1; }
}

for name in published llvm-host rules checkout; do
  "$binary" build "$shared/catalogs/$name" -o "$sites/$name"
  python3 "$shared/tools/compare.py" "$shared/catalogs/$name/expected.json" "$sites/$name"
done
"$binary" import "$shared/catalogs/checkout" "$sites/imported"
"$binary" build "$sites/imported"
diff -r "$sites/checkout" "$sites/imported/site"

absent llvm-host qbuilder7
absent rules 'lmoreau3|cn0931|tuolumne2207|Under embargo|issues/hidden'
absent checkout 'set-aside|end site'
grep -rqF 'k.c:12: test failed on tuolumne' "$sites/rules"
shellcheck "$sites"/{published,checkout}/files/*/run.sh "$sites/rules/files/markup/run.sh"
