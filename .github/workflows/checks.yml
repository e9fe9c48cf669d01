name: Checks

on:
  push:
    branches: ["**"]
  pull_request:
  workflow_dispatch:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install what the tests work with
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends \
            dbus iproute2 libglib2.0-bin nsis openbox xdotool xfce4-panel xvfb
          # The discovery tests make network namespaces of their own.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: uv sync --locked
      - name: Lint
        run: |
          uv run ruff check .
          uv run ruff format --check .
          uv run mypy
          uv run mypy --platform win32
          uv run lint-imports
      # With CI set, the tests that need a program which is not installed above would fail, not skip.
      - run: env -u CI uv run pytest -n 4 --dist worksteal
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.python == '3.13'
        with:
          init-shell: none
      - run: uv run python -m installer
        if: matrix.python == '3.13'

  windows:
    runs-on: windows-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.13"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: choco install nsis --yes --no-progress
      - run: uv sync --locked
      - run: uv run python -m installer
      - name: Run the portable tests, and install, upgrade and uninstall
        run: |
          SENSA_INSTALLER=$(cygpath --windows --absolute dist/*.exe)
          export SENSA_INSTALLER
          mapfile -t modules < <(grep -rl --include='test_*.py' 'mark\.portable' tests)
          unset CI
          uv run pytest -n 2 --dist loadgroup -m portable "${modules[@]}"
      - uses: actions/upload-artifact@v4
        with:
          name: installer
          path: dist/*.exe
          if-no-files-found: error
