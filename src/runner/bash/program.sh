# ---- The issue's program ----

# Builds, runs and judges the chosen program or control. Unless it gives up, it leaves in
# $work/verdict one of: reproduced, not-reproduced, another-way, nothing-to-compare.
try_program() {
  require_reach object link run
  require_placeholders "$flags $run"
  take_build_folder
  write_files "$folder" "${files[@]}"
  [[ -z $preprocessed_file ]] || preprocess
  compile
  if [[ $stage_line == COMPILE_OK* && -n $run ]]; then
    show_warnings
    require_reach run
    [[ -x $folder/repro ]] || give_up 'the compiler wrote no program'
    printf '$ %s\n' "$run"
    run_step "${timeout:-$run_seconds}" "$folder" "$run"
    stage_line=RUN_$ending
  fi
  observe "$stage_line"
  printf '%s\n' "$stage_line" "$(<"$work/excerpt")" ''
  judge
  refuse_early_timeout
  [[ -z $row_file ]] || append_row
  echo "$verdict" >"$work/verdict"
}

# Sets $folder. An issue with a build_dir depends on that very path. There keeper.pl waits for other
# runs to leave it, refuses if a file there would be overwritten, and tidies up when it is stopped.
take_build_folder() {
  if [[ -z $build_dir ]]; then
    folder=$work/build
    rm -rf -- "$folder"
    return
  fi
  local answer names=() index
  for ((index = 0; index < ${#files[@]}; index += 2)); do names+=("${files[index]}"); done
  folder=$build_dir
  [[ $folder == /* ]] || folder=$PWD/$folder
  printf '$ cd %s\n' "$build_dir"
  coproc KEEPER {
    exec perl "$work/keeper.pl" "$folder" "$row_file" "$preprocessed_file" "${names[@]}" 2>&1
  }
  keeper=$!
  read -r answer <&"${KEEPER[0]}"
  [[ $answer == ready ]] || give_up "cannot build in $build_dir: $answer"
}

# Runs the steps until one fails, and sets $stage_line. What those that succeed print is gathered
# in $work/warnings, which is also the log if none fails.
compile() {
  local index command
  : >"$work/warnings"
  for ((index = 0; index < ${#steps[@]}; index += 2)); do
    choose_compiler "${steps[index]}"
    command="$compiler$flags ${steps[index + 1]}"
    printf '$ %s\n' "$command"
    run_step "${timeout:-$compile_seconds}" "$folder" "$command"
    stage_line=COMPILE_$ending
    if [[ $ending != OK* ]]; then
      all_probes_link || require_failure_before_link "$command"
      return
    fi
    cat "$work/log" >>"$work/warnings"
  done
  cp "$work/warnings" "$work/log"
}

# Where not even the probe links, only a failure that comes before the link is a result. For any
# other, `require_reach link run` gives up with the probe's reason.
require_failure_before_link() {
  local command=$1 source_count=$((${#sources[@]} / 2))
  if [[ $command != *' -o repro' ]]; then
    return # this step does not link
  elif ((source_count > 1)); then
    require_reach link run # this step only links
  fi
  # One source is compiled and linked in one step, so try it without the link.
  run_step "${timeout:-$compile_seconds}" "$folder" "${command% -o repro} -c"
  [[ $ending != OK* ]] || require_reach link run
  stage_line=COMPILE_$ending
}

show_warnings() {
  [[ -s $work/log ]] || return 0
  observe "$stage_line"
  printf '%s\n' "$(<"$work/excerpt")"
}

preprocess() {
  local index source
  : >"$work/preprocessed"
  for ((index = 0; index < ${#sources[@]}; index += 2)); do
    choose_compiler "${sources[index]}"
    source=${sources[index + 1]}
    run_step "${timeout:-$compile_seconds}" "$folder" \
      "$compiler$flags -E $(printf %q "$source") >$(printf %q "$work/part")"
    if [[ $ending == OK* ]]; then
      cat "$work/part"
    elif [[ $source == *.f?? || $source == *.f ]]; then
      cat "$folder/$source" # Fortran that is not preprocessed
    else
      echo "/* $source cannot be preprocessed */"
    fi >>"$work/preprocessed"
  done
  cat "$work/preprocessed" >>"$preprocessed_file" || give_up "cannot write $preprocessed_file"
  echo "preprocessed source added to $preprocessed_file"
}
