# ---- Which GPU this is ----

# A line for each GPU, such as "gfx942 AMD Instinct MI300A" or "sm_90 NVIDIA H100".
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

# Prints how the listed GPUs compare with the target: same, other-isa, other-model, unnamed, or
# unchecked where the target gives nothing to compare. The probe proves that there is a device; only
# its name tells which.
compare_gpus() {
  # The tools list gfx942:xnack+ as gfx942, and sm_90a as sm_90.
  local listed_isa=${isa%%:*} model_number='[A-Z]+[0-9]+[A-Z]*' same_isa other_names
  if [[ $isa == sm_* ]]; then listed_isa=${isa%[a-z]}; fi
  same_isa=$(grep -E "^$listed_isa( |\$)" "$work/gpus")
  # The names of those with the target's instruction set that are not called $gpu_model.
  other_names=$(cut -s -d ' ' -f 2- <<<"$same_isa" | grep -iwv -- "$gpu_model")
  if [[ ! $isa =~ ^(gfx|sm_) ]]; then
    echo unchecked
  elif [[ -s $work/gpus && -z $same_isa ]]; then
    echo other-isa
  elif [[ -z $gpu_model ]] || is_changed isa; then
    echo unchecked
  elif grep -qiw -- "$gpu_model" <<<"$same_isa"; then
    # Of several models, any might be the one that runs.
    if [[ -z $other_names ]]; then echo same; else echo unnamed; fi
  elif grep -qEw "$model_number" <<<"$other_names"; then
    echo other-model
  else
    echo unnamed
  fi
}

# Before anything is built: a row must not name another GPU than this machine has.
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

# Before a program runs on the device: gives up if that would say nothing about the target.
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
