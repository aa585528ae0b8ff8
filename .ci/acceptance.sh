#!/usr/bin/env bash
# Checks a binary against the acceptance catalogs and cases, and looks for leaks in their sites.
# usage: acceptance.sh BINARY FOLDER
set -euo pipefail

binary=$1
shared=$2
sites=$(mktemp -d)
trap 'rm -rf "$sites"' EXIT

# absent NAME PATTERN: fails if that site or file holds the pattern, or if it cannot be searched.
absent() {
  local status=0
  grep -rlE "$2" "$sites/$1" || status=$?
  ((status == 1)) || { echo "$1 holds $2" >&2 && exit 1; }
}

for name in published llvm-host h200 rules checkout; do
  "$binary" build "$shared/catalogs/$name" -o "$sites/$name"
  python3 "$shared/tools/compare.py" "$shared/catalogs/$name/expected.json" "$sites/$name"
done

# Every control of this checkout passes wherever it ran.
"$binary" build "$shared/catalogs/live-shapes" -o "$sites/live-shapes"
"$binary" check "$shared/catalogs/live-shapes" 2>"$sites/live-shapes.txt"
absent live-shapes.txt 'control .* fails with|controls fail'

# An imported checkout gives the same site as the checkout itself.
for name in checkout live-shapes; do
  "$binary" import "$shared/catalogs/$name" "$sites/imported-$name"
  "$binary" build "$sites/imported-$name"
  diff -r "$sites/$name" "$sites/imported-$name/site"
done

# The rows of a broken install change no verdict.
for rows in "$shared"/catalogs/h200/broken/*.jsonl; do
  catalog=$sites/$(basename "$rows" .jsonl)
  cp -r --no-preserve=mode "$shared/catalogs/h200" "$catalog"
  cp "$rows" "$catalog/rows/"
  "$binary" build "$catalog"
  node "$(dirname "$0")/same-verdicts.js" "$sites/h200" "$catalog/site"
done

for name in signatures campaigns privacy directives; do
  python3 "$shared/tools/cases.py" "$binary" "$shared/cases/$name.toml"
done
node "$(dirname "$0")/search-cases.js" "$binary" "$shared"

# Private names and hidden text are gone, and a public name that looks like a private one stays.
absent llvm-host qbuilder7
absent rules 'lmoreau3|cn0931|tuolumne2207|Under embargo|issues/hidden'
absent checkout '[^-]set-aside|--set-aside|end site'
grep -rqF 'k.c:12: test failed on tuolumne' "$sites/rules"
shellcheck "$sites"/{published,checkout}/files/*/run.sh "$sites/rules/files/markup/run.sh"
