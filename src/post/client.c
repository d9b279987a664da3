#include "post/client.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <time.h>

enum {
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_SERVER_ERROR = 500,
    HTTP_UNAVAILABLE = 503,
};

enum {
    MOST_REDIRECTS = 5,
    MOST_DOUBLINGS = 20,
    /* GitHub asks for a minute's pause after a limit that names no time. */
    UNTIMED_LIMIT_FACTOR = 60,
};

static bool send_once(Client *client, const char *method, const char *body, Error *error)
{
    const Target *target = client->target;
    HttpReply *reply = &client->reply;
    json_decref(client->document);
    client->document = NULL;
    /* Every request passes here, whether a redirect, a link or the user named its URL. */
    if (!http_same_origin(client->url.bytes, target->api_url.bytes)) {
        http_reply_release(reply);
        return FAIL(error, "the server sent us there, but the token is only for %s",
                    target->api_url.bytes);
    }
    Buffer token = {0};
    buffer_format(&token, "%s%s", target->forge->token_header, target->token.bytes);
    const char *headers[] = {token.bytes, target->forge->accept_header,
                             "Content-Type: application/json"};
    HttpRequest request = {.method = method,
                           .url = client->url.bytes,
                           .headers = headers,
                           .header_count = COUNT_OF(headers) - !body,
                           .body = body ? text_of(body) : (Text){0},
                           .timeout = client->patience.timeout};
    bool ok = http_send(&request, reply, error);
    buffer_release(&token);
    if (ok)
        client->document =
            json_loadb(buffer_string(&reply->body), reply->body.length, JSON_ALLOW_NUL, NULL);
    return ok;
}

/* Moves on to where the reply redirects, if it does. */
static bool take_redirect(Client *client)
{
    long status = client->reply.status;
    Buffer location = {0};
    Buffer url = {0};
    bool moves = (status == 301 || status == 302 || status == 307 || status == 308) &&
                 http_reply_header(&client->reply, "location", &location) &&
                 http_resolve(&url, client->url.bytes, buffer_string(&location));
    buffer_release(&location);
    buffer_release(moves ? &client->url : &url);
    if (moves)
        client->url = url;
    return moves;
}

static bool send_following(Client *client, const char *method, const char *body, Error *error)
{
    for (int redirects = 0; send_once(client, method, body, error); redirects++)
        if (redirects == MOST_REDIRECTS || !take_redirect(client))
            return true;
    return false;
}

static const char *server_message(const Client *client)
{
    const char *message = json_string_value(json_object_get(client->document, "message"));
    return message ? message : json_string_value(json_object_get(client->document, "error"));
}

/* Why the request was refused. GitHub lists that, and GitLab has it by field, or as OAuth does. */
static void add_reasons(const Client *client, Error *error)
{
    json_t *document = client->document;
    const char *reason;
    if (json_unpack(document, "{s:[{s:s}]}", "errors", "message", &reason) == 0 ||
        json_unpack(document, "{s:[s]}", "errors", &reason) == 0 ||
        json_unpack(document, "{s:s}", "error_description", &reason) == 0)
        error_format(error, "%s: %.300s", error->text, reason);
    /* It gives NULL for a message that is a plain string. */
    char *by_field = json_dumps(json_object_get(document, "message"), 0);
    if (by_field)
        error_format(error, "%s: %.300s", error->text, by_field);
    free(by_field);
}

static void describe_status(const Client *client, Error *error)
{
    long status = client->reply.status;
    const char *message = server_message(client);
    const char *advice =
        status == HTTP_UNAUTHORIZED ? "; the token is wrong or has expired"
        : status == HTTP_NOT_FOUND
            ? "; check the URL, repository and number, and that the token sees them"
        : status / 100 == 3 ? "; its redirects lead nowhere"
                            : "";
    error_format(error, "status %ld%s%.300s", status, message ? ": " : "", message ? message : "");
    add_reasons(client, error);
    error_format(error, "%s%s", error->text, advice);
}

static bool header_number(const Client *client, const char *name, unsigned *number)
{
    Buffer value = {0};
    bool found = http_reply_header(&client->reply, name, &value) &&
                 text_to_unsigned(buffer_text(&value), 0, UINT_MAX, number);
    buffer_release(&value);
    return found;
}

static Amount next_delay(const Client *client)
{
    unsigned doublings = client->retried < MOST_DOUBLINGS ? client->retried : MOST_DOUBLINGS;
    return client->patience.first_delay * (1 << doublings);
}

