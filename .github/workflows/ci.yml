# Runs .ci/run, which holds every check, on the Debian release that it is written for.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  all:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: rust:1.95-bookworm
      # The tests kill process groups, and someone must reap the orphans. Slurm listens on the
      # address of the host's name, which must be 127.0.0.1.
      options: --init --hostname localhost
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v3
      - name: Run every check
        run: |
          git config --global --add safe.directory '*'
          rustup component add clippy rustfmt
          .ci/run
