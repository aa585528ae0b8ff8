# ---- Options ----

common_usage() {
  cat <<'END'
  --control ID         run a control instead of the program
  --row FILE           append the result to FILE, as a row for the catalog
  --env a|b|c|d        in that row: first run, another directory, another node, a repeat
  --release VERSION    run a release that the catalog lacks, by the recipe of TOOLCHAIN
  --build REV          name the build, to keep it apart from others of the same version
  --set NAME=VALUE     change a variable of the recipe
  --no-setup           leave out the setup lines: this shell is ready
  --any-version        skip the version check, as for git bisect run (no --row)
  --assume-gpu         write a row though neither rocminfo nor nvidia-smi names the GPU
  --timeout SECONDS    the limit for each step, in place of the issue's
  --preprocessed FILE  append the preprocessed source to FILE
END
}

list_toolchains() {
  local toolchain
  for toolchain in "${toolchains[@]}"; do
    load_toolchain
    printf '  %-12s %s on %s\n' "$toolchain" "$family_name $version" "${targets[*]}"
  done
}

# Leaves the words that are not options in $operands. Each kind of script adds its options without a
# value in read_own_switch, and those with one in read_own_option.
read_options() {
  row_file='' environment=a release='' build='' timeout='' preprocessed_file=''
  use_setup=true check_version=true assume_gpu=false operands=() changed_vars=()
  while (($#)); do
    case $1 in
      -h | --help) usage && finish 0 ;;
      --no-setup) use_setup=false ;;
      --any-version) check_version=false ;;
      --assume-gpu) assume_gpu=true ;;
      --*=*) # --name=value is read again as two words
        set -- "${1%%=*}" "${1#*=}" "${@:2}"
        continue
        ;;
      -*)
        if ! read_own_switch "$1"; then
          read_option "$1" "${2-}"
          [[ -n ${2-} ]] || give_up "$1 needs a value"
          shift
        fi
        ;;
      *) operands+=("$1") ;;
    esac
    shift
  done
  check_options
}

read_option() {
  case $1 in
    --control) variant=$2 ;;
    --row) row_file=$2 ;;
    --env) environment=$2 ;;
    --release) release=$2 ;;
    --build) build=$2 ;;
    --timeout) timeout=$2 ;;
    --preprocessed) preprocessed_file=$2 ;;
    --set)
      [[ $2 =~ ^[A-Za-z0-9_-]+= ]] || give_up '--set takes NAME=VALUE'
      changed_vars+=("${2%%=*}" "${2#*=}")
      ;;
    *) read_own_option "$1" "$2" || give_up "there is no option $1: see --help" ;;
  esac
}

check_options() {
  is_among "$environment" a b c d || give_up '--env takes a, b, c or d'
  [[ $timeout =~ ^([1-9][0-9]*)?$ ]] || give_up '--timeout takes a number of seconds'
  [[ $release =~ ^[A-Za-z0-9._+-]*$ ]] || give_up '--release takes a version, such as 22.0.1'
  [[ $build =~ ^[A-Za-z0-9._+-]*$ ]] || give_up '--build takes a revision, such as 3f9c2ab'
  ! is_changed version || give_up 'use --release, not --set version'
  [[ -n $row_file ]] || return 0
  [[ $row_file != *.gz ]] || give_up '--row writes plain text: name a .jsonl file'
  $check_version || give_up 'a row must name the toolchain that ran: drop --any-version'
  ! is_changed isa || give_up 'a row must name the target that ran: drop --set isa'
}

# is_changed NAME: whether --set gave that variable a value.
is_changed() {
  local index
  for ((index = 0; index < ${#changed_vars[@]}; index += 2)); do
    [[ ${changed_vars[index]} != "$1" ]] || return 0
  done
  return 1
}

# is_among WORD ITEM...
is_among() {
  local item
  for item in "${@:2}"; do
    [[ $item != "$1" ]] || return 0
  done
  return 1
}
