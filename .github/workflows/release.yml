name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Also builds the installer, and installs, upgrades and uninstalls it on Windows.
  checks:
    uses: ./.github/workflows/checks.yml

  publish:
    needs: checks
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - name: Check that the tag is this version
        run: |
          version=$(uv version --short)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "The tag is $GITHUB_REF_NAME, but pyproject.toml says $version." >&2
            exit 1
          fi
          echo "VERSION=$version" >>"$GITHUB_ENV"
      - run: uv build --wheel
      - uses: actions/download-artifact@v4
        with:
          name: installer
          path: dist
      - name: Publish the installer, the wheel and their checksums
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          files=("SensaTray-$VERSION.exe" "sensa_tray-$VERSION-py3-none-any.whl")
          sha256sum "${files[@]}" >SHA256SUMS.txt
          gh release create "$GITHUB_REF_NAME" "${files[@]}" SHA256SUMS.txt --verify-tag \
            --title "Sensa Tray $VERSION" --notes-file "../.github/release-notes/$VERSION.md"
