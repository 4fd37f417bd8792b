name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call: # a release runs these tests first

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # Flash sizes and cycle counts depend on the compiler, so the tests run with Debian 12's packages.
    container:
      image: debian:12
      options: --init --shm-size 1g
    env:
      LANG: C.UTF-8
    steps:
      - name: Install Git, so that the checkout is a clone
        run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
      - name: Let Git read a clone that another user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1" # the tests read and write their own files without naming an encoding
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: pip install --constraint requirements/dev.txt --editable . hypothesis pytest pytest-xdist wordfreq
      - name: Run the tests that need no board and no compiler
        run: grep --invert-match '^#' tests/portable.txt | xargs pytest --numprocesses auto
