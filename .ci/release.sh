#!/usr/bin/env bash
# What a release needs.
#   .ci/release.sh lint          checks the workflows and the dependencies
#   .ci/release.sh binary DIR    builds the static binary, tries it, and leaves it packed in DIR
#   .ci/release.sh               does both, and keeps nothing
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

lint() {
  if ! { command -v actionlint && command -v cargo-deny; }; then
    micromamba create --quiet --yes --prefix "$scratch/tools" --channel conda-forge \
      actionlint cargo-deny
    PATH=$PATH:$scratch/tools/bin
  fi
  actionlint .github/workflows/*.yml starter/pages.yml
  # Advisories are left out: their database is on the network, and changes by the day.
  cargo fetch --quiet --locked
  cargo-deny --frozen check licenses sources bans
}

# Uses the packed binary as someone would who has only downloaded it.
try_archive() {
  local binary=$scratch/unpacked/offtarget-site
  mkdir "$scratch/unpacked"
  tar -xzf "$1" -C "$scratch/unpacked"
  readelf --program-headers --dynamic "$binary" >"$scratch/headers"
  if grep -E 'INTERP|NEEDED' "$scratch/headers"; then
    echo 'The binary is not static.' >&2
    exit 1
  fi
  env -i "$binary" init "$scratch/catalog"
  env -i "$binary" build "$scratch/catalog"
  test -s "$scratch/catalog/site/index.html"
}

# binary DIR: leaves there offtarget-site-VERSION-x86_64-linux.tar.gz and its SHA256SUMS.
binary() {
  local dist=$1 triple built version archive
  # With --target, RUSTFLAGS does not apply to build scripts and macros, which cannot be static.
  triple=$(rustc --print host-tuple)
  RUSTFLAGS='-C target-feature=+crt-static -C strip=symbols' \
    cargo build --locked --release --target "$triple"
  built=${CARGO_TARGET_DIR:-$repository/target}/$triple/release
  version=$("$built/offtarget-site" --version)
  archive=offtarget-site-${version##* }-${triple%%-*}-linux.tar.gz
  mkdir -p "$dist"
  tar -czf "$dist/$archive" LICENSE README.md -C "$built" offtarget-site
  (cd "$dist" && sha256sum "$archive" | tee SHA256SUMS)
  try_archive "$dist/$archive"
}

case ${1-all} in
  lint) cd "$repository" && lint ;;
  binary)
    dist=$(realpath -m "${2:?name the folder for the archive}")
    cd "$repository"
    binary "$dist"
    ;;
  all)
    cd "$repository"
    lint
    binary "$scratch/dist"
    ;;
  *)
    echo 'usage: .ci/release.sh [lint | binary DIR]' >&2
    exit 2
    ;;
esac
