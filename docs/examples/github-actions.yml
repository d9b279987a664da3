# Comments on each pull request, and records each push to main in the history.
# Copy to .github/workflows/compile-time.yml, and edit the lines marked EDIT.
name: Compile time

on:
  pull_request:
  push:
    branches: [main] # EDIT: your main branch.

# A pull request's new commit stops its older run. Every push is recorded.
concurrency:
  group: compile-time-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

env:
  BUILD_COMMAND: make -j4 # EDIT: how to build a new checkout.

jobs:
  compare:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/compiler-stats@COMMIT # EDIT: your copy of compiler-stats, and a commit there.
        with:
          build: ${{ env.BUILD_COMMAND }}

  # A job of its own, so that only merged code runs beside a token that can push. Give it the same
  # prepare and options as the other, or pull requests will not find its history.
  record:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/compiler-stats@COMMIT # EDIT: the same.
        with:
          build: ${{ env.BUILD_COMMAND }}
          record: true
