# ---- From an output to a verdict and a row ----

# observe STAGE_LINE: reads $work/log, without host names or private paths, into three files: obs is
# what a row holds, excerpt is what is worth showing, and cause tells this failure from others.
observe() {
  printf '%s\n' "$machine" "$family_name" "${files[@]}" "${rules[@]}" >"$work/public-words"
  helper observe "$work" "$1" "${USER:-$(id -un)}" "$(uname -n)" "$HOSTNAME" ||
    give_up 'cannot read the output'
}

# cause_of_failure COMPILE|RUN: says in a few lines why the last step failed.
cause_of_failure() {
  observe "$1_$ending"
  if [[ $ending == TIMEOUT* ]]; then
    echo 'it ran out of time'
  else
    grep . "$work/cause" || echo "it printed nothing ($ending)"
  fi
}

# Sets $verdict from $work/obs, by the rules of the site.
judge() {
  local compare seen verdicts row_verdict
  local symptom_hint='if that is the issue, give it a symptom that says so'
  choose_comparison
  verdicts=$(helper judge "$work" "${rules[@]}" compare "$compare" seen "$seen") ||
    give_up 'perl cannot read a pattern of this issue'
  verdict=${verdicts% *} row_verdict=${verdicts#* }
  case $verdict in
    machine-failure) give_up "this is a failure of the machine: $(<"$work/cause")" ;;
    on-host) give_up 'it passed, but ran on the host, which says nothing about the GPU' ;;
    unchecked) give_up 'it ran to its end, but nothing shows that its answer was checked' ;;
    too-long) give_up 'it printed more than 4 MiB, too much to be sure of a pass' ;;
    unlike-before) give_up "it fails another way than it is known to: $(<"$work/cause")" ;;
    mistake) give_up "a file, a flag or main is missing: $(<"$work/cause")" "$symptom_hint" ;;
    no-crash) give_up "the compiler refuses it, with no crash: $(<"$work/cause")" "$symptom_hint" ;;
  esac
  [[ -z $row_file || $verdict == "$row_verdict" ]] ||
    give_up 'a row would be misjudged, as the patterns match text that redaction removes' \
      'without --row there is a verdict'
}

# Says when the symptom alone is not enough, and a failure must also be one that the catalog knows.
# $compare: for any failure, on an install outside the issue's `affected`. $seen: for a compile
# error, where the catalog has seen one here, or where any error would match on an unlisted install.
choose_comparison() {
  compare=false seen=false
  if ((${#affected[@]})); then compare=true; fi
  if [[ $install == "$toolchain" ]] && $check_version; then # it is the listed toolchain
    if is_among "$toolchain" "${affected[@]}"; then compare=false; fi
    if is_among "$toolchain/$target" "${seen_on[@]}"; then seen=true; fi
  elif ((${#seen_on[@]})) && is_among broad "${rules[@]}"; then
    seen=true
  fi
}

# A run that --timeout cut short might have ended in time. It counts only as the hang of an issue
# that has no limit of its own.
refuse_early_timeout() {
  [[ $stage_line == *TIMEOUT* && -n $timeout ]] || return 0
  local limit=$run_seconds default_limit=120
  if [[ $stage_line == COMPILE* ]]; then limit=$compile_seconds default_limit=300; fi
  if ((timeout >= limit)); then return; fi
  if ((limit == default_limit)) && [[ $verdict == reproduced ]]; then return; fi
  give_up "it was stopped after $timeout of the $limit seconds that the issue allows"
}

append_row() {
  helper row "$work/obs" "$row_file" case "$row_case" variant "$row_variant" tc "$install" \
    machine "$machine" mode "$mode" env "$environment" sha "$sha" \
    date "$(date -u +%Y-%m-%dT%H:%M:%SZ)" || give_up "cannot append to $row_file"
}
