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

static void add_comment_url(Buffer *url, const Search *search, const json_t *comment)
{
    buffer_format(url, "%s%" JSON_INTEGER_FORMAT, search->client->target->comment_url.bytes,
                  comment_id(comment));
}

/* A copy would go on showing an old verdict. The text is up by now, so a failure is no error. */
static void delete_copies(const Search *search)
{
    for (size_t i = 0; i < json_array_size(search->copies); i++) {
        const json_t *copy = json_array_get(search->copies, i);
        Buffer url = {0};
        Error error;
        add_comment_url(&url, search, copy);
        CallResult result = client_call(search->client, "DELETE", url.bytes, NULL, &error);
        if (result == CALL_DONE)
            message_print("deleted comment %" JSON_INTEGER_FORMAT ", a copy", comment_id(copy));
        else if (result != CALL_NOT_FOUND)
            message_print("warning: a copy of the comment stays: %s", error.text);
        buffer_release(&url);
    }
}

static CallResult update(const Search *search, const char *if_unchanged, Error *error)
{
    bool is_same = string_is(comment_text(search->found, "body"), search->draft->body.bytes);
    const char *method = search->client->target->forge->update_method;
    Buffer url = {0};
    add_comment_url(&url, search, search->found);
    CallResult result = is_same ? CALL_DONE : send_draft(search, method, url.bytes, error);
    buffer_release(&url);
    if (result == CALL_DONE) {
        report(is_same ? if_unchanged : "updated", search->found);
        delete_copies(search);
    }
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
    for (bool is_repeat = false;; is_repeat = true) {
        CallResult result =
            send_draft(search, "POST", search->client->target->comments_url.bytes, error);
        if (result == CALL_DONE)
            report("created", search->client->document);
        /* The one that failed may have come to light since. */
        if (result == CALL_DONE && is_repeat && search_run(search, error) == CALL_DONE &&
            json_array_size(search->copies))
            return update(search, "kept", error);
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
