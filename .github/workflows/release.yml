# For a tag such as v0.2.0, makes a release with a static Linux binary and its checksum.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Build the binary, and try it
        run: |
          rustup update stable
          .ci/release.sh binary dist
      - name: Check that the tag names this version
        run: test -f "dist/offtarget-site-${GITHUB_REF_NAME#v}-x86_64-linux.tar.gz"
      - name: Attach it to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --notes 'See CHANGELOG.md.'
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
