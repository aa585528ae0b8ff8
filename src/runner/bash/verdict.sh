# ---- From an output to a verdict and a row ----

# observe STAGE: reads $work/log, without host names or private paths, into three files: obs is
# what a row holds, excerpt is what is worth showing, and cause tells this failure from others.
observe() {
  printf '%s\n' "$machine" "$family_name" "${files[@]}" "${rules[@]}" >"$work/public-words"
  helper observe "$work" "$1" "${USER:-$(id -un)}" "$(uname -n)" "$HOSTNAME" ||
    give_up 'cannot read the output'
}

# Says what the last step printed, in a few lines.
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
  local compare=false is_seen=false verdicts
  local symptom_hint='if that is the issue, give it a symptom that says so'
  ((${#affected[@]} == 0)) || compare=true
  if [[ $install == "$toolchain" ]] && $check_version; then
    ! is_among "$toolchain" "${affected[@]}" || compare=false
    ! is_among "$toolchain/$target" "${seen_on[@]}" || is_seen=true
  elif ((${#seen_on[@]})) && is_among broad "${rules[@]}"; then
    is_seen=true # an install that is not listed must show a known refusal
  fi
  verdicts=$(helper judge "$work" "${rules[@]}" compare "$compare" seen "$is_seen") ||
    give_up 'perl cannot read a pattern of this issue'
  verdict=${verdicts% *}
  case $verdict in
    machine-failure) give_up "this is a failure of the machine: $(<"$work/cause")" ;;
    on-host) give_up 'it passed, but ran on the host, which says nothing about the GPU' ;;
    unchecked) give_up 'it ran to its end, but nothing shows that its answer was checked' ;;
    too-long) give_up 'it printed more than 4 MiB, too much to be sure of a pass' ;;
    unlike-before) give_up "it fails another way than it is known to: $(<"$work/cause")" ;;
    mistake) give_up "a file, a flag or main is missing: $(<"$work/cause")" "$symptom_hint" ;;
    no-crash) give_up "the compiler refuses it, with no crash: $(<"$work/cause")" "$symptom_hint" ;;
  esac
  [[ -z $row_file || $verdict == "${verdicts#* }" ]] ||
    give_up 'a row would be misjudged, as the patterns match text that redaction removes' \
      'without --row there is a verdict'
}

# A run that --timeout cut short might have ended in time. It counts only as the hang of an issue
# that has no limit of its own.
refuse_early_timeout() {
  local limit=$run_seconds usual=120
  if [[ $stage_line == COMPILE* ]]; then limit=$compile_seconds usual=300; fi
  if [[ $stage_line != *TIMEOUT* ]] || ((${timeout:-$limit} >= limit)); then
    return
  fi
  if ((limit != usual)) || [[ $verdict != reproduced ]]; then
    give_up "it was stopped after $timeout of the $limit seconds that the issue allows"
  fi
}

append_row() {
  helper row "$work/obs" "$row_file" case "$row_case" variant "$row_variant" tc "$install" \
    machine "$machine" mode "$mode" env "$environment" sha "$sha" \
    date "$(date -u +%Y-%m-%dT%H:%M:%SZ)" || give_up "cannot append to $row_file"
}
