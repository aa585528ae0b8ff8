# ---- The recipe ----

choose_toolchain() {
  if ((${#operands[@]} != 2)); then
    usage >&2
    exit
  fi
  toolchain=${operands[0]} target=${operands[1]}
  is_among "$toolchain" "${toolchains[@]}" ||
    give_up "there is no toolchain $toolchain; there are: ${toolchains[*]}" \
      'for a release that is not listed, name the nearest toolchain and add --release VERSION'
  load_toolchain
  is_among "$target" "${targets[@]}" ||
    give_up "$toolchain has no target $target; it has: ${targets[*]}"
  load_target
  load_install
  name_the_install
  vars=(version "$version" isa "$isa" "${target_vars[@]}" "${toolchain_vars[@]}")
  vars+=("${install_vars[@]}" "${changed_vars[@]}")
  isa=$(fill '{{isa}}')
  setup=$(fill "$setup")
  $use_setup || setup=''
}

# Sets $install, the toolchain's name in a row. Another release, another build or other variables
# make another install, which must not pass for the listed one. Its name is such as cce_22_0_1.
name_the_install() {
  install=$toolchain release_was_given=$release
  # From here on, $release and $build are set only if they differ from the listed toolchain's.
  if [[ $release == "$version" ]]; then release=''; fi
  if [[ -z $release && $build == "$listed_build" ]]; then build=''; fi
  if [[ -z $release$build ]] && ((${#changed_vars[@]} == 0)); then return; fi

  version=${release:-$version}
  local name=$version${build:+_$build} checksum
  if [[ -n $release$build ]]; then
    (refuse_listed_install) || exit # in a subshell, since it loads every toolchain
  fi
  if ((${#changed_vars[@]})); then
    checksum=$(printf '%s\n' "${changed_vars[@]}" | cksum | awk '{ printf "%04x", $1 % 65536 }')
    name+=_$checksum
  fi
  if [[ -z $release$build ]]; then
    # The variables name the build. A value with a slash may be private, and becomes path-CHECKSUM.
    build=${changed_vars[*]//*\/*/path-$checksum}
  fi
  install=${family}_${name//[^A-Za-z0-9]/_}
  while is_among "$install" "${toolchains[@]}"; do install+=_; done
}

# Gives up if another toolchain of the catalog is the release and the build that were asked for.
refuse_listed_install() {
  local wanted="$family $version"
  for toolchain in "${toolchains[@]}"; do
    load_toolchain
    if [[ "$family $version" == "$wanted" && (-z $build || $build == "$listed_build") ]]; then
      give_up "$version${build:+ $build} is listed: run the toolchain $toolchain" \
        'for another build of it, add --build REV'
    fi
  done
}

# fill TEMPLATE: puts in each {{name}}. The last value given for a name wins.
fill() {
  local text=$1 index name
  for ((index = ${#vars[@]} - 2; index >= 0; index -= 2)); do
    name="{{${vars[index]}}}"
    text=${text//"$name"/"${vars[index + 1]}"}
  done
  printf '%s' "$text"
}

# choose_compiler KIND: sets $compiler to the toolchain's command for a model and a language.
choose_compiler() {
  compiler=''
  load_compiler "$1"
  [[ -n $compiler ]] || give_up "the catalog has no recipe of $toolchain for $1"
  compiler=$(fill "$compiler")
  require_placeholders "$compiler"
}

# require_placeholders TEXT: the shell variables that the catalog leaves to the reader must be set.
require_placeholders() {
  local name
  for name in "${placeholders[@]}" "${own_placeholders[@]}"; do
    # Only those that TEXT uses, as $NAME or ${NAME}.
    [[ "$1 " =~ \$(${name}[^A-Za-z0-9_]|\{$name\}) ]] || continue
    grep -qz "^$name=." "$work/environment" || give_up \
      "\$$name is not set: export it first, as the directory or the value that the recipe needs"
  done
}

# For an install that the catalog lacks, prints the table that would add it.
show_toolchain_lines() {
  [[ $install != "$toolchain" && (-n $row_file || -n $release) ]] || return 0
  local own=("${toolchain_vars[@]}" "${install_vars[@]}" "${changed_vars[@]}") shown=()
  local index name value
  printf '\nThe catalog needs these lines in catalog.toml for this release:\n\n[[toolchains]]\n'
  printf '%s = "%s"\n' id "$install" family "$family" version "$version"
  printf 'targets = ["%s"]\n' "$target"
  [[ -z $build ]] || printf 'build = "%s"\n' "${build//[^A-Za-z0-9.+ -]/_}"
  for ((index = 0; index < ${#own[@]}; index += 2)); do
    name=${own[index]}
    ! is_among "$name" "${shown[@]}" || continue
    shown+=("$name")
    value=$(fill "{{$name}}" | sed 's/["\\]/\\&/g')
    printf 'vars.%s = "%s"\n' "$name" "$value"
  done
  echo
}