/* Whether the reply is a rate limit, and if so how long it lasts. A 403 is otherwise a refusal. */
static bool is_rate_limit(const Client *client, Amount *delay)
{
    const Forge *forge = client->target->forge;
    long status = client->reply.status;
    if (status != HTTP_FORBIDDEN && status != HTTP_TOO_MANY_REQUESTS)
        return false;
    unsigned seconds;
    if (http_reply_retry_after(&client->reply, &seconds)) {
        *delay = seconds * AMOUNT_ONE;
        return true;
    }
    unsigned remaining;
    bool is_spent = header_number(client, forge->remaining_header, &remaining) && !remaining;
    if (is_spent && header_number(client, forge->reset_header, &seconds)) {
        Amount left = ((Amount)seconds - time(NULL)) * AMOUNT_ONE;
        *delay = (left > 0 ? left : 0) + next_delay(client);
        return true;
    }
    const char *message = server_message(client);
    *delay = UNTIMED_LIMIT_FACTOR * next_delay(client);
    return is_spent || status == HTTP_TOO_MANY_REQUESTS ||
           (message && strcasestr(message, "rate limit"));
}

static bool wait_to_retry(Client *client, Amount delay, Error *error)
{
    if (client->retried == client->patience.retries)
        return FAIL(error, "%s; giving up after %u %s", error->text, client->retried,
                    client->retried == 1 ? "retry" : "retries");
    if (client->waited + delay > client->patience.most_wait)
        return FAIL(error, "%s; giving up, since waiting %s s would pass --max-wait", error->text,
                    amount_format(delay).text);
    message_print("%s; waiting %s s", error->text, amount_format(delay).text);
    client->retried++;
    client->waited += delay;
    struct timespec left = {(time_t)(delay / AMOUNT_ONE), (long)(delay % AMOUNT_ONE)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
    return true;
}

bool client_back_off(Client *client, Error *error)
{
    unsigned seconds = 0;
    http_reply_retry_after(&client->reply, &seconds);
    Amount asked = seconds * AMOUNT_ONE;
    return wait_to_retry(client, asked > next_delay(client) ? asked : next_delay(client), error);
}

static CallResult classify(const HttpReply *reply, bool was_answered)
{
    if (!was_answered)
        return reply->may_have_arrived || reply->may_recover ? CALL_UNANSWERED : CALL_FAILED;
    if (reply->status == HTTP_SERVER_ERROR || reply->status == HTTP_UNAVAILABLE)
        return CALL_BROKEN;
    /* The others, such as 502, 504 and 524, come from a gateway that has lost sight of it. */
    return reply->status > HTTP_SERVER_ERROR ? CALL_UNANSWERED
           : reply->status == HTTP_FORBIDDEN ? CALL_FORBIDDEN
           : reply->status == HTTP_NOT_FOUND ? CALL_NOT_FOUND
                                             : CALL_FAILED;
}

CallResult client_call(Client *client, const char *method, const char *url, const char *body,
                       Error *error)
{
    buffer_truncate(&client->url, 0);
    buffer_add_string(&client->url, url);
    for (;;) {
        bool was_answered = send_following(client, method, body, error);
        if (was_answered && client->reply.status / 100 == 2)
            return CALL_DONE;
        if (was_answered)
            describe_status(client, error);
        error_format(error, "%s %s: %s", method, client->url.bytes, error->text);

        Amount delay;
        bool is_limited = is_rate_limit(client, &delay);
        CallResult result = classify(&client->reply, was_answered);
        bool is_passing = result == CALL_BROKEN || result == CALL_UNANSWERED;
        bool may_repeat = !string_is(method, "POST") || !client->reply.may_have_arrived;
        if (!is_limited && !(is_passing && may_repeat))
            return result;
        if (!(is_limited ? wait_to_retry(client, delay, error) : client_back_off(client, error)))
            return CALL_FAILED;
    }
}

/* Finds the URL of rel="next" in a Link header: <URL>; rel="prev", <URL>; rel="next" */
static bool find_next_link(const char *links, Buffer *link)
{
    for (const char *start = links, *end;
         (start = strchr(start, '<')) && (end = strchr(start, '>')); start = end) {
        size_t length = strcspn(end, "<");
        if (memmem(end, length, "rel=\"next\"", strlen("rel=\"next\"")) ||
            memmem(end, length, "rel=next", strlen("rel=next"))) {
            buffer_add(link, (Text){start + 1, (size_t)(end - start - 1)});
            return true;
        }
    }
    return false;
}

bool client_next_page(const Client *client, Buffer *url, Error *error)
{
    Buffer links = {0};
    Buffer link = {0};
    buffer_truncate(url, 0);
    http_reply_header(&client->reply, "link", &links);
    bool ok = !find_next_link(buffer_string(&links), &link) ||
              http_resolve(url, client->url.bytes, link.bytes) ||
              FAIL(error, "%s: the next page has no http or https URL: %s", client->url.bytes,
                   link.bytes);
    buffer_release(&links);
    buffer_release(&link);
    return ok;
}

void client_release(Client *client)
{
    buffer_release(&client->url);
    http_reply_release(&client->reply);
    json_decref(client->document);
}
