#!/usr/bin/env bash
# Drops the results of Clang 16 from a copy of the example, and has `run` measure them again: once
# straight through, and once with a kill midway. Both must give the verdicts that were dropped.
#
# usage: example.sh BINARY [OPTION OF RUN...]
# It needs `examples/llvm-host/install-compilers.sh 16`.
set -euo pipefail

binary=$(realpath "$1")
example=$(realpath "$(dirname "$0")/../examples/llvm-host")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# What a killed run leaves behind goes away with the rest.
export TMPDIR=$scratch

copy=$scratch/example
rows=$copy/rows/clang16-host.jsonl
campaign=("$binary" run clang16 host --catalog "$copy" "${@:2}")

fail() {
  echo "example.sh: $1" >&2
  exit 1
}

# Prints the issue and the variant of each row of a file, sorted.
programs_in() {
  perl -MJSON::PP -nE '$row = decode_json($_); say "$row->{case} $row->{variant}"' "$1" | sort
}

drop_the_release() {
  rm "$rows"
  if "$binary" diff "$example" "$copy" --fail-on change >/dev/null; then
    fail 'dropping the rows changed nothing'
  fi
}

# The verdicts are the example's again, and each of its programs has exactly one row.
check_the_column() {
  "$binary" diff "$example" "$copy" --fail-on change || fail 'the verdicts differ'
  diff <(programs_in "$example/rows/clang16-host.jsonl" | uniq) <(programs_in "$rows") ||
    fail 'a program was lost, or ran twice'
}

kill_a_campaign_midway() {
  # With job control the campaign gets a process group of its own, which is killed as a whole.
  set -m
  "${campaign[@]}" </dev/null &
  local group=$!
  set +m
  until [[ -f $rows ]] && (($(wc -l <"$rows") >= 8)); do
    kill -0 "$group" || fail 'the campaign ended before it could be killed'
    sleep 0.05
  done
  kill -KILL -- "-$group"
  if wait "$group"; then fail 'the campaign ended before it was killed'; fi
}

cp -r "$example" "$copy"

drop_the_release
"${campaign[@]}" >/dev/null
check_the_column

drop_the_release
kill_a_campaign_midway
cp "$rows" "$scratch/before-the-kill"
"${campaign[@]}" >/dev/null
check_the_column
cmp --bytes "$(wc -c <"$scratch/before-the-kill")" "$scratch/before-the-kill" "$rows" ||
  fail 'the rows from before the kill were changed'

echo 'The dropped release is back, with and without a kill.'
