# Publishes the site to GitHub Pages on every push to main. Two settings of the repository come first:
# - Pages: set the source to "GitHub Actions".
# - Actions variables: set OFFTARGET_SITE_GIT to the git address of the generator.
# The site is redacted, but rows/ is not: keep the repository private if its rows are raw.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - id: pages
        uses: actions/configure-pages@v5
      - name: Install the generator
        env:
          GENERATOR: ${{ vars.OFFTARGET_SITE_GIT }}
        run: |
          rustup update stable
          cargo install --locked --git "${GENERATOR:?set the variable OFFTARGET_SITE_GIT}" offtarget-site
      - name: Build
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
          # An optional secret: account names that must never be published, separated by commas.
          OFFLOAD_PRIVATE_NAMES: ${{ secrets.OFFLOAD_PRIVATE_NAMES }}
        run: >-
          offtarget-site build --base-url "$BASE_URL"
          --repo-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --source-branch "$GITHUB_REF_NAME"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4
