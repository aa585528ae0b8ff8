# ---- Running commands, and stopping ----

# Only a verdict ends the script with 0 or 1. Whatever else ends it gives 125.
start() {
  declare -g +x work='' child='' keeper='' exit_status=125
  trap 'stop_children; [[ -z $work ]] || rm -rf -- "$work"; exit "$exit_status"' EXIT
  trap 'exit' HUP INT QUIT TERM PIPE
  make_work_folder
  toolchain='' target='' variant=repro probed_earlier=''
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

stop_children() {
  local process
  trap '' HUP INT QUIT TERM PIPE
  for process in $child $keeper; do
    kill "$process" 2>/dev/null
    wait "$process" 2>/dev/null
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
    keeper=''
    trap 'stop_children' EXIT
    trap 'exit 125' HUP TERM PIPE
    "$@"
  ) 2>"$errors" &
  wait_for_child && return
  reason=$(sed 's/^could not tell: //' "$errors")
  return 1
}

# Everything is written in $work, which is removed at the end.
make_work_folder() {
  command -v perl >/dev/null || give_up 'perl is not there'
  local parent=${TMPDIR:-/tmp}
  [[ $parent == /* ]] || parent=$PWD/$parent
  work=$(mktemp -d "${parent%/}/offtarget.XXXXXX") || give_up "cannot make a folder in $parent"
  # A translated message would not be recognised.
  if ! { LANGUAGE=C TMPDIR=$work/tmp env -0 >"$work/environment" && mkdir "$work/tmp" &&
    : >"$work/limits" && write_helpers; }; then
    give_up "cannot write in $work"
  fi
}

# helper NAME ARGUMENT...: runs one of the Perl programs at the end of this file.
helper() {
  perl -I "$work" "$work/$1.pl" "${@:2}"
}

# run_step SECONDS FOLDER COMMAND: runs a shell command as the setup lines left the shell. Its
# output goes to $work/log, and $ending says how it ended: OK rc=0, FAIL rc=2, TIMEOUT rc=124.
run_step() {
  perl "$work/limit.pl" "$$" "$1" "$2" "$work/environment" "$work/log" \
    "$BASH" -c '. "$1"; exec "$0" -c "$2"' "$BASH" "$work/limits" "$3" >"$work/ending" &
  wait_for_child || give_up 'the run was stopped from outside'
  ending=$(<"$work/ending")
}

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

# write_files FOLDER (NAME TEXT)...: never overwrites a file.
write_files() {
  local folder=$1
  shift
  while (($#)); do
    (mkdir -p -- "$(dirname -- "$folder/$1")" && set -C && printf '%s' "$2" >"$folder/$1") ||
      give_up "cannot write $1 in $folder"
    shift 2
  done
}
