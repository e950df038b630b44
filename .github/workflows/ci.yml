name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        python: ["3.11", "3.14"]
    container: python:${{ matrix.python }}-bookworm
    steps:
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
