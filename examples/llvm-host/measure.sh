#!/usr/bin/env bash
# Measures this catalog again, with the run.sh scripts that its own site publishes, and replaces its rows.
# Each program runs three times and each control once. install-compilers.sh installs the compilers.
set -euo pipefail

catalog=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
generate() { cargo run --quiet --release --manifest-path "$catalog/../../Cargo.toml" -- "$@"; }

# measure ROWS SCRIPT ARGUMENT...: any verdict will do, but a run that leaves no row stops the campaign.
measure() {
  local log
  log=$(bash "${@:2}" --row "$1" 2>&1) || true
  [[ $log == *'row appended'* ]] || { printf '%s\n' "$log" >&2 && exit 1; }
}

generate build "$catalog" -o "$scratch/site"
mkdir "$scratch/rows"
for folder in "$scratch"/site/files/*; do
  toolchains=(clang14 clang16 clang19 clang22)
  [[ -f $folder/repro.c ]] || toolchains=(flang19 flang22)
  echo "${folder##*/}" >&2
  for toolchain in "${toolchains[@]}"; do
    for environment in a b d; do
      measure "$scratch/rows/$toolchain.jsonl" "$folder/run.sh" "$toolchain" host --env "$environment"
    done
    for control in "$folder"/*.{c,f90}; do
      id=$(basename "${control%.*}")
      [[ ! -f $control || $id == repro ]] || measure "$scratch/rows/$toolchain.jsonl" "$folder/run.sh" "$toolchain" host --control "$id"
    done
  done
done
mkdir -p "$catalog/rows"
mv "$scratch"/rows/*.jsonl "$catalog/rows/"
generate diff "$scratch/site" "$catalog"
