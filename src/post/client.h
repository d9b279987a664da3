/* Requests to a forge's API: the token, redirects, rate limits and retries. */
#ifndef POST_CLIENT_H
#define POST_CLIENT_H

#include "base/http.h"
#include "base/json.h"
#include "post/target.h"

typedef struct {
    /* For the whole run, not for each request. */
    unsigned retries;
    Amount most_wait;
    /* The first pause after a failure. Each later one is twice as long. */
    Amount first_delay;
    /* Seconds for one request. */
    unsigned timeout;
} Patience;

typedef enum {
    CALL_DONE,
    /* The token may not do this. */
    CALL_FORBIDDEN,
    CALL_NOT_FOUND,
    /* These two are for a POST, which is never repeated blindly. The server broke down, perhaps
     * after storing the comment; or no answer came from it, and it may be at work still. */
    CALL_BROKEN,
    CALL_UNANSWERED,
    CALL_FAILED
} CallResult;

/* Set the first two members, and zero the rest. */
typedef struct {
    const Target *target;
    Patience patience;

    unsigned retried;
    Amount waited;
    /* Of the last call: where it ended up, and the reply. `document` is NULL unless that is JSON.
     */
    Buffer url;
    HttpReply reply;
    json_t *document;
} Client;

/* `body` is JSON, or NULL. Every result but CALL_DONE sets the error. */
CallResult client_call(Client *client, const char *method, const char *url, const char *body,
                       Error *error);
/* Waits before another try at what `error` describes. False once patience has run out. */
bool client_back_off(Client *client, Error *error);
/* Sets `url` to the page after the last reply's, or empties it if there is none. */
bool client_next_page(const Client *client, Buffer *url, Error *error);
void client_release(Client *client);

#endif
