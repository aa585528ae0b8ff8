# ---- Which compiler this is ----

check_compiler() {
  local driver=${compiler%% *} seen
  run_step 60 "$PWD" "$(fill "${version_command:-$driver --version}")"
  if $check_version && [[ $ending != OK* ]]; then
    require_compiler_found
    give_up "the compiler does not tell its version: $(cause_of_failure COMPILE)"
  fi
  seen=$(grep -m 1 '[0-9]\.[0-9]' "$work/log" || grep -m 1 . "$work/log")
  printf 'compiler: %s\n' "$seen"
  if $check_version &&
    ! helper version "$work/log" "$version" "$(fill "$version_match")" "$release"; then
    local advice='to test this one, add --release VERSION'
    [[ -z $release_was_given ]] ||
      advice='make that release the active one, or give the version that this one prints'
    give_up "another version is active: this is not $family_name $version, but: $seen" "$advice"
  fi
  # GCC's bug reports ask for this.
  run_step 60 "$PWD" "$driver --version 2>&1 | grep -q 'Free Software Foundation' && $driver -v"
  if [[ $ending == OK* ]]; then
    observe "COMPILE_$ending"
    printf '$ %s -v\n' "$driver"
    tail -n +2 "$work/obs"
  fi
}

require_compiler_found() {
  [[ $ending != *rc=12[67] ]] ||
    give_up "the compiler ${compiler%% *} is not there, or cannot start: $(head -n 3 "$work/log")"
}
