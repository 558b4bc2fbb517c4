# Builds the site, checks it in a browser, and publishes it to GitHub Pages.
# Once, in the repository's Settings > Pages, set Source to "GitHub Actions".
name: Publish

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      # A build keeps the last one's files for readers who still have a page open.
      - uses: actions/cache@v5
        with:
          path: dist
          key: site-${{ github.run_id }}
          restore-keys: site-
      - run: pip install --requirement .github/labpress/requirements.txt
      - run: labpress build --strict
      - run: labpress verify
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
