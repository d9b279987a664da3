# Jobs for GitLab CI to include. docs/ci.md says how.
spec:
  inputs:
    build:
      description: The shell command that builds the project in a new checkout.
    source:
      description: The URL from which git fetches compiler-stats.
    ref:
      description: A commit there.
    prepare:
      description: A shell command that runs before the build, and is not measured.
      default: ""
    options:
      description: More options for stats-pr. Quotes keep a word together, and nothing is expanded.
      default: ""
    record:
      description: Whether a push to the main branch is added to the history.
      type: boolean
      default: false
---
.compiler-stats:
  # GitLab makes no pipeline that has only jobs of this stage. So these join the project's own
  # pipelines, of either kind, and never form one that would decide a merge in place of its tests.
  stage: .post
  needs: []
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive
    INPUT_BUILD: { value: "$[[ inputs.build ]]", expand: false }
    INPUT_PREPARE: { value: "$[[ inputs.prepare ]]", expand: false }
    INPUT_OPTIONS: { value: "$[[ inputs.options ]]", expand: false }
    STATS_CI_SOURCE: $[[ inputs.source ]]
    STATS_CI_REF: $[[ inputs.ref ]]
    # A runner reuses its directory, and another pipeline's comment must not pass for this one's.
    STATS_CI_RESULTS: compile-time-$CI_PIPELINE_ID
  # Each job has its own, so that the one with the token runs nothing that a build has left.
  cache:
    key: compiler-stats-$CI_JOB_NAME_SLUG
    paths: [.compiler-stats/$CI_JOB_NAME_SLUG]
    when: always

.compiler-stats-install:
  script:
    - &install |
      command -v git >/dev/null || { apt-get update -qq && apt-get install -y -qq git ca-certificates; }
      stats_source=$(mktemp -d)
      git init -q "$stats_source"
      git -C "$stats_source" fetch -q --depth 1 -- "$STATS_CI_SOURCE" "$STATS_CI_REF"
      git -C "$stats_source" checkout -q FETCH_HEAD
      "$stats_source/scripts/ci/install" "$CI_PROJECT_DIR/.compiler-stats/$CI_JOB_NAME_SLUG"
      export PATH="$CI_PROJECT_DIR/.compiler-stats/$CI_JOB_NAME_SLUG/bin:$PATH"

# A branch is measured before it has a merge request too, since opening one starts no new pipeline.
compile-time:
  extends: .compiler-stats
  interruptible: true
  rules:
    - if: $CI_MERGE_REQUEST_IID
    - if: $CI_COMMIT_BRANCH == null || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: never
    - if: $CI_OPEN_MERGE_REQUESTS || $CI_COMMIT_REF_PROTECTED == "false"
  script:
    - *install
    - |
      if [ -n "$CI_COMMIT_BRANCH" ] && git merge-base --is-ancestor HEAD "origin/$CI_DEFAULT_BRANCH"; then
        echo "This branch adds no commit to $CI_DEFAULT_BRANCH."
      else
        "$stats_source/scripts/ci/measure" "$CI_PROJECT_DIR/$STATS_CI_RESULTS" --fetch origin \
          --artifact-url "$CI_JOB_URL/artifacts/file/$STATS_CI_RESULTS/"
      fi
  artifacts:
    when: always
    paths:
      - $STATS_CI_RESULTS/comment.md
      - $STATS_CI_RESULTS/flame*.html

# It runs none of the project's code, and only it is given the environment's GITLAB_TOKEN.
compile-time-comment:
  extends: .compiler-stats
  needs: [compile-time]
  interruptible: true
  # A fork's pipeline has no token, and that must not block its merge request.
  allow_failure: true
  resource_group: compile-time-$CI_COMMIT_REF_SLUG
  environment:
    name: compile-time
    action: prepare
  inherit:
    default: [image, tags]
  variables:
    GIT_STRATEGY: none
  rules:
    - if: $CI_MERGE_REQUEST_IID && $CI_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID
      when: always
    - if: $CI_OPEN_MERGE_REQUESTS && $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH
      when: always
  script:
    - *install
    - '"$stats_source/scripts/ci/post" "$STATS_CI_RESULTS"'

compile-time-history:
  extends: .compiler-stats
  interruptible: false
  rules:
    - if: '"$[[ inputs.record ]]" == "true" && $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH'
  script:
    - *install
    - '"$stats_source/scripts/ci/record" "$CI_PROJECT_DIR/$STATS_CI_RESULTS" "$CI_COMMIT_BEFORE_SHA"'
