# ---- This machine ----

prepare_machine() {
  run_setup
  printf 'OS:       %s, %s\n' "$(sed -n 's/^PRETTY_NAME=//p' /etc/os-release 2>/dev/null |
    tr -d '"')" "$(uname -srm)"
  printf 'CPU:      %s\n' "$(sed -n '/^model name/{s/.*: //p;q;}' /proc/cpuinfo 2>/dev/null |
    grep . || uname -m)"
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
    : >"$work/saved.failure"
  fi
  require_placeholders "$setup"
  [[ ! -e $work/saved.failure ]] ||
    give_up 'a setup line failed' 'if this shell is ready without the setup lines, add --no-setup'
}

offtarget_save_shell() {
  command -p env -0 >"$1.environment"
  for limit in d f l m n s t u v; do
    echo "ulimit -S -$limit $(ulimit -S "-$limit")"
  done >"$1.limits"
  echo 'ulimit -c 0' >>"$1.limits"
}

# A line for each GPU: its instruction set, then its name.
list_gpus() {
  rocminfo | awk '
    /^ *Name: *gfx/ { printf "\n%s", $2; is_gpu = 1 }
    is_gpu && sub(/^ *Marketing Name: */, "") { sub(/ +$/, ""); printf " %s", $0; is_gpu = 0 }
  ' | grep .
  nvidia-smi --query-gpu=compute_cap,name --format=csv,noheader |
    sed -n 's/^\([0-9]*\)\.\([0-9]\),/sm_\1\2/p'
}

list_gpu_software() {
  { cat "${ROCM_PATH:-/opt/rocm}/.info/version" || hipconfig --version; } |
    awk 'NR == 1 { print "ROCm:     " $0 }'
  { nvcc --version || ptxas --version; } | sed -n 's/.*release \(.*\)/CUDA:     \1/p'
  nvidia-smi | sed -n 's/.*Driver Version: *\([0-9.]*\).*CUDA Version: *\([0-9.]*\).*/\1 \2/p' |
    awk '{ print "driver:   " $1 ", for CUDA up to " $2 }'
}

# Prints how the GPUs that were listed compare with the target: same, other-isa, other-model, or
# unnamed. The probe proves that there is a device; only its name tells which.
compare_gpus() {
  local model='[A-Z]+[0-9]+[A-Z]*' same_isa others
  same_isa=$(grep -E "^${isa%%:*}( |\$)|^${isa%[af]} " "$work/gpus")
  others=$(cut -s -d ' ' -f 2- <<<"$same_isa" | grep -iwv -- "$gpu_model")
  if [[ ! $isa =~ ^(gfx|sm_) ]]; then
    echo same
  elif [[ -s $work/gpus && -z $same_isa ]]; then
    echo other-isa
  elif [[ -z $gpu_model ]] || is_changed isa; then
    echo same
  elif grep -qiw -- "$gpu_model" <<<"$same_isa"; then
    [[ -z $others ]] && echo same || echo unnamed
  else
    grep -qEw "$model" <<<"$others" && echo other-model || echo unnamed
  fi
}

check_gpu_model() {
  case $(compare_gpus) in
    other-isa)
      [[ -z $row_file ]] || give_up "this machine has no $isa: choose another target"
      ;;
    other-model)
      [[ -z $row_file ]] ||
        give_up "this GPU is no $gpu_model, so a row would name the wrong one: $(<"$work/gpus")"
      echo "note: this GPU is no $gpu_model, though it has the same instruction set"
      ;;
  esac
}

# Whether a run on the device says anything about the target.
check_device() {
  case $(compare_gpus) in
    other-isa) give_up "this machine has no $isa: choose another target, or add --set isa=NAME" ;;
    unnamed)
      if [[ -n $row_file ]] && $isa_is_shared && ! $assume_gpu; then
        give_up "several GPU models are $isa, and nothing here names the one that runs" \
          "if it is an $gpu_model, add --assume-gpu"
      fi
      ;;
  esac
}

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
