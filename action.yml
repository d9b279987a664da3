name: compiler-stats
description: Tell a pull request whether it made the build slower or bigger, and where.

inputs:
  build:
    description: >-
      The shell command that builds the project in a new checkout. Without it, the action only puts
      the tools on PATH or, on a workflow_run event, posts the comment that the run left.
    required: false
  prepare:
    description: A shell command that runs before the build, and is not measured.
    required: false
  options:
    description: More options for stats-pr. Quotes keep a word together, and nothing is expanded.
    required: false
  directory:
    description: Where in the workspace to run the build.
    default: .
  key:
    description: Each key has a comment of its own, so give one to each job of a matrix.
    default: default
  fail:
    description: Whether a regression fails the job.
    default: "true"
  record:
    description: "Whether a push to the main branch is added to the history. Needs contents: write."
    default: "false"
  token:
    description: The token that posts the comment. The build is not given it.
    default: ${{ github.token }}

# Inputs reach each script as variables, never as part of its text.
runs:
  using: composite
  steps:
    - name: Choose what to do
      id: plan
      shell: bash
      env:
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_RECORD: ${{ inputs.record }}
        INPUT_FAIL: ${{ inputs.fail }}
        MAIN_REF: refs/heads/${{ github.event.repository.default_branch }}
      run: |
        for flag in "$INPUT_RECORD" "$INPUT_FAIL"; do
          [[ $flag =~ ^(true|false)$ ]] || { echo '::error::record and fail take true or false'; exit 2; }
        done
        if [[ $GITHUB_EVENT_NAME == workflow_run && -z $INPUT_BUILD ]]; then
          task=post
        elif [[ $GITHUB_EVENT_NAME == pull_request && -n $INPUT_BUILD ]]; then
          task=compare
        elif [[ $GITHUB_EVENT_NAME == push && $GITHUB_REF == "$MAIN_REF" && $INPUT_RECORD == true ]]; then
          [[ -n $INPUT_BUILD ]] || { echo '::error::record needs a build command'; exit 2; }
          task=record
        else
          task=install
          echo 'Only installing the tools: a comparison needs a pull_request event and a build command.'
        fi
        key=$("$GITHUB_ACTION_PATH/scripts/ci/key")
        printf '%s\n' "task=$task" "key=$key" "tools=$RUNNER_TEMP/compiler-stats" \
          "results=$(mktemp -d "$RUNNER_TEMP/compile-time.XXXXXX")" >>"$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.plan.outputs.key }}
        path: ${{ steps.plan.outputs.tools }}
    - name: Install the tools
      shell: bash
      env:
        TOOLS: ${{ steps.plan.outputs.tools }}
      run: |
        "$GITHUB_ACTION_PATH/scripts/ci/install" "$TOOLS"
        echo "$TOOLS/bin" >>"$GITHUB_PATH"
    # Now, so that they are saved before the project's code runs, and also if the job then fails.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.plan.outputs.key }}
        path: ${{ steps.plan.outputs.tools }}

    - name: Measure
      id: measure
      if: steps.plan.outputs.task == 'compare' || steps.plan.outputs.task == 'record'
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_PREPARE: ${{ inputs.prepare }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_FAIL: ${{ inputs.fail }}
        STATS_CI_TASK: ${{ steps.plan.outputs.task }}
        STATS_CI_RESULTS: ${{ steps.plan.outputs.results }}
        STATS_CI_BEFORE: ${{ github.event.before }}
        # Version 4 of the artifact actions fails on Enterprise Server, and github.com refuses an
        # action that so much as names version 3. So there the flame graph is not kept.
        STATS_CI_UPLOADS: ${{ github.server_url == 'https://github.com' || endsWith(github.server_url, '.ghe.com') }}
      run: |
        echo "uploads=$STATS_CI_UPLOADS" >>"$GITHUB_OUTPUT"
        # In a container the workspace has another owner, and actions/checkout trusts it only for itself.
        [[ -O $GITHUB_WORKSPACE ]] || git config --global --add safe.directory "$GITHUB_WORKSPACE"
        # If this fails, stats-pr says what it lacks.
        [[ $(git rev-parse --is-shallow-repository) != true ]] ||
          git fetch --quiet --unshallow --no-recurse-submodules origin || true
        if [[ $STATS_CI_TASK == record ]]; then
          "$GITHUB_ACTION_PATH/scripts/ci/record" "$STATS_CI_RESULTS" "$STATS_CI_BEFORE"
          cat "$STATS_CI_RESULTS/comment.md" >>"$GITHUB_STEP_SUMMARY"
        else
          link=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID#artifacts
          [[ $STATS_CI_UPLOADS == true ]] || link=
          "$GITHUB_ACTION_PATH/scripts/ci/measure" "$STATS_CI_RESULTS" --fetch origin ${link:+"--artifact-url=$link"}
        fi
    - if: always() && steps.measure.outputs.uploads == 'true'
      uses: actions/upload-artifact@v4
      with:
        name: compile-time-${{ inputs.key }}
        overwrite: true
        path: |
          ${{ steps.plan.outputs.results }}/comment.md
          ${{ steps.plan.outputs.results }}/flame*.html

    # A run that ended early has no artifact, and then the comment says that.
    - if: steps.plan.outputs.task == 'post'
      continue-on-error: true
      uses: actions/download-artifact@v4
      with:
        name: compile-time-${{ inputs.key }}
        path: ${{ steps.plan.outputs.results }}
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ inputs.token }}
    - name: Post the comment
      if: always() && (steps.plan.outputs.task == 'compare' || steps.plan.outputs.task == 'post')
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        KEY: ${{ inputs.key }}
        RESULTS: ${{ steps.plan.outputs.results }}
      run: |
        "$GITHUB_ACTION_PATH/scripts/ci/post" "$RESULTS" --key="$KEY"
