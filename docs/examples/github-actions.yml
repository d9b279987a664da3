# Copy to .github/workflows/compile-time.yml, and edit the lines marked EDIT.
name: Compile time

# Not pull_request_target: that would run a fork's code with a token that may write.
on: pull_request

permissions: {}

concurrency:
  group: compile-time-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  # EDIT: a placeholder. Name the GitHub repository that holds your copy of compiler-stats.
  STATS_REPOSITORY: OWNER/compiler-stats
  # EDIT: a commit there. Its code gets a token that may write, so do not follow a branch.
  STATS_REF: COMMIT

jobs:
  # This job runs the pull request's code, so its token can only read.
  measure:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          path: project
          fetch-depth: 0
          submodules: recursive
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: ${{ env.STATS_REPOSITORY }}
          ref: ${{ env.STATS_REF }}
          path: compiler-stats
          persist-credentials: false
      - name: Build compiler-stats
        run: |
          compiler-stats/scripts/install-packages build
          compiler-stats/scripts/build
          echo "$PWD/compiler-stats/build" >>"$GITHUB_PATH"
      - name: Compare with the base
        working-directory: project
        # EDIT: the build command. A regression fails this step.
        run: |
          run_url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID
          stats-pr -o ../stats --artifact-url "$run_url#artifacts" -- make -j"$(nproc)"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: compile-time
          path: |
            stats/comment.md
            stats/flame*.html

  # This one may write, and runs none of that code. For a fork, GitHub makes its token read-only
  # all the same, and the text goes to the run's summary.
  comment:
    needs: measure
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with:
          repository: ${{ env.STATS_REPOSITORY }}
          ref: ${{ env.STATS_REF }}
          path: compiler-stats
          persist-credentials: false
      - name: Build compiler-stats
        run: |
          compiler-stats/scripts/install-packages build
          compiler-stats/scripts/build
          echo "$PWD/compiler-stats/build" >>"$GITHUB_PATH"
      - uses: actions/download-artifact@v4
        with:
          name: compile-time
          path: stats
      - run: stats-post stats/comment.md
        env:
          GITHUB_TOKEN: ${{ github.token }}
