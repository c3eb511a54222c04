name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # The tests that need JACK, PulseAudio, tmux or Blender run only on Linux, through scripts/test.
  build-and-test:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - if: runner.os == 'macOS'
        name: Install an ffmpeg that can encode Vorbis
        run: brew install ffmpeg-full && echo "$(brew --prefix ffmpeg-full)/bin" >> "$GITHUB_PATH"
      - if: runner.os == 'Windows'
        run: choco install ffmpeg-full --no-progress
      - run: python -m pip install --requirement tests/requirements.txt
      - run: cargo test --locked --no-fail-fast
      - run: scripts/release
      - run: python -m pytest tests/install tests/documents/test_conformance.py
        env:
          PYTHONUTF8: "1"
      - uses: actions/upload-artifact@v4
        with:
          name: player-${{ runner.os }}
          path: target/dist/*
