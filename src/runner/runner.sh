#!/usr/bin/env bash
# Builds and runs one program of a compiler-issue catalog, and says whether the issue shows.
# It needs bash and perl. Text in single quotes is data: only the recipes are run.
# shellcheck disable=SC1003,SC1112,SC2016,SC2088,SC2089,SC2090

usage() {
  printf '%s\n' "$issue: $title" '
usage: bash run.sh TOOLCHAIN TARGET [OPTION...]
  --control ID       run a control instead of the program
  --row FILE         append the result to FILE, as a row for the catalog
  --env a|b|c|d      in that row: first run, another directory, another node, a repeat
  --release VERSION  run a release that the catalog lacks, by the recipe of TOOLCHAIN
  --set NAME=VALUE   change a variable of the recipe
  --no-setup         leave out the setup lines: this shell is ready
  --any-version      skip the version check, as for git bisect run (no --row)
  --assume-gpu       run though neither rocminfo nor nvidia-smi lists a GPU
  --timeout SECONDS  limit for each step (default: the limits of the issue)
exit status: 1 reproduced, 0 not reproduced, 125 could not tell
'
  for toolchain in "${toolchains[@]}"; do
    load_toolchain
    printf '  %-12s %s on %s\n' "$toolchain" "$family_name $version" "${targets[*]}"
  done
  ((${#controls[@]} == 0)) || printf '  controls: %s\n' "${controls[*]}"
}

# None of these is exported, even where the caller exports one of the same name.
declare +x issue='' title='' filename='' build_dir='' host_is_the_issue='' program='' kind='' compile='' setup='' flags=''
declare +x run='' family='' family_name='' version='' version_match='' version_command='' target_name='' machine='' mode=''
declare +x isa='' row_case='' row_variant='' row_toolchain='' sha='' extension='' expect_names_host='' toolchain='' target=''
declare +x variant=repro row='' environment=a release='' timeout='' compile_limit='' run_limit='' cannot_fail='' work='' gpus='' build=''
declare +x use_setup=true check_version=true assume_gpu=false
toolchains=() controls=() placeholders=() targets=() target_vars=() own_vars=() cell_vars=() expect=() symptoms=() changed=()
# @data@

# end_with STATUS: how the script ends from now on, whatever ends it. Only a verdict sets 0 or 1.
end_with() {
  # shellcheck disable=SC2064 # The values are fixed now, out of the setup lines' reach.
  trap "${work:+rm -rf -- $(printf %q "$work");} exit $1" EXIT
}

give_up() {
  printf 'could not tell: %s\n' "$@" >&2
  exit
}

is_among() {
  local item
  for item in "${@:2}"; do [[ $item != "$1" ]] || return 0; done
  return 1
}

# limited SECONDS COMMAND: runs it in the environment of the setup, with its output in $work/log, and prints how it ended.
limited() {
  perl -e '($limit, $log, $saved, $command) = @ARGV;
    open SAVED, "<", $saved or exit 1; read SAVED, $_, -s SAVED; %ENV = split /\0/, $_, -1;
    defined($pid = fork) or exit 1;
    unless ($pid) { setpgrp; open STDIN, "</dev/null"; open STDOUT, ">", $log; open STDERR, ">&STDOUT";
      exec "bash", "-c", $command; exit 127 }
    $SIG{ALRM} = sub { $late = 1; kill "KILL", -$pid };
    $SIG{INT} = $SIG{TERM} = sub { kill "KILL", -$pid; exit 1 };
    alarm $limit; waitpid $pid, 0; $signal = $? & 127; $code = $? >> 8; kill "KILL", -$pid;
    print $late ? "TIMEOUT rc=124" : $signal ? "FAIL rc=" . (128 + $signal) . " signal=$signal"
      : $code ? "FAIL rc=$code" : "OK rc=0"' "$1" "$work/log" "$work/env" "$2"
}

# observe STAGE_LINE: writes $work/obs, without colour codes, host names or private paths.
observe() {
  perl -e '($stage, $log, $work, $real, $home, $machine, $user, @hosts) = @ARGV;
    open LOG, "<", $log; read LOG, $_, 4 << 20;
    unless (eof LOG) { seek LOG, -65536, 2; read LOG, $tail, 65536; 1 while length && chop =~ /\S/; $_ .= "\n[cut]\n"; $_ .= $tail =~ s/^\S*//r }
    utf8::decode($_) or s/[\x80-\xff]/?/g; s/[^\0-\x{d7ff}\x{e000}-\x{10ffff}]/?/g;
    s/\e(?:\[[0-?]*[ -\/]*[@-~]|\(B)//g; s/\r\n/\n/g;
    s/\Q$real\E|\Q$work\E/<dir>/g; s/\Q$home\E(?![\w-])/<home>/g if length $home > 1;
    s{(?:/[\w.-]+)*?/(?:homes?\d*|nethome|[uU]sers|scratch\d*|g/g\d+|p/[a-z]+\d*|usr/workspace|usr/WS\d)/[\w.@-]+}{<home>}g;
    for $name ((map { $_, /^([^.]+)\./ } sort { length $b <=> length $a } @hosts), $user) {
      next if length $name < 4 || $name eq $machine || $name =~ /^(?:root|user|test|runner|build|localhost)$/;
      $name eq $user ? s/(?<![a-z0-9])\Q$name\E(?![a-z0-9])/<user>/gi
        : s/(?<![a-z0-9])\Q$name\E(?:(?:\.[a-z][a-z0-9-]*){2,})?(?![a-z0-9])/<host>/gi;
    }
    utf8::encode($_); print "$stage\n$_"' "$1" "$work/log" "$work" "$(cd "$work" && pwd -P)" "${HOME-}" "$machine" \
    "${USER:-$(id -un)}" "$(uname -n)" "$(hostname -f 2>/dev/null)" "${HOSTNAME-}" >"$work/obs"
}

# matches (STAGE PART EXPRESSION)...: whether the run matches any of the patterns.
matches() {
  perl -e 'open OBS, "<", shift; read OBS, $obs, -s OBS; utf8::decode($_) for $obs, @ARGV;
    %part = (obs => $obs, output => $obs =~ s/^[^\n]*\n//r);
    while (($stage, $part, $test) = splice @ARGV, 0, 3) { exit 0 if $obs =~ $stage && $part{$part} =~ $test }
    exit 1' "$work/obs" "$@"
  local result=$?
  ((result <= 1)) || give_up 'perl cannot read a pattern of this issue'
  return "$result"
}

# fill TEMPLATE: the last value given for a name wins.
fill() {
  local text=$1 index
  for ((index = ${#vars[@]} - 2; index >= 0; index -= 2)); do text=${text//"{{${vars[index]}}}"/"${vars[index + 1]}"}; done
  printf '%s' "$text"
}

append_row() {
  perl -e '($file, $obs, %row) = @ARGV; open OBS, "<", $obs; read OBS, $row{obs}, -s OBS;
    for (values %row) { s/(["\\])/\\$1/g; s/\n/\\n/g; s/([\0-\x1f])/sprintf "\\u%04x", ord $1/ge; $_ = qq("$_") }
    $row{mode} =~ s/^"(0|[1-9]\d*)"$/$1/;
    open ROWS, "+>>", $file or exit 1; $last = "\n"; sysread ROWS, $last, 1 if -s ROWS and sysseek ROWS, -1, 2;
    syswrite ROWS, ($last eq "\n" ? "" : "\n") . "{" . join(", ", map qq("$_": $row{$_}), sort keys %row) . "}\n"
      or exit 1' "$row" "$work/obs" case "$row_case" variant "$row_variant" tc "$row_toolchain" machine "$machine" \
    mode "$mode" env "$environment" sha "$sha" date "$(date -u +%Y-%m-%dT%H:%M:%SZ)" || give_up "cannot append to $row"
  printf 'row appended to %s\n' "$row"
}

read_arguments() {
  local names=()
  while (($#)); do
    case $1 in
      -h | --help) usage && end_with 0 && exit ;;
      --no-setup) use_setup=false ;;
      --any-version) check_version=false ;;
      --assume-gpu) assume_gpu=true ;;
      --*=*) set -- '' "${1%%=*}" "${1#*=}" "${@:2}" ;;
      --control | --row | --env | --release | --set | --timeout)
        [[ -n ${2-} ]] || give_up "$1 needs a value"
        case $1 in
          --control) variant=$2 ;;
          --row) [[ $2 == /* ]] && row=$2 || row=$PWD/$2 ;;
          --env) environment=$2 ;;
          --release) release=$2 ;;
          --set) changed+=("${2%%=*}" "${2#*=}") ;;
          --timeout) timeout=$2 ;;
        esac
        shift
        ;;
      -*) give_up "there is no option $1: see --help" ;;
      *) names+=("$1") ;;
    esac
    shift
  done
  ((${#names[@]} == 2)) || { usage >&2 && exit; }
  toolchain=${names[0]} target=${names[1]}
  is_among "$variant" repro "${controls[@]}" || give_up "there is no control $variant; there are: ${controls[*]:-none}"
  is_among "$environment" a b c d || give_up '--env takes a, b, c or d'
  [[ ${timeout:-1} =~ ^[1-9][0-9]*$ ]] || give_up '--timeout takes a number of seconds'
  [[ $release =~ ^[A-Za-z0-9._+-]*$ ]] || give_up '--release takes a version, such as 22.0.1'
  [[ $row != *.gz ]] || give_up '--row writes plain text: name a .jsonl file'
  [[ -z $row ]] || $check_version || give_up 'a row must name the toolchain that ran: use --release, not --any-version'
  [[ -z $row ]] || ! is_among isa "${changed[@]}" || give_up 'a row must name the target that ran: drop --set isa'
  ! is_among version "${changed[@]}" || give_up 'use --release, not --set version'
}

choose_recipe() {
  local listed=$toolchain own_family
  is_among "$toolchain" "${toolchains[@]}" || give_up "there is no toolchain $toolchain; there are: ${toolchains[*]}" \
    'for a release that is not listed, name the nearest toolchain and add --release VERSION'
  load_toolchain
  own_family=$family
  [[ $release != "$version" ]] || release=''
  for toolchain in "${toolchains[@]}"; do
    load_toolchain
    [[ $family != "$own_family" || $version != "$release" ]] || give_up "$release is listed: run the toolchain $toolchain"
  done
  toolchain=$listed row_toolchain=$listed compile=''
  load_variant && load_toolchain && load_target
  is_among "$target" "${targets[@]}" || give_up "$toolchain has no target $target; it has: ${targets[*]}"
  [[ -n $compile ]] || give_up "the catalog has no recipe of $toolchain for $kind"
  [[ -z $release ]] || version_match=''
  # With other variables it is another install, and its row must not pass for the listed one.
  [[ -n $release || -z $row || ${#changed[@]} == 0 ]] || release=$version build=${changed[*]}
  if [[ -n $release ]]; then
    version=$release row_toolchain=${family}_${release//[^A-Za-z0-9]/_}
    while is_among "$row_toolchain" "${toolchains[@]}"; do row_toolchain+=_; done
  fi
  vars=(version "$version" isa "$isa" "${target_vars[@]}" "${own_vars[@]}" "${cell_vars[@]}" "${changed[@]}")
  setup=$(fill "$setup") compile=$(fill "$compile")$flags version_command=$(fill "$version_command") isa=$(fill '{{isa}}')
  $use_setup || setup=''
}

# The script's own state, as commands that restore it.
own_state() {
  # shellcheck disable=SC2046 # These are names.
  declare -p $(compgen -v | grep '^[a-z]' | grep -vxF "$(compgen -e)")
  declare -f
  trap -p EXIT
  printf 'set +e +u +a +f; trap - ERR; IFS=%q; cd -- %q\n' "$IFS" "$PWD"
}

check_setup() {
  local name
  for name in "${placeholders[@]}"; do
    [[ -n ${!name-} || ! "$setup $compile $run " =~ \$\{?${name}[^A-Za-z0-9_:] && ! "$setup $compile $run " =~ \$${name}: ]] ||
      give_up "\$$name is not set: export it first, as the directory or the value that the recipe needs"
  done
  [[ -z $OFFTARGET_FAILED ]] || give_up 'a setup line failed' 'if this shell is ready without the setup lines, add --no-setup'
}

check_machine() {
  local compiler=''
  eval "compiler=${compile%% *}"
  [[ ${compile%% *} == *=* ]] || command -v -- "$compiler" >/dev/null || give_up "the compiler $compiler is not there"
  [[ $(limited 60 "${version_command:-${compile%% *} --version}") == OK* ]] || ! $check_version ||
    give_up "the compiler does not tell its version: $(head -n 3 "$work/log")"
  printf 'compiler: %s\n' "$(grep -m 1 . "$work/log")"
  # A path may hold any number, so without a pattern only the other words count.
  ! $check_version || perl -0777 -ne 'BEGIN { ($pattern, $version) = splice @ARGV, 0, 2 }
    $found = length $pattern ? /$pattern/ : s{\S*/\S*}{}gr =~ /(?<![\d.])\Q$version\E(?!\d)/; END { $? = !$found }' \
    "$version_match" "$version" "$work/log" ||
    give_up "another version is active: this is not $family_name $version" 'to test this one, add --release VERSION'
  printf 'OS:       %s, %s\n' "$(sed -n 's/^PRETTY_NAME=//p' /etc/os-release 2>/dev/null | tr -d '"')" "$(uname -srm)"
  printf 'CPU:      %s\n' "$(sed -n '/^model name/{s/.*: //p;q;}' /proc/cpuinfo 2>/dev/null | grep . || uname -m)"
  gpus=$({
    rocminfo | sed -n 's/^ *Name: *\(gfx[0-9a-f]*\).*/\1/p'
    nvidia-smi --query-gpu=compute_cap,name --format=csv,noheader | sed -n 's/^\([0-9]*\)\.\([0-9]\),/sm_\1\2/p'
  } 2>/dev/null | sort -u)
  printf 'GPU:      %s\n' "${gpus:-none found}"
  [[ -z $gpus || ! $isa =~ ^(gfx|sm_) || $gpus == *"${isa%%:*}"* ]] ||
    give_up "this machine has no $isa: choose another target, or add --set isa=NAME"
}

build_and_run() {
  local file=${filename##*/} ending
  [[ $file == *."$extension" && $file =~ ^[A-Za-z0-9_][A-Za-z0-9_.+-]*$ ]] || file=repro.$extension
  [[ -z $build_dir ]] || printf 'note: the failure depends on the build directory, %s; here it is a subfolder\n' "$build_dir"
  { mkdir -p -- "$work/build/${build_dir//../__}" && cd -- "$work/build/${build_dir//../__}" && printf '%s' "$program" >"$file"; } ||
    give_up "cannot write in $work"
  ulimit -c 0
  printf '$ %s\n' "$compile $file -o repro"
  ending=COMPILE_$(limited "${timeout:-$compile_limit}" "$compile $file -o repro") || give_up 'interrupted'
  [[ $ending != *' rc=12'[67] ]] || give_up "the compiler cannot start: $(head -n 3 "$work/log")"
  if [[ $ending == COMPILE_OK* ]]; then
    [[ -x repro ]] || give_up 'the compiler wrote no program'
    [[ -n $gpus || ! $isa =~ ^(gfx|sm_) ]] || $assume_gpu ||
      give_up "it compiles, but no GPU was found to run it on" "if this machine has a $isa, add --assume-gpu"
    printf '$ %s\n' "$run"
    ending=RUN_$(limited "${timeout:-$run_limit}" "$run") || give_up 'interrupted'
    [[ $ending != *' rc=12'[67] ]] || ! grep -Eq 'loading shared libraries|\./repro: ' "$work/log" ||
      give_up "the program cannot start: $(head -n 3 "$work/log")"
  fi
  observe "$ending" || give_up 'cannot read the output'
  head -n 60 "$work/obs" && echo
}

show_toolchain_lines() {
  local index own=("${own_vars[@]}" "${cell_vars[@]}") value shown=()
  printf '\nThe catalog needs these lines in catalog.toml for this release:\n\n[[toolchains]]\n'
  printf 'id = "%s"\nfamily = "%s"\nversion = "%s"\ntargets = ["%s"]\n' "$row_toolchain" "$family" "$version" "$target"
  [[ -z $build ]] || printf 'build = "%s"\n' "${build//[^A-Za-z0-9. ]/_}"
  own+=("${changed[@]}")
  for ((index = 0; index < ${#own[@]}; index += 2)); do
    ! is_among "${own[index]}" "${shown[@]}" || continue
    value=$(fill "{{${own[index]}}}") && value=${value//\\/\\\\} && shown+=("${own[index]}")
    printf 'vars.%s = "%s"\n' "${own[index]}" "${value//\"/\\\"}"
  done
  echo
}

give_verdict() {
  local result=125 verdict='could not tell: it fails another way'
  if ! matches "${expect[@]}"; then
    ! matches "${symptoms[@]}" || result=1
  elif (($(wc -c <"$work/log") > 4 << 20)); then
    give_up 'it printed more than 4 MiB, too much to be sure of a pass'
  elif $cannot_fail && ! matches '^' output 'check=pass'; then
    give_up 'it ran to its end, but nothing says what the right answer is'
  elif $expect_names_host || ! matches '^' output 'ran_on_host=[ \t]*(?:T|[-+0]*[1-9])'; then
    result=0 verdict='not reproduced'
  else
    $host_is_the_issue || give_up 'it passed, but ran on the host, which says nothing about the GPU'
    result=1
  fi
  ((result != 1)) || verdict=reproduced
  [[ -z $row ]] || append_row
  [[ -z $release ]] || show_toolchain_lines
  printf '%s\n' "$verdict"
  end_with "$result"
}

end_with 125
read_arguments "$@"
command -v perl >/dev/null || give_up 'perl is not there'
choose_recipe
work=$(mktemp -d) || give_up 'cannot make a temporary directory'
end_with 125
printf '%s\n' "$issue: $title" "$family_name $version on $target_name, $variant"

# The setup runs in this shell, so that its limits hold. It may set any variable, so ours are put back after it.
[[ -z $setup ]] || printf '$ %s\n' "${setup//$'\n'/$'\n'$ }"
OFFTARGET_STATE=$(own_state) OFFTARGET_ENV=$work/env OFFTARGET_FAILED=''
readonly OFFTARGET_STATE OFFTARGET_ENV
trap 'OFFTARGET_FAILED=yes' ERR
set -a
eval "$setup"
perl -e 'print join "\0", %ENV' >"$OFFTARGET_ENV"
eval "set +a; $OFFTARGET_STATE"

check_setup
check_machine
build_and_run
give_verdict
