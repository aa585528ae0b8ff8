#!/usr/bin/env bash
# Installs Debian 12's Clang and Flang side by side, each with its own offload runtime.
# Run it as root.
#
# usage: install-compilers.sh [MAJOR...]   (default: 14 16 19 22)
set -euo pipefail

(($#)) || set -- 14 16 19 22
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
apt-get update -qq

for major in "$@"; do
  compilers=("clang-$major" "clang-tools-$major" libffi8 libelf1 libhwloc15)
  runtime=("libomp-$major-dev" "libomp5-$major")
  ((major < 19)) || compilers+=("flang-$major")
  if ((major >= 22)); then
    compilers+=("llvm-$major")
    # This release has no libomp.so.5 of its own for Debian 12, and borrows that of 19.
    runtime=("libomp-$major-dev" "liboffload-$major" "liboffload-$major-dev" libomp5-19)
  fi
  apt-get install -y -qq --no-install-recommends "${compilers[@]}"

  # The libomp packages conflict with each other, so they are unpacked and not installed.
  mkdir "$scratch/$major"
  cd "$scratch/$major"
  apt-get -o APT::Sandbox::User=root download -qq "${runtime[@]}"
  for package in *.deb; do
    dpkg -x "$package" .
  done
  cp -a --remove-destination "usr/lib/llvm-$major/." "/usr/lib/llvm-$major/"
  if ((major >= 22)); then
    cp --remove-destination usr/lib/llvm-19/lib/libomp.so.5 "/usr/lib/llvm-$major/lib/"
    ln -sf libomp.so.5 "/usr/lib/llvm-$major/lib/libomp.so"
  fi
done
