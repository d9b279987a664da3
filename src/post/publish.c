#include "post/publish.h"

#include <stdlib.h>

#include "post/search.h"

/* A comment that was just stored may take a moment to be listed. */
enum { LOOKS_BEFORE_POSTING_AGAIN = 2 };

static void report(const char *outcome, const json_t *comment)
{
    const char *url = comment_text(comment, "html_url");
    message_print("%s comment %" JSON_INTEGER_FORMAT "%s%s", outcome, comment_id(comment),
                  *url ? ": " : "", url);
}

static CallResult send_draft(const Search *search, const char *method, const char *url,
                             Error *error)
{
    json_t *request = memory_check(json_pack("{s:s}", "body", search->draft->body.bytes));
    char *body = memory_check(json_dumps(request, JSON_COMPACT));
    CallResult result = client_call(search->client, method, url, body, error);
    free(body);
    json_decref(request);
    /* A sign-in page in front of the forge answers 200 to anything. */
    if (result == CALL_DONE && !comment_id(search->client->document)) {
        error_format(error, "%s %s: the reply is not a comment", method, url);
        return CALL_UNANSWERED;
    }
    return result;
}

static CallResult update(const Search *search, const char *if_unchanged, Error *error)
{
    const Target *target = search->client->target;
    if (string_is(comment_text(search->found, "body"), search->draft->body.bytes)) {
        report(if_unchanged, search->found);
        return CALL_DONE;
    }
    Buffer url = {0};
    buffer_format(&url, "%s%" JSON_INTEGER_FORMAT, target->comment_url.bytes,
                  comment_id(search->found));
    CallResult result = send_draft(search, target->forge->update_method, url.bytes, error);
    buffer_release(&url);
    if (result == CALL_DONE)
        report("updated", search->found);
    return result;
}

/* After a POST whose fate is unknown. Only a server that has answered is known to be done with
 * it, so only then may a comment that does not appear be posted again. */
static bool look_for_posted(Search *search, CallResult posted, Error *error)
{
    const Error failure = *error;
    for (int look = 0; posted == CALL_UNANSWERED || look < LOOKS_BEFORE_POSTING_AGAIN; look++) {
        *error = failure;
        if (!client_back_off(search->client, error) || search_run(search, error) != CALL_DONE)
            return FAIL(error, "%s. The comment may yet appear; it is safe to run this again",
                        error->text);
        if (search->found)
            break;
    }
    return true;
}

static CallResult create(Search *search, Error *error)
{
    for (;;) {
        CallResult result =
            send_draft(search, "POST", search->client->target->comments_url.bytes, error);
        if (result == CALL_DONE)
            report("created", search->client->document);
        if (result != CALL_BROKEN && result != CALL_UNANSWERED)
            return result;
        if (!look_for_posted(search, result, error))
            return CALL_FAILED;
        if (search->found)
            return update(search, "created", error);
    }
}

static CallResult create_or_update(Search *search, Error *error)
{
    CallResult result = search_run(search, error);
    if (result != CALL_DONE)
        return result;
    result = search->found ? update(search, "nothing to change in", error) : CALL_NOT_FOUND;
    /* Also if someone deleted it since it was listed. */
    return result == CALL_NOT_FOUND ? create(search, error) : result;
}

static bool fall_back(const Target *target, const Draft *draft, Error *error)
{
    const char *summary = target_summary_path(target);
    if (!summary)
        return FAIL(error, "%s; the token may not write comments", error->text);
    message_print("%s", error->text);
    if (!draft_append(draft, summary, error))
        return false;
    message_print("the token may not write comments, as with a pull request from a fork; "
                  "wrote to the step summary instead");
    return true;
}

bool publish(Client *client, const Draft *draft, const char *author, Error *error)
{
    Search search = {.client = client, .draft = draft, .author = author};
    CallResult result = create_or_update(&search, error);
    search_release(&search);
    return result == CALL_FORBIDDEN ? fall_back(client->target, draft, error) : result == CALL_DONE;
}
