name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: make dist
      - name: Check that the tag names the wheel's version
        run: ls "dist/flashgram-${GITHUB_REF_NAME#v}-py3-none-any.whl"
      - name: Attach the files to the tag's release, and create that if there is none
        run: |
          gh release view "$GITHUB_REF_NAME" ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --notes "CHANGELOG.md lists the changes."
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
