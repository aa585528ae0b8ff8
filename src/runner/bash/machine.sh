# ---- Setting up this machine ----

prepare_machine() {
  run_setup
  local system cpu
  system=$(sed -n 's/^PRETTY_NAME=//p' /etc/os-release 2>/dev/null | tr -d '"')
  cpu=$(sed -n '/^model name/{s/.*: //p;q;}' /proc/cpuinfo 2>/dev/null)
  printf '%s\n' "OS:       $system, $(uname -srm)" "CPU:      ${cpu:-$(uname -m)}"
  # These run as steps, since the setup lines may be what puts the GPU's tools on PATH.
  run_step 60 "$PWD" "$(declare -f list_gpus); list_gpus 2>/dev/null | sort -u"
  cp "$work/log" "$work/gpus"
  printf 'GPU:      %s\n' "$(grep . "$work/gpus" || echo 'none found')"
  run_step 60 "$PWD" "$(declare -f list_gpu_software); list_gpu_software 2>/dev/null"
  cat "$work/log"
  check_gpu_model
}

# The setup lines run once, in a shell of their own. Each later step gets that shell's variables,
# functions and limits.
run_setup() {
  [[ -z $setup ]] || printf '%s\n' "$setup" | sed 's/^/$ /'
  local saved
  saved=$(printf %q "$work/saved")
  # A line that fails makes the file saved.failure. `set -a` exports all that the lines define.
  run_step 600 "$PWD" "$(declare -f offtarget_save_shell)
trap $(printf %q ": >$saved.failure") ERR
set -a
$setup
trap - ERR
offtarget_save_shell $saved"
  cat "$work/log"
  if [[ -s $work/saved.environment ]]; then
    mv "$work/saved.environment" "$work/environment"
    mv "$work/saved.limits" "$work/limits"
  else
    : >"$work/saved.failure" # the shell ended before its last line
  fi
  require_placeholders "$setup"
  [[ ! -e $work/saved.failure ]] ||
    give_up 'a setup line failed' 'if this shell is ready without the setup lines, add --no-setup'
}

# Writes the shell's variables to $1.environment, and commands that restore its limits to $1.limits.
offtarget_save_shell() {
  command -p env -0 >"$1.environment"
  for limit in d f l m n s t u v; do
    echo "ulimit -S -$limit $(ulimit -S "-$limit")"
  done >"$1.limits"
  echo 'ulimit -c 0' >>"$1.limits"
}
