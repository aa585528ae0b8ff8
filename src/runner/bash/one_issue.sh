# ---- Main ----

usage() {
  printf '%s\n\n' "$issue: $title"
  echo 'usage: bash run.sh TOOLCHAIN TARGET [OPTION...]'
  common_usage
  printf '%s\n\n' 'exit status: 1 reproduced, 0 not reproduced, 125 could not tell'
  list_toolchains
  ((${#controls[@]} == 0)) || printf '  controls: %s\n' "${controls[*]}"
}

# This script has only the common options.
read_own_switch() { false; }
read_own_option() { false; }

main() {
  start
  issue=${issues[0]}
  load_issue # for its title and its controls
  read_options "$@"
  is_among "$variant" repro "${controls[@]}" ||
    give_up "there is no control $variant; there are: ${controls[*]:-none}"
  choose_toolchain
  load_issue # again, for the variant, the toolchain and the target that were chosen
  printf '%s\n' "$issue: $title" "$family_name $version on $target_name, $variant"
  prepare_machine
  try_program
  [[ -z $row_file ]] || echo "row appended to $row_file"
  show_toolchain_lines
  case $verdict in
    reproduced) echo 'reproduced' && finish 1 ;;
    not-reproduced) echo 'not reproduced' && finish 0 ;;
    another-way) echo 'could not tell: it fails another way' ;;
    nothing-to-compare) echo 'could not tell: it fails, and no known failure is there to compare' ;;
  esac
}
