# Publishes the site to GitHub Pages on every push to main, and shows what a pull request changes.
# Two settings of the repository come first:
# - Pages: set the source to "GitHub Actions".
# - Actions variables: set OFFTARGET_SITE_GIT to the git address of the generator.
# The site is redacted, but rows/ is not: keep the repository private if its rows are raw.
name: Pages

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  GENERATOR: ${{ vars.OFFTARGET_SITE_GIT }}
  # A newer generator may judge by newer rules: read its changelog before you raise this.
  GENERATOR_VERSION: 0.2.0

jobs:
  publish:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    concurrency:
      group: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
        with:
          # An OffTarget checkout's authors are private names, and only its history lists them.
          fetch-depth: 0
      - id: pages
        uses: actions/configure-pages@v6
      - name: Install the generator
        run: |
          rustup update stable
          cargo install --locked --git "${GENERATOR:?set the variable OFFTARGET_SITE_GIT}" \
            --tag "v$GENERATOR_VERSION" offtarget-site
      - name: Build
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
          # An optional secret: account names that must never be published, separated by commas.
          OFFLOAD_PRIVATE_NAMES: ${{ secrets.OFFLOAD_PRIVATE_NAMES }}
        run: >-
          offtarget-site build -o "$RUNNER_TEMP/site" --base-url "$BASE_URL"
          --repo-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --source-branch "$GITHUB_REF_NAME"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site
      - id: deploy
        uses: actions/deploy-pages@v5

  # Fails if the catalog has an error, or if a verdict gets worse.
  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: before
          fetch-depth: 0
      - uses: actions/checkout@v7
        with:
          path: after
          fetch-depth: 0
      - name: Install the generator
        run: |
          rustup update stable
          cargo install --locked --git "${GENERATOR:?set the variable OFFTARGET_SITE_GIT}" \
            --tag "v$GENERATOR_VERSION" offtarget-site
      - name: Check and compare
        env:
          OFFLOAD_PRIVATE_NAMES: ${{ secrets.OFFLOAD_PRIVATE_NAMES }}
        # Named, the shell has pipefail, so that tee does not hide a failure.
        shell: bash
        run: |
          offtarget-site check after
          offtarget-site diff before after --format markdown --fail-on regression |
            tee changes.md "$GITHUB_STEP_SUMMARY"
      # A pull request from a fork may not comment. Its changes are in the job's summary.
      - name: Comment
        if: >-
          !cancelled() && hashFiles('changes.md') != '' && !github.event.pull_request.head.repo.fork
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        run: gh pr comment "$PULL_REQUEST" --body-file changes.md --edit-last --create-if-none
