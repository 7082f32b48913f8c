# Publishes the book, if the tests pass. In the repository's settings, set Pages > Source to "GitHub Actions".
name: Book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    # .ci/run installs Debian's browsers. Ubuntu has no firefox-esr, and its Chromium is a snap.
    container: python:3.11-bookworm
    env:
      HOME: /root # Firefox will not run as root in another user's home
    steps:
      - uses: actions/checkout@v6
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
      - run: python tools/start.py book
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/book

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
