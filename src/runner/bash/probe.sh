# ---- The probe ----
# A tiny program, built by the toolchain's recipe without the issue's flags. A verdict needs the
# probe to get as far as the issue's program did. In order, it can reach: nothing, object (it
# compiles), link, and run (on the device, unless its name ends in .host).

# probe NAME: sets $reach, and $reason if that is not "run". Each probe is made once.
probe() {
  local folder=$work/probe.$1
  if [[ ! -d $folder ]]; then
    mkdir "$folder" && echo nothing >"$folder/reach"
    attempt try_probe "$1" "$folder" && reason=''
    printf '%s' "$reason" >"$folder/reason"
    printf 'probe:    %s\n' "${reason:-$1 builds and runs}"
  fi
  reach=$(<"$folder/reach") reason=$(<"$folder/reason")
}

# try_probe NAME FOLDER: gives up where the probe stops, and leaves its reach in FOLDER/reach.
try_probe() {
  local name=$1 folder=$2
  choose_compiler "${name%.host}"
  check_compiler
  if [[ $name == "$earlier_probe" ]]; then # `offtarget-site run` has made it already
    echo "$earlier_reach" >"$folder/reach"
    [[ $earlier_reach == run ]] || give_up 'the probe did not get that far'
    return
  fi
  load_probe "$name"
  build_probe "$folder"
  echo link >"$folder/reach"
  run_probe "$folder"
  [[ $name == *.host ]] || check_device
  echo run >"$folder/reach"
}

build_probe() {
  local folder=$1 failure
  write_files "$folder" "$probe_file" "$probe_text"
  run_step "${timeout:-300}" "$folder" "$compiler $probe_file -o repro"
  require_compiler_found
  if [[ $ending != OK* ]]; then
    failure=$(cause_of_failure COMPILE)
    run_step "${timeout:-300}" "$folder" "$compiler -c $probe_file"
    [[ $ending == OK* ]] || give_up "the compiler fails on a tiny correct program: $failure"
    echo object >"$folder/reach"
    give_up "the compiler cannot link a tiny correct program: $failure"
  fi
}

run_probe() {
  require_placeholders "$probe_run"
  run_step "${timeout:-120}" "$1" "$probe_run"
  if grep -q 'the probe ran on the host' "$work/log"; then
    give_up 'no GPU is in reach: a tiny offloading program ran on the host'
  elif [[ $ending != OK* ]] || ! grep -q 'the probe passed' "$work/log"; then
    give_up "a tiny correct program does not run here: $(cause_of_failure RUN)"
  fi
}

# require_reach REACH...: gives up unless each probe of this program reached one of these.
require_reach() {
  local name
  for name in "${probes[@]}"; do
    probe "$name"
    is_among "$reach" "$@" || give_up "$reason"
  done
}

all_probes_link() {
  local name
  for name in "${probes[@]}"; do
    probe "$name"
    is_among "$reach" link run || return 1
  done
}
