# Posts the comment for a pull request from a fork, whose own run may not write.
# Copy to .github/workflows/compile-time-forks.yml on the main branch, and edit the lines marked EDIT.
#
# To keep every pull request's build away from a token that can comment, take `pull-requests: write`
# out of the workflow that compares, and the line about head_repository out of this one.
name: Compile time for forks

on:
  workflow_run:
    workflows: [Compile time] # EDIT: the name of the workflow that compares.
    types: [completed]

concurrency: compile-time-forks-${{ github.event.workflow_run.head_sha }}

jobs:
  # Its token can write, so it must never check out or run the fork's code.
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.head_repository.full_name != github.repository &&
      github.event.workflow_run.conclusion != 'action_required' &&
      github.event.workflow_run.conclusion != 'skipped'
    runs-on: ubuntu-latest
    permissions:
      actions: read
      pull-requests: write
    steps:
      - uses: OWNER/compiler-stats@COMMIT # EDIT: your copy of compiler-stats, and a commit there.
