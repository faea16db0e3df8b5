name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  # The browser tests, on the system whose packages they install. A release runs all of them on every driver.
  linux:
    runs-on: ubuntu-latest
    container: golang:1.26-bookworm
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: {node-version: 24}
      - run: git config --global --add safe.directory "$PWD"
      - if: github.ref_type != 'tag'
        run: .ci/run
      - if: github.ref_type == 'tag'
        run: make test-all

  # The quick tests, and a job in the runner's own Chrome.
  desktop:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run: {shell: bash}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod}
      - run: go build -o bin/ ./cmd/agent-browser && bin/agent-browser doctor
      - name: Fill a field, and replace its text by the system's shortcut
        run: |
          bin/agent-browser 'open "data:text/html,<input>" && fill input old && press ControlOrMeta+a && keyboard type new'
          test "$(bin/agent-browser --content-boundaries=false get value input)" = new
          bin/agent-browser close
      - run: go test -short ./...

  release:
    if: github.ref_type == 'tag'
    needs: [linux, desktop]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write # npm trusts this workflow as the packages' publisher
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod}
      - uses: actions/setup-node@v5
        with: {node-version: 24}
      - name: The tag is the program's version
        run: grep -F "Version = \"${GITHUB_REF_NAME#v}\"" internal/host/host.go
      - uses: goreleaser/goreleaser-action@v6
        with: {version: v2.17.0, args: release --clean}
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - run: gh release upload "$GITHUB_REF_NAME" dist/homebrew/agent-browser.rb
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Publish to npm, the systems' packages first
        run: |
          go run ./tools/pack/npm
          for package in dist/npm/agent-browser-*/ dist/npm/agent-browser/ dist/npm/openclaw-agent-browser/; do
            npm publish --access public "./$package"
          done
