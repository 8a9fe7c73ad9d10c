name: Action

on:
  pull_request:
    paths: [action.yml, ".github/**"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  blocks-a-bad-plan:
    strategy:
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: gate
        uses: ./
        continue-on-error: true
        with:
          plan: testdata/bundled/aws/plan.json
          source: testdata/bundled/aws
          policy: builtin:aws
      - shell: bash
        env:
          STATUS: ${{ steps.gate.outputs.status }}
          SARIF: ${{ steps.gate.outputs.sarif }}
        run: test "$STATUS" = 1 && test -s "$SARIF"
