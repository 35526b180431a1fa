name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, command: python3 packaging/check.py }
          - { system: macos-latest, command: python3 packaging/check.py }
          - { system: windows-latest, command: py packaging\check.py }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: ./.github/actions/qt-libraries
      - run: ${{ matrix.command }}

  download:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        # A bundle needs a glibc at least as new as its builder's, hence the older Ubuntu.
        system: [ubuntu-22.04, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: ./.github/actions/qt-libraries
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - run: python packaging/bundle.py --download
      - name: Try the bundle
        run: |
          dist/gmtracker/gmtracker import packaging/examples/goblins-at-the-mill.csv -o build/try.encounter
          dist/gmtracker/gmtracker forecast build/try.encounter --fights 20
          dist/gmtracker/gmtracker summary build/try.encounter --all -o build/try.pdf
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.system }}
          path: dist/gmtracker-*
          if-no-files-found: error

  release:
    needs: download
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: downloads
          merge-multiple: true
      - name: Draft a release
        run: gh release create "$GITHUB_REF_NAME" downloads/* --draft --title "GM Tracker $GITHUB_REF_NAME" --notes "See docs/changelog.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
