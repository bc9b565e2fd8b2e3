# Builds the stand-alone app for each system. This workflow has not yet been run.
name: App

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # An app needs a glibc as new as the one it was built with, so Linux is an old release.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Windows'
        run: choco install innosetup --no-progress --yes
      - run: python packaging/bootstrap.py app
      - uses: actions/upload-artifact@v4
        with:
          name: virgule-${{ runner.os }}
          path: dist/virgule-*
          if-no-files-found: error
          compression-level: 0
