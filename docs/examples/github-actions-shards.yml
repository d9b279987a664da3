# A build that is split over several machines, with one comment for the whole.
# Copy to .github/workflows/compile-time.yml, and edit the lines marked EDIT.
name: Compile time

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
  # Each machine builds both sides of its part, so machines need not be alike.
  measure:
    strategy:
      matrix:
        # EDIT: parts that have no compile in common.
        shard: [frontend, backend]
    env:
      SHARD: ${{ matrix.shard }}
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
      - name: Measure this part
        # EDIT: the build command. A regression is judged later, on the whole.
        run: |
          (cd project && stats-pr -o ../stats -- make -j"$(nproc)" "$SHARD") || [ $? -eq 1 ]
          results=stats/data/1
          [ ! -d $results/replay ] || results=$results/replay
          mkdir -p records
          stats-collect $results/old -o "records/old-$SHARD.csv"
          stats-collect $results/new -o "records/new-$SHARD.csv"
          gzip records/*.csv
      - uses: actions/upload-artifact@v4
        with:
          name: records-${{ matrix.shard }}
          path: records

  # This one may write, and runs none of the pull request's code.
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
          echo '### Compile time: not measured; see the log of this run' >comment.md
      # Records cannot show that a shard is missing from both sides, so all must have succeeded.
      - if: needs.measure.result == 'success'
        uses: actions/download-artifact@v4
        with:
          pattern: records-*
          merge-multiple: true
          path: records
      - name: Compare the whole
        if: needs.measure.result == 'success'
        # A regression fails this step.
        run: |
          cat records/old-*.csv.gz >old.csv.gz
          cat records/new-*.csv.gz >new.csv.gz
          stats-compare old.csv.gz new.csv.gz -o comment.md
      - if: ${{ !cancelled() }}
        run: stats-post comment.md
        env:
          GITHUB_TOKEN: ${{ github.token }}
