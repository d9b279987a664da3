#include "post/search.h"

#include <strings.h>

enum { MOST_PAGES = 500 };

typedef enum { CLAIM_NONE, CLAIM_POSSIBLE, CLAIM_CERTAIN } Claim;

json_int_t comment_id(const json_t *comment)
{
    return json_integer_value(json_object_get(comment, "id"));
}

const char *comment_text(const json_t *comment, const char *member)
{
    const char *text = json_string_value(json_object_get(comment, member));
    return text ? text : "";
}

static CallResult read_page(const Search *search, Buffer *url, json_t *marked, Error *error)
{
    Client *client = search->client;
    CallResult result = client_call(client, "GET", url->bytes, NULL, error);
    if (result != CALL_DONE)
        return result;
    if (!json_is_array(client->document)) {
        error_format(error, "GET %s: the reply is not a list of comments; is %s the API's root?",
                     url->bytes, client->target->api_url.bytes);
        return CALL_FAILED;
    }
    for (size_t i = 0; i < json_array_size(client->document); i++) {
        json_t *comment = json_array_get(client->document, i);
        if (draft_marks(search->draft, comment_text(comment, "body")) && comment_id(comment) > 0 &&
            !json_is_true(json_object_get(comment, "system")))
            json_array_append(marked, comment);
    }
    return client_next_page(client, url, error) ? CALL_DONE : CALL_FAILED;
}

static CallResult list_marked(const Search *search, json_t *marked, Error *error)
{
    const char *list = search->client->target->comments_url.bytes;
    Buffer url = {0};
    buffer_format(&url, "%s?per_page=100", list);
    CallResult result = CALL_DONE;
    for (int page = 0; result == CALL_DONE && url.length && page < MOST_PAGES; page++)
        result = read_page(search, &url, marked, error);
    if (result == CALL_DONE && url.length) {
        error_format(error, "%s: the list has not ended after %d pages", list, MOST_PAGES);
        result = CALL_FAILED;
    }
    buffer_release(&url);
    return result;
}

/* GitHub refuses to answer for the token of a workflow or an app; the author then stays NULL. */
static bool ask_author(Search *search, Error *error)
{
    Client *client = search->client;
    Buffer url = {0};
    buffer_format(&url, "%s/user", client->target->api_url.bytes);
    CallResult result = client_call(client, "GET", url.bytes, NULL, error);
    buffer_release(&url);
    search->has_asked = true;
    const char *login = comment_text(client->document, client->target->forge->login_member);
    if (result == CALL_DONE && *login) {
        buffer_add_string(&search->asked_author, login);
        search->author = search->asked_author.bytes;
    }
    return result == CALL_DONE || result == CALL_FORBIDDEN || result == CALL_NOT_FOUND;
}

static Claim claim_to(const Search *search, const json_t *comment)
{
    const Forge *forge = search->client->target->forge;
    const json_t *account = json_object_get(comment, forge->author_member);
    const char *login = comment_text(account, forge->login_member);
    if (search->author)
        return strcasecmp(login, search->author) == 0 ? CLAIM_CERTAIN : CLAIM_NONE;
    if (string_is(login, "github-actions[bot]"))
        return CLAIM_CERTAIN;
    /* No person can have such a name. A server that names no authors leaves only the marker. */
    return string_ends_with(login, "[bot]") || !account ? CLAIM_POSSIBLE : CLAIM_NONE;
}

static json_t *choose(const Search *search, const json_t *marked)
{
    json_t *best = NULL;
    Claim best_claim = CLAIM_NONE;
    for (size_t i = 0; i < json_array_size(marked); i++) {
        json_t *comment = json_array_get(marked, i);
        Claim claim = claim_to(search, comment);
        if (claim > best_claim || (claim == best_claim && comment_id(comment) < comment_id(best))) {
            best = comment;
            best_claim = claim;
        }
    }
    return best;
}

static json_t *list_copies(const Search *search, const json_t *marked)
{
    json_t *copies = memory_check(json_array());
    for (size_t i = 0; search->found && i < json_array_size(marked); i++) {
        json_t *comment = json_array_get(marked, i);
        /* By id, since one is listed twice if the pages shift while they are read. */
        if (comment_id(comment) != comment_id(search->found) &&
            claim_to(search, comment) == CLAIM_CERTAIN)
            json_array_append(copies, comment);
    }
    return copies;
}

CallResult search_run(Search *search, Error *error)
{
    json_t *marked = memory_check(json_array());
    CallResult result = list_marked(search, marked, error);
    if (result == CALL_DONE && json_array_size(marked) && !search->author && !search->has_asked &&
        !ask_author(search, error))
        result = CALL_FAILED;
    json_decref(search->found);
    search->found = result == CALL_DONE ? json_incref(choose(search, marked)) : NULL;
    json_decref(search->copies);
    search->copies = list_copies(search, marked);
    json_decref(marked);
    return result;
}

void search_release(Search *search)
{
    buffer_release(&search->asked_author);
    json_decref(search->found);
    json_decref(search->copies);
}
