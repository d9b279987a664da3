# A build that is split over several machines, with one comment for the whole.
# Copy to .github/workflows/compile-time.yml, and edit the lines marked EDIT.
#
# Version 4 of the artifact actions fails on Enterprise Server. There, use version 3 of both, give
# both `name: records`, and take out `pattern` and `merge-multiple`.
name: Compile time

on: pull_request

permissions: {}

concurrency:
  group: compile-time-${{ github.event.pull_request.number }}
  cancel-in-progress: true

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
      - uses: OWNER/compiler-stats@COMMIT # EDIT: your copy of compiler-stats, and a commit there.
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
          cp stats/commits.txt "records/commits-$SHARD.txt"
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
      - uses: OWNER/compiler-stats@COMMIT # EDIT: your copy of compiler-stats, and a commit there.
      - run: echo '### Compile time was not measured; see the log of this run' >comment.md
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
          cat records/commits-*.txt | stats-compare --accept-from - old.csv.gz new.csv.gz -o comment.md
      - if: ${{ !cancelled() }}
        run: stats-post comment.md
        env:
          GITHUB_TOKEN: ${{ github.token }}
