# Add to .gitlab-ci.yml, and edit the lines marked EDIT.
#
# CI_JOB_TOKEN cannot write comments. Make a project access token with the Reporter role and the
# api scope, and store it as the masked variable GITLAB_TOKEN for the environment compile-time.
# Then the job that runs the merge request's build does not get it.
.compiler-stats:
  image: debian:12 # EDIT: one with your compiler.
  variables:
    # EDIT: a placeholder. Give the URL from which you clone compiler-stats.
    STATS_REPOSITORY: https://HOST/OWNER/compiler-stats.git
    # EDIT: a commit there. Its code gets a token that may write, so do not follow a branch.
    STATS_REF: COMMIT
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - apt-get update && apt-get install -y git ca-certificates
    - git clone "$STATS_REPOSITORY" /opt/compiler-stats
    - git -C /opt/compiler-stats checkout "$STATS_REF"
    - /opt/compiler-stats/scripts/install-packages build
    - /opt/compiler-stats/scripts/build
    - export PATH="/opt/compiler-stats/build:$PATH"

compile-time:
  extends: .compiler-stats
  interruptible: true
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive
  script:
    # EDIT: the build command. A regression fails this job.
    - stats-pr -o stats --artifact-url "$CI_JOB_URL/artifacts/file/stats/" -- make -j"$(nproc)"
  artifacts:
    when: always
    paths:
      - stats/comment.md
      - stats/flame*.html

compile-time-comment:
  extends: .compiler-stats
  needs: [compile-time]
  resource_group: compile-time-$CI_MERGE_REQUEST_IID
  environment:
    name: compile-time
    action: prepare
  variables:
    GIT_STRATEGY: none
  # A pipeline that runs in a fork has no token. Its comment is in the other job's artifacts.
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID
      when: always
  script:
    - stats-post stats/comment.md
