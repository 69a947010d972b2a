name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      # npm installs llama.cpp's builds for the computer that it runs on, so each package is made on its own kind.
      matrix:
        include:
          - { name: linux-x64, runner: ubuntu-24.04, system: linux }
          - { name: linux-arm64, runner: ubuntu-24.04-arm, system: linux }
          - { name: mac-arm64, runner: macos-15, system: mac }
          - { name: mac-x64, runner: macos-15-intel, system: mac }
          - { name: win-x64, runner: windows-2025, system: win }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # The oldest Node that is supported. npm scripts run on the newer one among the dependencies.
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node --print 'require("./package.json").version')"
      # Node 20's own npm does not know allowScripts, and would compile better-sqlite3.
      - run: npm install --global npm@11
      - run: npm ci
      # The deb must name a home page.
      - run: npm run dist -- --${{ matrix.system }} "-c.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        env:
          ELECTRON_BUILDER_COMPRESSION_LEVEL: 5
      - name: Test the archive and the command line
        if: matrix.name == 'linux-x64'
        run: |
          sudo apt-get update -qq
          sudo apt-get install --yes -qq xvfb xdotool libgtk-3-0t64 libnss3 libasound2t64 libgbm1
          # The test's empty network and Chromium's sandbox both need user namespaces.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          npx --no -- node test/package/run.ts
      - name: Pack the command line
        if: matrix.name == 'linux-x64'
        run: npm pack --ignore-scripts --pack-destination release
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: |
            release/populace-*
            !release/*.blockmap
          compression-level: 0
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum populace-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes populace-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
