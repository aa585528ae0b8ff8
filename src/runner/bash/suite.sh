# ---- Main ----

usage() {
  echo 'usage: bash SUITE.sh TOOLCHAIN TARGET [OPTION...]'
  cat <<'END'
  --list               print the ids of the issues, and run nothing
  --only ID            run only this issue; may be repeated
  --shard I/N          run only the I-th of N parts, from 1 to N
  --junit FILE         write the results as JUnit XML
  --fail-on any|new    new: an issue that is still there does not make the exit status 1
  --verbose            show each issue's commands and output
END
  common_usage
  printf '%s\n\n' 'exit status: 1 an issue shows, else 125 one had no result, else 0'
  list_toolchains
}

read_own_switch() {
  case $1 in
    --list) only_list=true ;;
    --verbose) verbose=true ;;
    *) return 1 ;;
  esac
}

read_own_option() {
  case $1 in
    --only) wanted+=("$2") ;;
    --junit) junit_file=$2 ;;
    --fail-on)
      is_among "$2" any new || give_up '--fail-on takes any or new'
      fail_on=$2
      ;;
    --shard)
      shard=${2%/*} shards=${2#*/}
      if [[ ! $2 =~ ^[1-9][0-9]*/[1-9][0-9]*$ ]] || ((shard > shards)); then
        give_up '--shard takes I/N, with I from 1 to N'
      fi
      ;;
    *) return 1 ;;
  esac
}

# Sets $chosen: this shard of the issues that were asked for.
choose_issues() {
  local index
  for issue in "${wanted[@]}"; do
    is_among "$issue" "${issues[@]}" || give_up "there is no issue $issue: see --list"
  done
  ((${#wanted[@]})) || wanted=("${issues[@]}")
  chosen=()
  for ((index = shard - 1; index < ${#wanted[@]}; index += shards)); do
    chosen+=("${wanted[index]}")
  done
}

# Whether the loaded issue can be run as asked. If not, $reason says why.
is_applicable() {
  if ! is_among "$variant" repro "${controls[@]}"; then
    reason="it has no control $variant"
    return 1
  fi
  compiler='' reason="the catalog has no recipe of $toolchain for ${steps[0]}"
  load_compiler "${steps[0]}"
  [[ -n $compiler ]]
}

list_issues() {
  ((${#operands[@]} == 0)) || choose_toolchain
  for issue in "${chosen[@]}"; do
    load_issue
    if ((${#operands[@]} == 0)) || is_applicable; then printf '%s\n' "$issue"; fi
  done
}

# Each probe that is needed runs first, so that what it says comes before the results.
probe_all() {
  local name
  for issue in "${chosen[@]}"; do
    load_issue
    is_applicable || continue
    for name in "${probes[@]}"; do probe "$name"; done
  done
}

# Runs $issue. Sets $result and $reason, and $counts_as: passed, failed, error or skipped.
try_issue() {
  load_issue
  : >"$work/transcript"
  if ! is_applicable; then
    result='skipped' counts_as=skipped
  elif ! attempt try_program >"$work/transcript"; then
    result='could not tell' counts_as=error
  else
    compare_with_catalog "$(<"$work/verdict")"
  fi
}

# compare_with_catalog VERDICT. $before is what the catalog knows of this toolchain on this
# target: fails, intermittent, correct, another-way or unknown.
compare_with_catalog() {
  reason='' before=unknown
  load_before
  case $before/$1 in
    correct/reproduced) result='newly failing' counts_as=failed ;;
    correct/another-way | correct/nothing-to-compare)
      result='newly failing' counts_as=failed reason='it fails another way'
      ;;
    */reproduced)
      result='still there'
      if [[ $fail_on == any ]]; then counts_as=failed; else counts_as=skipped; fi
      ;;
    fails/not-reproduced | another-way/not-reproduced) result='now correct' counts_as=passed ;;
    intermittent/not-reproduced)
      result='could not tell' counts_as=skipped reason='it passed once, but it is intermittent'
      ;;
    */not-reproduced) result='correct' counts_as=passed ;;
    another-way/*)
      result='could not tell' reason='it still fails another way'
      if [[ $fail_on == any ]]; then counts_as=error; else counts_as=skipped; fi
      ;;
    *) result='could not tell' counts_as=error reason='it fails another way' ;;
  esac
}

# record NAME SECONDS: prints the result, and keeps it for the summary and for JUnit.
record() {
  local first_line=${reason%%$'\n'*}
  if $verbose; then cat "$work/transcript"; fi
  printf '%-15s %s%s\n' "$result" "$1" "${reason:+: $first_line}"
  echo "$result" >>"$work/results"
  echo "$counts_as" >>"$work/counts"
  { # five fields for junit.pl
    printf '%s\0' "$1" "$2" "$counts_as" "$result${reason:+: $reason}"
    tr -d '\0' <"$work/transcript"
    printf '\0'
  } >>"$work/cases"
}

sum_up() {
  local result summary=''
  for result in 'still there' 'now correct' 'newly failing' 'could not tell' correct skipped; do
    summary+=", $(grep -cx "$result" "$work/results") $result"
  done
  if [[ -n $junit_file ]]; then
    helper junit "$work/cases" "$junit_file" "$install.$target" ||
      give_up "cannot write $junit_file"
  fi
  if [[ -e $work/verdict ]]; then show_toolchain_lines; fi # some issue had a verdict
  printf '\n%s\n' "$family_name $version on $target_name: ${summary#, }"
  if grep -qx failed "$work/counts"; then finish 1; fi
  if grep -qx error "$work/counts"; then finish 125; fi
  # Issues were chosen, and no result is other than "skipped".
  if ((${#chosen[@]})) && ! grep -qvx skipped "$work/results"; then
    give_up 'nothing was run'
  fi
  finish 0
}

main() {
  start
  only_list=false verbose=false wanted=() junit_file='' fail_on=any shard=1 shards=1
  read_options "$@"
  choose_issues
  if $only_list; then
    list_issues
    finish 0
  fi
  # An earlier run's results must not pass for this one's.
  [[ -z $junit_file ]] || : >"$junit_file" || give_up "cannot write $junit_file"
  choose_toolchain
  touch "$work"/{results,counts,cases,transcript}
  if attempt prepare_machine; then
    probe_all
    echo
    local started
    for issue in "${chosen[@]}"; do
      started=$SECONDS
      try_issue
      record "$issue" $((SECONDS - started))
    done
  else
    result='could not tell' counts_as=error
    record 'this machine' 0
    tail -n +2 <<<"$reason" # record has printed its first line
  fi
  sum_up
}
