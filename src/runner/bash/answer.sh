# ---- Main, for `offtarget-site run` ----
# It makes one probe or one run, and ends with a line for the caller to read.

usage() {
  echo 'usage: bash SCRIPT TOOLCHAIN TARGET (--probe NAME | --only ISSUE [--probed REACH])'
  common_usage
}

read_own_switch() { false; } # there are none

read_own_option() {
  case $1 in
    --probe) wanted_probe=$2 ;;
    --only) issue=$2 ;;
    --probed) probed_reach=$2 ;;
    *) return 1 ;;
  esac
}

# answer WORD...: prints them on one line, between the marks that the caller looks for, and ends.
answer() {
  printf '\nofftarget-answer %s offtarget-end\n' "${*//$'\n'/; }"
  finish 0
}

main() {
  start
  issue=${issues[0]} wanted_probe='' probed_reach=''
  read_options "$@" --row "$work/row"
  is_among "$issue" "${issues[@]}" || give_up "there is no issue $issue"
  choose_toolchain
  load_issue
  is_among "$variant" repro "${controls[@]}" || give_up "there is no control $variant"
  if [[ -n $wanted_probe ]]; then
    attempt prepare_machine || answer probed nothing "$reason"
    probe "$wanted_probe"
    answer probed "$reach" "$reason"
  fi
  # The caller has made the program's first probe on this machine already.
  [[ -z $probed_reach ]] || earlier_probe=${probes[0]} earlier_reach=$probed_reach
  if attempt prepare_machine && attempt try_program; then
    answer result "$(<"$work/verdict")" "$(<"$work/row")"
  fi
  answer could-not-tell "$reason"
}
