# ---- Running commands, and stopping ----

# Only a verdict ends the script with 0 or 1. Whatever else ends it gives 125.
start() {
  declare -g +x work='' child='' keeper='' exit_status=125 # global, and not exported
  trap 'stop_children; [[ -z $work ]] || rm -rf -- "$work"; exit "$exit_status"' EXIT
  trap 'exit' HUP INT QUIT TERM PIPE
  make_work_folder
  toolchain='' target='' variant=repro earlier_probe='' earlier_reach=''
  files=() rules=() own_placeholders=()
}

finish() {
  exit_status=$1
  exit
}

# give_up REASON [HINT]
give_up() {
  printf '%s\n' "could not tell: $1" ${2:+"hint: $2"} >&2
  exit 125
}

# Stops the running step and keeper.pl, and gives each five seconds to tidy up. `wait` will not do:
# after a signal has interrupted it, it can miss that a child has ended, and block for good.
stop_children() {
  local process tries
  trap '' HUP INT QUIT TERM PIPE
  for process in $child $keeper; do
    kill "$process" 2>/dev/null
  done
  for process in $child $keeper; do
    for ((tries = 0; tries < 250; tries++)); do
      kill -0 "$process" 2>/dev/null || break
      sleep 0.02
    done
  done
}

# Waits for the command that was just put in the background. Unlike one in the foreground, it
# does not hold up a signal.
wait_for_child() {
  child=$!
  wait "$child"
  local status=$?
  child=''
  return "$status"
}

# attempt COMMAND...: runs it in a subshell, so that give_up ends no more than that. If it gives
# up, this fails and leaves the cause in $reason.
attempt() {
  local errors=$work/errors.$BASHPID
  (
    keeper='' # an earlier one is not this subshell's to stop
    trap 'stop_children' EXIT
    trap 'exit 125' HUP TERM PIPE
    "$@"
  ) 2>"$errors" &
  wait_for_child && return
  reason=$(sed 's/^could not tell: //' "$errors")
  return 1
}

# run_step SECONDS FOLDER COMMAND: runs a shell command as the setup lines left the shell. Its
# output goes to $work/log, and $ending says how it ended: OK rc=0, FAIL rc=2, TIMEOUT rc=124.
run_step() {
  # One bash sets the limits, and then becomes a fresh one that runs the command.
  local with_limits=("$BASH" -c '. "$1"; exec "$0" -c "$2"' "$BASH" "$work/limits" "$3")
  perl "$work/limit.pl" "$$" "$1" "$2" "$work/environment" "$work/log" "${with_limits[@]}" \
    >"$work/ending" &
  wait_for_child || give_up 'the run was stopped from outside'
  ending=$(<"$work/ending")
}
