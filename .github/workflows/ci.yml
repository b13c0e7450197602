name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      # Clippy gains lints with each release, and warnings fail the run.
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - run: sudo apt-get update -qq && sudo apt-get install -qq --yes fonts-noto-cjk
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/rowkey-lab
            ~/.cargo/registry
            ~/.m2/repository
            target
          key: ${{ runner.os }}-${{ hashFiles('Cargo.lock', '.ci/requirements.txt', 'crates/xtask/src/tools/*') }}
          restore-keys: ${{ runner.os }}-
      - run: bash .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist
      - name: Gather the release's files
        run: |
          mkdir release
          cp dist/rowkey-lab.html target/npm/*.tgz release/
          (cd dist && zip -q ../release/rowkey-lab-site.zip ./*)
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release

  pages:
    if: github.event_name == 'push' && github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Attach the single file, the site and the npm package
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" ./* --clobber
