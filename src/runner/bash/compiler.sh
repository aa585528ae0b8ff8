# ---- Which compiler this is ----

# Prints the version of $compiler, and gives up if it is not the one that was asked for.
check_compiler() {
  local driver=${compiler%% *} version_line
  run_step 60 "$PWD" "$(fill "${version_command:-$driver --version}")"
  if $check_version && [[ $ending != OK* ]]; then
    require_compiler_found
    give_up "the compiler does not tell its version: $(cause_of_failure COMPILE)"
  fi
  version_line=$(grep -m 1 '[0-9]\.[0-9]' "$work/log" || grep -m 1 . "$work/log")
  printf 'compiler: %s\n' "$version_line"
  if $check_version; then require_version "$version_line"; fi
  # GCC's bug reports ask for this.
  run_step 60 "$PWD" "$driver --version 2>&1 | grep -q 'Free Software Foundation' && $driver -v"
  if [[ $ending == OK* ]]; then
    observe "COMPILE_$ending"
    printf '$ %s -v\n' "$driver"
    tail -n +2 "$work/obs"
  fi
}

require_version() {
  helper version "$work/log" "$version" "$(fill "$version_match")" "$release" && return
  local advice='make that release the active one, or give the version that this one prints'
  [[ -n $release_was_given ]] || advice='to test this one, add --release VERSION'
  give_up "another version is active: this is not $family_name $version, but: $1" "$advice"
}

# A shell exits with 126 or 127 when it cannot start a command.
require_compiler_found() {
  [[ $ending != *rc=12[67] ]] ||
    give_up "the compiler ${compiler%% *} is not there, or cannot start: $(head -n 3 "$work/log")"
}
