#!/usr/bin/env bash
# Installs the binary from the packaged crate and from the last commit, and tries each copy in an
# empty folder.
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
server=''
trap '[[ -z $server ]] || kill "$server"; rm -rf "$scratch"' EXIT

# install_and_try NAME CARGO_INSTALL_ARGUMENT...
install_and_try() {
  local binary=$scratch/$1/bin/offtarget-site url=''
  # A debug build can reuse the dependencies that the tests compiled.
  cargo install --quiet --locked --debug --target-dir "$repository/target" \
    --root "$scratch/$1" "${@:2}"
  # The binary must not need the sources that it was built from.
  rm -rf "$scratch"/offtarget-site-*
  mkdir "$scratch/$1/empty" && cd "$scratch/$1/empty"
  "$binary" init .
  echo 'int main(void) { return 1; }' >mine.c
  "$binary" new mine mine.c
  "$binary" build
  grep -q 'Affected variants' site/issues/mine.html
  "$binary" serve --port 0 2>serve.log &
  server=$!
  for _ in {1..100}; do
    url=$(grep -o 'http://[^ ]*' serve.log) && break
    sleep 0.1
  done
  node -e 'fetch(process.argv[1]).then((answer) => process.exit(answer.ok ? 0 : 1))' \
    "${url:?serve did not start}issues/mine.html"
  kill "$server" && server=''
}

cd "$repository"
rm -f target/package/*.crate
cargo package --quiet --locked --no-verify --allow-dirty
tar -xzf target/package/offtarget-site-*.crate -C "$scratch"
install_and_try package --path "$scratch"/offtarget-site-*
install_and_try git --git "file://$repository" offtarget-site
