#!/usr/bin/env bats
# stats-post, against tests/support/mock_forge.py on loopback. Other URLs are only given to --dry-run.
# shellcheck source=tests/support/servers.bash
source "$BATS_TEST_DIRNAME/../support/servers.bash"

marker='<!-- compiler-stats: default -->'
comments=/repos/acme/widget/issues/7/comments

begin() {
    needs_library libcurl
    start_forge forge
    url=$started_url
    token=workflow-secret
    variables=()
    echo first >comment.md
}

# With none of the variables, such as a proxy's, that the tests may be running under.
isolated() {
    env -i PATH="$PATH" ASAN_OPTIONS="$ASAN_OPTIONS" UBSAN_OPTIONS="$UBSAN_OPTIONS" \
        "${variables[@]}" "$@"
}

github() {
    isolated GITHUB_TOKEN="$token" stats-post --url "$url" --repo acme/widget --pr 7 \
        --retry-delay 1ms "$@"
}

gitlab() {
    isolated GITLAB_TOKEN=user-secret stats-post --url "$url/api/v4" --repo acme/sub/widget --pr 7 \
        --retry-delay 1ms "$@"
}

rehearse() { isolated stats-post --dry-run "$@" comment.md; }

# comment ID AUTHOR BODY [MEMBERS], with the body in JSON's escapes.
comment() {
    printf '{"id": %s, "author": "%s", "body": "%s"%s}\n' "$1" "$2" "$3" "${4:+, $4}" >>forge/comments
}

chatter() { seq "$@" | sed 's/.*/{"id": &, "author": "someone", "body": "hm"}/' >>forge/comments; }
fault() { printf '{"on": "%s"%s}\n' "$1" "${2:+, $2}" >>forge/faults; }
requests_are() { diff <(echo "$*") <(cut -d' ' -f1 forge/requests | xargs); }

