# ---- Writing files ----

# Everything is written in $work, which is removed at the end.
make_work_folder() {
  command -v perl >/dev/null || give_up 'perl is not there'
  local parent=${TMPDIR:-/tmp}
  [[ $parent == /* ]] || parent=$PWD/$parent
  work=$(mktemp -d "${parent%/}/offtarget.XXXXXX") || give_up "cannot make a folder in $parent"
  fill_work_folder || give_up "cannot write in $work"
}

fill_work_folder() {
  # The variables that each step gets. A translated message would not be recognised.
  LANGUAGE=C TMPDIR=$work/tmp env -0 >"$work/environment" &&
    mkdir "$work/tmp" && : >"$work/limits" && write_helpers
}

# helper NAME ARGUMENT...: runs one of the Perl programs at the end of this file.
helper() {
  perl -I "$work" "$work/$1.pl" "${@:2}"
}

# write_files FOLDER (NAME TEXT)...: with `set -C`, it never overwrites a file.
write_files() {
  local folder=$1
  shift
  while (($#)); do
    (mkdir -p -- "$(dirname -- "$folder/$1")" && set -C && printf '%s' "$2" >"$folder/$1") ||
      give_up "cannot write $1 in $folder"
    shift 2
  done
}
