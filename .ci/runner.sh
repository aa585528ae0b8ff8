#!/usr/bin/env bash
# Lints the runner, and tries the published scripts with real offloading compilers, CTest and lit.
# usage: .ci/runner.sh BINARY
# It needs the tools that .ci/run installs.
set -euo pipefail

binary=$(realpath "$1")
cd "$(dirname "$0")/.."
repository=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
lit=/usr/lib/llvm-16/build/utils/lit/lit.py

# expect STATUS TEXT COMMAND...: the command ends with that status, and prints that text.
expect() {
  local wanted_status=$1 text=$2 status=0
  shift 2
  "$@" >"$scratch/said" 2>&1 || status=$?
  if ((status != wanted_status)) || ! grep -qF -- "$text" "$scratch/said"; then
    cat "$scratch/said"
    echo "wanted status $wanted_status and '$text', got status $status: $*" >&2
    return 1
  fi
}

# example LANGUAGE: prints the fenced block of that language in the manual, without its fences.
example() {
  local fence='```'
  sed -n "/^$fence$1\$/,/^$fence\$/p" "$repository/docs/suites.md" | grep -v "^$fence"
}

# Whether a Perl module is on every Debian machine, or else comes with the script itself.
is_always_there() {
  local module=$1
  [[ -e src/runner/perl/$module.pm || $module == LogTables || $module == Redaction ]] ||
    dpkg -L perl-base | grep "/${module//:://}.pm$" >/dev/null
}

echo 'Linters'
"$binary" build examples/llvm-host -o "$scratch/site" 2>/dev/null
script=$scratch/site/files/target-thread-limit/run.sh
perlcritic --quiet src/runner/perl src/privacy/redact.pl
shellcheck "$script" "$scratch/site/suites/clang.sh"
sed -n 's/^use \([A-Z][A-Za-z:]*\).*/\1/p' src/runner/perl/* | sort -u | while read -r module; do
  is_always_there "$module" || { echo "$module is not in perl-base" >&2 && exit 1; }
done

echo 'Clang, offloading to the host device'
expect 1 'omp.c builds and runs' bash "$script" clang16 host
expect 0 'not reproduced' bash "$script" clang16 host --control control
expect 125 'a tiny correct program' \
  bash "$script" clang16 host --no-setup --set isa=x86_64-none-none

echo 'GCC with no device, where it falls back on the host in silence'
mkdir -p "$scratch"/gcc/issues/{omp,acc}.{c,f90} "$scratch"/gcc/{rows,issues/modules}
cd "$scratch/gcc"
cat >catalog.toml <<END
format = 1
site.title = "No device"
[[targets]]
id = "pvc"
gpu = "Max 1550"
isa = "pvc"
memory = "separate"
short = "PVC"
machine = "none"
mode = 0
[[families]]
id = "gcc"
name = "GCC"
compile.omp.c = "gcc -fopenmp -foffload=disable"
compile.acc.c = "gcc -fopenacc -foffload=disable"
compile.omp.f90 = "gfortran -fopenmp -foffload=disable"
compile.acc.f90 = "gfortran -fopenacc -foffload=disable"
[[toolchains]]
id = "gcc"
family = "gcc"
version = "$(gcc -dumpfullversion)"
targets = ["pvc"]
END
# An issue for each model and language, and one of several files that does not offload.
for kind in {omp,acc}.{c,f90}; do
  cp "$repository/src/runner/probes/$kind" "issues/$kind/repro.${kind#*.}"
  printf '+++\noutcome = "crash"\n+++\n' >"issues/$kind/issue.md"
done
printf '+++\noutcome = "crash"\nsources = ["sizes.f90", "repro.f90"]\n+++\n' \
  >issues/modules/issue.md
printf 'module sizes\ninclude "width.inc"\nend module\n' >issues/modules/sizes.f90
echo 'integer, parameter :: width = 36' >issues/modules/width.inc
printf 'program p\nuse sizes\nprint "(a,i0)", "width=", width\nend\n' >issues/modules/repro.f90
"$binary" build 2>/dev/null
for kind in {omp,acc}.{c,f90}; do
  expect 125 'ran on the host' bash "site/files/$kind/run.sh" gcc pvc --row rows/new.jsonl
done
[[ ! -e rows/new.jsonl ]]
expect 0 'width=36' bash site/files/modules/run.sh gcc pvc --preprocessed all.f90
grep -q '^Configured with' "$scratch/said"
grep -q 'module sizes' all.f90

echo 'The suite, alone and as the manual shows it under CTest and lit'
mkdir "$scratch/vendor" && cd "$scratch/vendor"
cp ../site/suites/clang.sh .
expect 1 'still there     target-thread-limit' bash clang.sh clang16 host --junit results.xml
grep -q ' 0 now correct, 0 newly failing' "$scratch/said"
failures=$(xmllint --xpath 'count(//failure)' results.xml)
errors=$(xmllint --xpath 'count(//error)' results.xml)
example cmake >CMakeLists.txt
cmake -B build >/dev/null
expect 8 "$failures tests failed" ctest --test-dir build
example bash | bash
expect 1 'FAIL: offtarget :: target-thread-limit' python3 "$lit" .
[[ $(grep -c '^FAIL: ' "$scratch/said") == $((failures + errors)) ]]

cd "$repository"
if [[ -d ../shared/catalogs ]]; then
  echo 'The script and the site, on every row of the acceptance catalogs'
  MORE_CATALOGS=$(printf '%s:' ../shared/catalogs/{published,llvm-host,h200,checkout,live-shapes}) \
    cargo test --quiet --test cli runner::agreement::on_every_row
fi
