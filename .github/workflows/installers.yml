name: Installers

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, muster: dist/linux-unpacked/muster }
          - { os: macos-latest, muster: dist/mac-arm64/Muster.app/Contents/Resources/bin/muster }
          - { os: windows-latest, muster: dist/win-unpacked/resources/bin/muster.cmd }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - name: Install from `npm pack` and from a git URL
        if: runner.os == 'Linux'
        run: npx vitest run --project package
      - run: npm run dist
      - name: Run a team of three agents from the packaged app
        run: ./${{ matrix.muster }} ask "Does Muster send telemetry?"
      - uses: actions/upload-artifact@v4
        with:
          name: Muster-${{ runner.os }}
          if-no-files-found: error
          compression-level: 0
          path: |
            dist/*.deb
            dist/*.dmg
            dist/*.exe