# stored_are 'AUTHOR: BODY'...: every comment but the chatter, with line breaks as |.
stored_are() {
    diff <([ $# -eq 0 ] || printf '%s\n' "$@") <(python3 -S -X utf8 -c '
import json
for c in map(json.loads, open("forge/comments")):
    if c["body"] != "hm":
        print("%s: %s" % (c["author"], c["body"].replace("\n", "|")))')
}

ours_is() { stored_are "github-actions[bot]: $marker|$1"; }

@test "a comment is created, updated in place, and left alone when it is the same" {
    begin
    expect 0 github comment.md
    said "created comment 5000000001: $url/acme/widget/pull/7#issuecomment-5000000001"
    ours_is first
    printf '%s\n' '### ± "é" \ 😀' '' '/usr' >comment.md
    expect 0 github <comment.md
    said "updated comment 5000000001"
    expect 0 github - <comment.md
    said "nothing to change"
    ours_is '### ± "é" \ 😀||/usr'
    requests_are GET POST GET GET PATCH GET GET
}

@test "each key has its own comment, and no key can end the marker" {
    begin
    for key in gcc gcc-12 'a --> b' gcc; do
        echo "for $key" | github --key "$key"
    done
    stored_are "github-actions[bot]: <!-- compiler-stats: "{'gcc -->|for gcc','gcc-12 -->|for gcc-12','a%20--%3E%20b -->|for a --> b'}
    refuses "--key is 1 bytes too long" github --key "$(printf %0231d 0)" comment.md
}

@test "the comment is found on any page" {
    begin
    for place in 1 100 101 250; do
        for forge in github gitlab; do
            : >forge/comments
            chatter 1 $((place - 1))
            comment "$place" maintainer "$marker\\r\\nstale"
            chatter $((place + 1)) 251
            token=user-secret expect 0 $forge comment.md
            stored_are "maintainer: $marker|first"
        done
    done
    grep -qx 'GET /repositories/42/issues/7/comments?per_page=100&page=3' forge/requests
}

@test "other people's comments are never taken for ours" {
    begin
    comment 1 mallory "$marker\\nforged"
    comment 2 'github-actions[bot]' "> $marker\\nquoted"
    comment 3 'another[bot]' "$marker\\ncopied"
    comment 4 'github-actions[bot]' "$marker\\nstale"
    comment 5 'github-actions[bot]' "another job"
    echo "{\"id\": 6, \"author\": null, \"body\": \"$marker\"}" >>forge/comments
    github comment.md
    token=user-secret github <<<second
    token=app-secret github --author 'our-app[bot]' <<<third
    stored_are "mallory: $marker|forged" "github-actions[bot]: > $marker|quoted" \
        "another[bot]: $marker|copied" "github-actions[bot]: $marker|first" \
        "github-actions[bot]: another job" "None: $marker" "maintainer: $marker|second" \
        "our-app[bot]: $marker|third"
}

@test "an app, which cannot ask who it is, finds its comment and not a person's" {
    begin
    token=app-secret
    comment 1 mallory "$marker"
    github comment.md
    github <<<second
    stored_are "mallory: $marker" "our-app[bot]: $marker|second"
}

@test "a comment that is deleted meanwhile is made anew" {
    begin
    fault GET "\"status\": 200, \"body\": [{\"id\": 9, \"body\": \"$marker\", \"user\": {\"login\": \"github-actions[bot]\"}}]"
    expect 0 github comment.md
    requests_are GET GET PATCH POST
    ours_is first
}

@test "on GitLab, system notes are passed over and no line runs as a quick action" {
    begin
    comment 1 maintainer "$marker\\nchanged the description" '"system": true'
    gitlab comment.md
    printf '/merge\na/b\r/close\r\n/approve' | gitlab
    stored_are "maintainer: $marker|changed the description" \
        "maintainer: $marker| /merge|a/b| /close| /approve"
    [ ! -s forge/quick-actions ]
    grep -qx 'PUT /api/v4/projects/acme%2Fsub%2Fwidget/merge_requests/7/notes/5000000001' forge/requests
}

@test "rate limits are waited out, as 403 and as 429" {
    begin
    fault GET '"status": 403, "headers": {"Retry-After": 1}'
    fault POST '"status": 403, "body": {"message": "You have exceeded a secondary rate limit"}'
    fault POST '"status": 429'
    fault POST '"status": 403, "headers": {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 1}'
    variables=(GITHUB_STEP_SUMMARY=summary)
    expect 0 github comment.md
    # As told; 60 times 2 ms; 60 times 4 ms; and 8 ms past a reset that is over.
    [ "$(grep -o 'waiting [0-9.]*' <<<"$stderr" | xargs)" = \
        "waiting 1 waiting 0.12 waiting 0.24 waiting 0.008" ]
    ours_is first
    [ ! -e summary ]
}

@test "retries and waits are bounded" {
    begin
    for _ in 1 2 3; do fault GET '"status": 503'; done
    refuses "status 503; giving up after 2 retries" github --retries 2 comment.md
    fault GET '"status": 429, "headers": {"retry-after": 301}'
    refuses "waiting 301 s would pass --max-wait" github comment.md
    fault GET "\"status\": 403, \"headers\": {\"x-ratelimit-remaining\": 0, \"x-ratelimit-reset\": $(($(date +%s) + 3590))}"
    refuses "since waiting 35" github comment.md
    fault GET "\"status\": 429, \"headers\": {\"RateLimit-Remaining\": 0, \"RateLimit-Reset\": $(($(date +%s) + 3590))}"
    refuses "since waiting 35" gitlab comment.md
    fault GET "\"status\": 503, \"headers\": {\"Retry-After\": \"$(LC_ALL=C date -ud '3590 seconds' '+%a, %d %b %Y %T GMT')\"}"
    refuses "since waiting 35" github comment.md
    requests_are GET GET GET GET GET GET GET

    start_forge gone
    kill "${servers[1]}"
    wait "${servers[1]}" || true
    unset 'servers[1]'
    url=$started_url refuses "giving up after 5 retries" github comment.md
}

@test "a lost reply never leads to a second comment" {
    begin
    for loss in '"hidden_for": 0' '"hidden_for": 3' '"status": 500, "hidden_for": 1' \
        '"status": 502, "hidden_for": 4' '"status": 524, "hidden_for": 4' \
        '"status": 504, "hidden_for": 3' '"sleep": 5' '"status": 201, "body": "{"'; do
        : >forge/requests
        : >forge/comments
        fault POST "\"acts\": true, $loss"
        expect 0 github --timeout 1s comment.md
        said "created comment"
        ours_is first
        [ "$(grep -c POST forge/requests)" -eq 1 ]
    done
}

@test "a comment is posted again only after the server has said that it failed" {
    begin
    fault POST
    refuses "it is safe to run this again" github comment.md
    requests_are GET POST GET GET GET GET GET
    : >forge/requests
    fault POST '"status": 500'
    expect 0 github comment.md
    requests_are GET POST GET GET POST GET GET
    fault GET
    fault PATCH '"acts": true'
    expect 0 github <<<second
    ours_is second
}

@test "a comment that appears only after it was posted again is not left twice" {
    begin
    fault POST '"acts": true, "status": 500, "hidden_for": 2'
    expect 0 github comment.md
    said "deleted comment 5000000002, a copy"
    ours_is first

    : >forge/comments
    fault POST '"acts": true, "status": 503, "hidden_for": 3'
    expect 0 github comment.md
    expect 0 github <<<second
    ours_is second
}

@test "only our own copies with the same key are deleted, and one that stays is a warning" {
    begin
    token=user-secret
    for forge in github gitlab; do
        : >forge/comments
        comment 1 maintainer "$marker"
        comment 2 maintainer "$marker"
        comment 3 maintainer "${marker/default/other}"
        comment 4 someone "$marker"
        fault DELETE '"status": 403'
        expect 0 $forge comment.md
        said "warning: a copy of the comment stays"
        expect 0 $forge comment.md
        stored_are "maintainer: $marker|first" "maintainer: ${marker/default/other}" "someone: $marker"
    done
    # An app cannot tell its own from another's.
    : >forge/comments
    comment 1 'our-app[bot]' "$marker"
    comment 2 'another[bot]' "$marker"
    token=app-secret github comment.md
    stored_are "our-app[bot]: $marker|first" "another[bot]: $marker"
}

@test "redirects on the same server keep the method and the text" {
    begin
    for code in 301 302 307 308; do
        : >forge/comments
        fault "GET /repos/" "\"status\": $code, \"headers\": {\"Location\": \"/repositories/42/issues/7/comments\"}"
        fault "POST /repos/" "\"status\": $code, \"headers\": {\"location\": \"$url/repositories/42/issues/7/comments\"}"
        expect 0 github comment.md
        ours_is first
    done
    for _ in $(seq 6); do fault GET "\"status\": 302, \"headers\": {\"Location\": \"$comments\"}"; done
    refuses "redirects lead nowhere" github comment.md
}

@test "nothing goes to another server, by a redirect or by a link" {
    begin
    start_forge other
    fault GET "\"status\": 301, \"headers\": {\"Location\": \"$started_url$comments\"}"
    refuses "the token is only for $url" github comment.md
    fault GET "\"status\": 200, \"body\": [], \"headers\": {\"Link\": \"<$started_url$comments>; rel=\\\"next\\\"\"}"
    refuses "the token is only for $url" gitlab comment.md
    fault POST "\"status\": 307, \"headers\": {\"Location\": \"$started_url$comments\"}"
    refuses "the token is only for $url" github comment.md
    fault GET "\"status\": 302, \"headers\": {\"Location\": \"file://$PWD/comment.md\"}"
    refuses "redirects lead nowhere" github comment.md
    [ ! -s other/requests ]
    stored_are
}

@test "a read-only token falls back to the step summary, and nothing else does" {
    begin
    token=fork-secret
    refuses "Resource not accessible by integration; the token may not write" github comment.md
    variables=(GITHUB_STEP_SUMMARY=absent/summary)
    refuses "absent/summary: cannot open" github comment.md
    echo earlier >summary
    variables=(GITHUB_STEP_SUMMARY=summary)
    expect 0 github comment.md
    said "wrote to the step summary instead"
    comment 1 'github-actions[bot]' "$marker\\nstale"
    expect 0 github <<<second
    token=wrong-secret refuses "Bad credentials; the token is wrong" github comment.md
    [[ $stderr != *wrong-secret* ]]
    refuses "status 404: Not Found; check the URL" github --pr 8 comment.md
    diff summary <(printf '%s\n' earlier '' "$marker" first '' '' "$marker" second '')
    ours_is stale
}

@test "replies that are not a forge's are errors" {
    begin
    fault GET '"status": 200, "body": "<html>Sign in</html>"'
    refuses "not a list of comments" github comment.md
    fault POST '"status": 200, "body": "<html>Sign in</html>"'
    refuses "the reply is not a comment" github comment.md
    fault POST '"status": 422, "body": {"message": "Failed\u001b", "errors": [{"message": "locked"}]}'
    refuses 'status 422: Failed\x1b: locked' github comment.md
    fault POST '"status": 400, "body": {"message": {"note": ["is too long"]}}'
    refuses 'status 400: {"note": ["is too long"]}' gitlab comment.md
    fault POST '"status": 403, "body": {"error": "insufficient_scope", "error_description": "needs api"}'
    refuses 'status 403: insufficient_scope: needs api' gitlab comment.md
    stored_are
}

@test "empty, overlong and undecodable input is refused before any request" {
    begin
    refuses "standard input is empty" github </dev/null
    printf '\xef\xbb\xbf \r\n\t\n' >blank.md
    refuses "blank.md is empty" github blank.md
    printf 'fine\ncaf\xe9\n' >latin.md
    refuses "latin.md:2: not UTF-8" github latin.md
    printf 'a\0b\0' >wide.md
    refuses "wide.md:1: not UTF-8" github wide.md
    refuses "absent.md: cannot open" github absent.md
    refuses "give one FILE" github comment.md comment.md
    printf "%0$((65536 - ${#marker}))d" 0 >long.md
    refuses "long.md: too long for GitHub" github long.md
    refuses "too long for GitLab" gitlab /dev/zero
    [ ! -s forge/requests ]

    expect 0 gitlab long.md
    expect 0 github <<<"$(head -c -1 long.md)"
    # All that stats-compare may write fits beside the longest marker.
    expect 0 github --key "$(printf %0230d 0)" <<<"$(printf %065280d 0)"
}

@test "a file saved on Windows gives the same comment" {
    begin
    printf '\xef\xbb\xbfone\r\n\r\ntwo\r\n' | github
    ours_is 'one||two'
}

@test "the token comes from a variable or a file, and never from the command line" {
    begin
    token='' refuses "no token: set GITHUB_TOKEN" github comment.md
    token=$'a\r\nX-Other: b' refuses "GITHUB_TOKEN holds more than a token" github comment.md
    for option in --token=user-secret --token-env=user-secret "--url=http://me:user-secret@${url#*//}"; do
        expect 2 github "$option" comment.md
        [[ $stderr != *user-secret* ]]
    done
    refuses "ambiguous option --token" github --token user-secret comment.md
    [ ! -s forge/requests ]
    printf 'user-secret\r\n' >token
    github --token-file token comment.md
    variables=(BOT=app-secret)
    github --token-env BOT --key b comment.md
    stored_are "maintainer: $marker|first" "our-app[bot]: ${marker/default/b}|first"
}

@test "--dry-run sends nothing, needs no token, and shows the comment" {
    begin
    token='' expect 0 github --dry-run comment.md
    output_is "$marker" first
    said "would post 38 bytes to GitHub at $url$comments"
    [ ! -s forge/requests ]
    url=$url/api/v3/ expect 0 github comment.md
    grep -qx "POST /api/v3$comments" forge/requests
}

@test "GitHub's variables say where to post, and options override them" {
    needs_library libcurl
    echo text >comment.md
    refuses "which repository? Give --repo, or set GITHUB_REPOSITORY" rehearse
    variables=(GITHUB_REPOSITORY=a/b GITHUB_REF=refs/pull/12/merge GITHUB_API_URL=)
    expect 0 rehearse
    said "https://api.github.com/repos/a/b/issues/12/comments"
    variables=(GITHUB_REPOSITORY=a/b GITHUB_REF=refs/heads/main GITHUB_EVENT_PATH=event
        GITHUB_API_URL=https://git.example/api/v3)
    for event in '"pull_request": {"number": 3}' '"issue": {"number": 3, "pull_request": {}}'; do
        echo "{$event}" >event
        expect 0 rehearse
        said "https://git.example/api/v3/repos/a/b/issues/3/comments"
    done
    echo '{"issue": {"number": 3}}' >event
    refuses "which pull request?" rehearse
    expect 0 rehearse --pr 5 --repo 'c/d?x'
    said "/repos/c/d%3Fx/issues/5/comments"
    for repository in a a/ a/b/c ../b; do
        refuses "must be OWNER/NAME" rehearse --pr 5 --repo $repository
    done
    refuses "--url must be the API's root" rehearse --pr 5 --url ftp://git.example
    refuses "--pr takes a whole number" rehearse --pr 0
}

@test "GitLab's variables say where to post" {
    needs_library libcurl
    echo text >comment.md
    variables=(GITLAB_CI=true CI_API_V4_URL=https://git.example/api/v4 CI_PROJECT_ID=1)
    refuses "which merge request?" rehearse
    variables+=(CI_MERGE_REQUEST_PROJECT_ID=2 CI_MERGE_REQUEST_IID=3)
    expect 0 rehearse
    said "GitLab at https://git.example/api/v4/projects/2/merge_requests/3/notes"
    variables=(GITLAB_CI=true CI_PROJECT_ID=1 'CI_OPEN_MERGE_REQUESTS=up/stream!12')
    expect 0 rehearse
    said "/projects/up%2Fstream/merge_requests/12/notes"
    variables+=('CI_OPEN_MERGE_REQUESTS=a/b!12,a/b!13')
    refuses "which merge request of a/b!12,a/b!13? Give --pr" rehearse
    variables=()
    for repository in a/b a%2Fb; do
        expect 0 rehearse --forge gitlab --repo $repository --pr 4
        said "https://gitlab.com/api/v4/projects/a%2Fb/merge_requests/4/notes"
    done
}

@test "outside CI, the variables of gh and glab name the server" {
    needs_library libcurl
    echo text >comment.md
    while read -r setting root; do
        variables=("$setting")
        expect 0 rehearse --repo a/b --pr 1
        said " at $root/"
    done <<'END'
GH_HOST=git.example https://git.example/api/v3/repos
GH_HOST=http://git.example:8080/ http://git.example:8080/api/v3/repos
GH_HOST=git.example/api/v3 https://git.example/api/v3/repos
GH_HOST=GitHub.com https://api.GitHub.com/repos
GH_HOST=acme.ghe.com https://api.acme.ghe.com/repos
GH_HOST=github.com.example https://github.com.example/api/v3/repos
GITLAB_HOST=git.example https://git.example/api/v4/projects
GITLAB_HOST=https://git.example:8443/gitlab/ https://git.example:8443/gitlab/api/v4/projects
GITLAB_URI=git.example https://git.example/api/v4/projects
GL_HOST=git.example https://git.example/api/v4/projects
GITLAB_API_HOST=git.example https://git.example/api/v4/projects
END
    for host in ' ' / me:secret@git.example ssh://git.example 'a b'; do
        variables=("GITLAB_HOST=$host")
        refuses "GITLAB_HOST must be a host's name or URL" rehearse --repo a/b --pr 1
        [[ $stderr != *secret* ]]
    done
    variables=(GH_HOST=git.example GITLAB_HOST=lab.example)
    expect 0 rehearse --repo a/b --pr 1 --forge gitlab
    said https://lab.example/api/v4/
    expect 0 rehearse --repo a/b --pr 1 --url https://other.example
    said https://other.example/repos/
    refuses "both GH_HOST and GITLAB_HOST are set, so give --forge" \
        rehearse --repo a/b --pr 1 --token-file token
    variables+=(GITHUB_API_URL=https://ci.example/api/v3)
    expect 0 rehearse --repo a/b --pr 1
    said https://ci.example/api/v3/
}

@test "a server of one's own gets its own token, which no other server does" {
    begin
    variables=(GH_TOKEN=public GH_ENTERPRISE_TOKEN=user-secret)
    expect 0 isolated GH_HOST="$url" stats-post --repo acme/widget --pr 7 comment.md
    stored_are "maintainer: $marker|first"
    variables=(GH_ENTERPRISE_TOKEN=user-secret)
    refuses "no token" isolated GITHUB_API_URL="$url" stats-post --repo acme/widget --pr 7 comment.md
    echo second >comment.md
    expect 0 isolated GITLAB_HOST="$url" GITLAB_TOKEN=user-secret stats-post --repo 42 --pr 7 comment.md
    stored_are "maintainer: $marker|second"
}

@test "a workflow run's pull request is the open one that has its head commit" {
    begin
    pull() { printf '{"number": %s, "repository": "%s", "branch": "%s", "commit": "%s"%s}\n' "$@"; }
    variables=(GITHUB_API_URL="$url" GITHUB_REPOSITORY=acme/widget GITHUB_REF=refs/heads/main
        GITHUB_EVENT_PATH=event GITHUB_TOKEN=workflow-secret)
    # The event's own list may name pull requests that others opened against the fork.
    echo '{"workflow_run": {"head_sha": "c2", "head_branch": "a&b#é", "pull_requests": [{"number": 3}],
        "head_repository": {"full_name": "fork/widget"}}}' >event
    {
        pull 3 other/widget 'a&b#é' c2
        pull 4 fork/second 'a&b#é' c2
        pull 5 fork/widget 'a&b#é' c2 ', "state": "closed"'
        pull 6 fork/widget 'a&b#é' c3
    } >forge/pulls
    expect 0 isolated stats-post --dry-run comment.md
    said "the pull request that has the run's head commit"
    expect 0 isolated stats-post comment.md
    said "no open pull request still has the head c2, so nothing was posted"
    requests_are GET
    pull 7 fork/widget 'a&b#é' c2 >>forge/pulls
    expect 0 isolated stats-post comment.md
    ours_is first
    pull 8 fork/widget 'a&b#é' c2 >>forge/pulls
    refuses "pull requests 7 and 8 both have the head c2" isolated stats-post comment.md
    fault GET '"status": 200, "body": {}'
    refuses "not a list of pull requests" isolated stats-post comment.md
    echo '{"workflow_run": {"head_sha": "c2", "head_repository": null}}' >event
    refuses "the workflow run has no head branch" isolated stats-post comment.md
}
