/* HTTP requests and URLs, through libcurl. This is not in libstats.a, because loading libcurl
 * takes longer than most tools run: a program that needs it lists http.c and $(CURL_LIBS). */
#ifndef BASE_HTTP_H
#define BASE_HTTP_H

#include "base/error.h"
#include "base/text.h"

enum { HTTP_DEFAULT_TIMEOUT = 60 };

typedef struct {
    const char *method, *url;
    /* Each is "Name: value". */
    const char *const *headers;
    size_t header_count;
    /* With NULL bytes there is none. */
    Text body;
    /* Seconds for the whole exchange; 0 for the default. */
    unsigned timeout;
} HttpRequest;

/* Zeroed is empty. One reply serves many requests in turn. */
typedef struct {
    long status;
    Buffer headers, body;
    /* After a failure: the server may have acted on the request all the same. */
    bool may_have_arrived;
    /* After a failure: the network was at fault, so a later try may do better. */
    bool may_recover;
} HttpReply;

/* Sends one request, once, to an http or https URL, and follows no redirect. True if a whole
 * reply came, whatever its status. The error does not repeat the URL. */
bool http_send(const HttpRequest *request, HttpReply *reply, Error *error);
/* Sets `value` to a header's value, repeated ones joined by commas. False if it is absent. */
bool http_reply_header(const HttpReply *reply, const char *name, Buffer *value);
/* The seconds that Retry-After asks for, as a number or a date. False if it has neither. */
bool http_reply_retry_after(const HttpReply *reply, unsigned *seconds);
void http_reply_release(HttpReply *reply);

/* Sets `out` to the http or https URL that `reference` means on the page `base`, which may be
 * NULL. False if there is no such URL. */
bool http_resolve(Buffer *out, const char *base, const char *reference);
/* Whether two URLs agree in scheme, host and port. */
bool http_same_origin(const char *a, const char *b);

#endif
