# On a tag such as v1.2.3: builds the wheel, tries it, and attaches it to a GitHub release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  wheel:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: make wheel
      - name: Try the wheel, whose version must be the tag's
        run: |
          pip install "build/labpress-${GITHUB_REF_NAME#v}-py3-none-any.whl"
          cd "$RUNNER_TEMP"
          labpress new example --example
          labpress build example --strict
          labpress verify
      - run: gh release create "$GITHUB_REF_NAME" build/*.whl --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
