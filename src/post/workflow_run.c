#include "post/workflow_run.h"

#include "base/escape.h"

typedef struct {
    const char *commit, *branch, *repository;
} Head;

/* GitHub's list of a commit's pull requests leaves out those from forks. */
static bool list_pull_requests(Client *client, const Head *head, Error *error)
{
    const Target *target = client->target;
    Buffer url = {0};
    buffer_format(&url, "%s/repos/%s/pulls?state=open&per_page=100&head=", target->api_url.bytes,
                  target->repository.bytes);
    escape_url(&url, (Text){head->repository, strcspn(head->repository, "/")}, "");
    buffer_add_char(&url, ':');
    escape_url(&url, text_of(head->branch), "");
    bool ok = client_call(client, "GET", url.bytes, NULL, error) == CALL_DONE &&
              (json_is_array(client->document) ||
               FAIL(error, "GET %s: the reply is not a list of pull requests", url.bytes));
    buffer_release(&url);
    return ok;
}

/* 0 if it has another head. */
static unsigned number_if_at(json_t *pull_request, const Head *head)
{
    const char *commit;
    const char *repository;
    int number;
    bool is_at_head = json_unpack(pull_request, "{s:i, s:{s:s, s:{s:s}}}", "number", &number,
                                  "head", "sha", &commit, "repo", "full_name", &repository) == 0 &&
                      string_is(commit, head->commit) && string_is(repository, head->repository);
    return is_at_head && number > 0 ? (unsigned)number : 0;
}

bool workflow_run_find_pull_request(Client *client, unsigned *number, Error *error)
{
    Head head;
    if (json_unpack(client->target->run, "{s:s, s:s, s:{s:s}}", "head_sha", &head.commit,
                    "head_branch", &head.branch, "head_repository", "full_name",
                    &head.repository) != 0)
        return FAIL(error,
                    "the workflow run has no head branch to find its pull request by; give --pr");
    if (!list_pull_requests(client, &head, error))
        return false;
    *number = 0;
    for (size_t i = 0; i < json_array_size(client->document); i++) {
        unsigned found = number_if_at(json_array_get(client->document, i), &head);
        if (found && *number)
            return FAIL(error, "pull requests %u and %u both have the head %s; give --pr", *number,
                        found, head.commit);
        *number = found ? found : *number;
    }
    if (!*number)
        message_print("no open pull request still has the head %s, so nothing was posted",
                      head.commit);
    return true;
}
