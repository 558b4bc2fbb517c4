name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.12" }
          - { os: ubuntu-24.04-arm, python: "3.14" }
          - { os: macos-latest, python: "3.13" }
          - os: windows-latest
            python: "3.13"
            without: >- # those that fork, send signals or run make
              --ignore tests/builder/execute/test_leftovers.py
              --ignore tests/browser/test_serve.py
              --ignore tests/browser/test_tutorial.py
              --deselect tests/test_install.py
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      PYTHONUTF8: "1" # the tests write their files in UTF-8
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: pip install --require-hashes --requirement requirements/dev.txt
      - run: pip install --no-deps --no-build-isolation --editable .
      - run: npm ci --include=dev --ignore-scripts
        working-directory: site_assets
      - run: python -m tests.get_browser
      - run: python -m pytest -n auto --dist loadfile ${{ matrix.without }}
      - run: python -m pytest -n auto --dist loadfile -m slow ${{ matrix.without }}
