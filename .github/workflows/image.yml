# Builds the Raspberry Pi image and its Imager manifest. A tag attaches them to a draft release. See docs/image.md.
name: Image

on:
  push:
    tags: ["v*"]
  workflow_dispatch:
    inputs:
      base:
        description: Address of a 64-bit Raspberry Pi OS Lite image (Trixie). Blank for the latest.

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04-arm # the image's own programs run natively
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Install the tools
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends fdisk systemd-container xz-utils

      - name: Fetch Raspberry Pi OS Lite, and check its digest
        env:
          BASE: ${{ inputs.base || 'https://downloads.raspberrypi.com/raspios_lite_arm64_latest' }}
        run: |
          url=$(curl --fail --silent --show-error --location --retry 3 --output "$RUNNER_TEMP/lite.img.xz" --write-out '%{url_effective}' "$BASE")
          digest=$(curl --fail --silent --show-error --location --retry 3 "$url.sha256")
          echo "${digest%% *}  $RUNNER_TEMP/lite.img.xz" | sha256sum --check
          echo "Built on $url" >>"$GITHUB_STEP_SUMMARY"

      - name: Build
        run: |
          mkdir dist
          sudo deploy/image/build.sh "$RUNNER_TEMP/lite.img.xz" dist/flickref.img
          sudo chown "$USER:" dist/flickref.img
          xz --threads=0 dist/flickref.img

      - name: Write the manifest
        if: github.ref_type == 'tag'
        run: |
          cp service/web/pages/icon.svg dist/
          python3 deploy/image/manifest.py dist/flickref.img.xz --version "$GITHUB_REF_NAME" \
            --published "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME" \
            >dist/flickref.rpi-imager-manifest

      - uses: actions/upload-artifact@v4
        with:
          name: flickref-image
          path: dist/
          compression-level: 0

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: flickref-image
          path: dist

      - name: Attach the files to the tag's release
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 ||
            gh release create "$GITHUB_REF_NAME" --draft --title "flickref $GITHUB_REF_NAME" --notes "See CHANGELOG.md."
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
