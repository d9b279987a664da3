#include "base/http.h"

#include <curl/curl.h>
#include <limits.h>
#include <strings.h>
#include <time.h>

enum { CONNECT_TIMEOUT = 20, MOST_REPLY_BYTES = 256 << 20 };

static size_t keep_bytes(char *bytes, size_t size, size_t count, void *buffer)
{
    if (((Buffer *)buffer)->length > MOST_REPLY_BYTES)
        return 0;
    buffer_add(buffer, (Text){bytes, size * count});
    return size * count;
}

static size_t keep_header(char *bytes, size_t size, size_t count, void *buffer)
{
    /* A proxy's reply, or an interim one, may come before the real one. */
    if (text_starts_with((Text){bytes, size * count}, "HTTP/"))
        buffer_truncate(buffer, 0);
    return keep_bytes(bytes, size, count, buffer);
}

static bool check_request(const HttpRequest *request, Error *error)
{
    for (size_t i = 0; i < request->header_count; i++) {
        const char *header = request->headers[i];
        if (strpbrk(header, "\r\n"))
            return FAIL(error, "the header %.*s has a line break in it",
                        (int)strcspn(header, ":\r\n"), header);
    }
    Buffer url = {0};
    bool is_http = http_resolve(&url, NULL, request->url);
    buffer_release(&url);
    return is_http || FAIL(error, "not an http:// or https:// URL");
}

static struct curl_slist *list_headers(const HttpRequest *request)
{
    /* Without this, a long body waits for a go-ahead that many servers never give. */
    struct curl_slist *list = memory_check(curl_slist_append(NULL, "Expect:"));
    for (size_t i = 0; i < request->header_count; i++)
        list = memory_check(curl_slist_append(list, request->headers[i]));
    return list;
}

static void describe_request(CURL *curl, const HttpRequest *request)
{
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE "/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT,
                     (long)(request->timeout ? request->timeout : HTTP_DEFAULT_TIMEOUT));
    if (request->body.bytes) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.length);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body.bytes);
    }
}

static bool is_network_fault(CURLcode code)
{
    static const CURLcode faults[] = {CURLE_COULDNT_RESOLVE_PROXY,
                                      CURLE_COULDNT_RESOLVE_HOST,
                                      CURLE_COULDNT_CONNECT,
                                      CURLE_OPERATION_TIMEDOUT,
                                      CURLE_SSL_CONNECT_ERROR,
                                      CURLE_SEND_ERROR,
                                      CURLE_RECV_ERROR,
                                      CURLE_GOT_NOTHING,
                                      CURLE_PARTIAL_FILE,
                                      CURLE_HTTP2,
                                      CURLE_HTTP2_STREAM};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (code == faults[i])
            return true;
    return false;
}

static bool perform(CURL *curl, HttpReply *reply, Error *error)
{
    char detail[CURL_ERROR_SIZE] = "";
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, keep_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply->body);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, keep_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &reply->headers);
    CURLcode code = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, NULL);

    long bytes_sent = 0;
    curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &bytes_sent);
    reply->may_have_arrived = bytes_sent > 0;
    reply->may_recover = is_network_fault(code);
    if (code != CURLE_OK)
        return FAIL(error, "%s", *detail ? detail : curl_easy_strerror(code));
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply->status);
    return true;
}

bool http_send(const HttpRequest *request, HttpReply *reply, Error *error)
{
    http_reply_release(reply);
    if (!check_request(request, error))
        return false;
    CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (started != CURLE_OK)
        return FAIL(error, "libcurl cannot start: %s", curl_easy_strerror(started));
    /* A new connection each time: on a reused one that dies, libcurl sends the request again. */
    CURL *curl = memory_check(curl_easy_init());
    struct curl_slist *headers = list_headers(request);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    describe_request(curl, request);
    bool ok = perform(curl, reply, error);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    curl_global_cleanup();
    return ok;
}

bool http_reply_header(const HttpReply *reply, const char *name, Buffer *value)
{
    size_t length = strlen(name);
    bool found = false;
    buffer_truncate(value, 0);
    for (const char *line = buffer_string(&reply->headers); (line = strchr(line, '\n'));) {
        line++;
        if (strncasecmp(line, name, length) != 0 || line[length] != ':')
            continue;
        const char *rest = line + length + 1;
        buffer_add_string(value, found ? ", " : "");
        buffer_add(value, text_trimmed((Text){rest, strcspn(rest, "\r\n")}));
        found = true;
    }
    return found;
}

bool http_reply_retry_after(const HttpReply *reply, unsigned *seconds)
{
    Buffer value = {0};
    http_reply_header(reply, "retry-after", &value);
    bool is_number = text_to_unsigned(buffer_text(&value), 0, UINT_MAX, seconds);
    time_t date = is_number ? -1 : curl_getdate(buffer_string(&value), NULL);
    buffer_release(&value);
    if (date < 0)
        return is_number;
    time_t left = date - time(NULL);
    *seconds = left < 0 ? 0 : left > UINT_MAX ? UINT_MAX : (unsigned)left;
    return true;
}

void http_reply_release(HttpReply *reply)
{
    buffer_release(&reply->headers);
    buffer_release(&reply->body);
    *reply = (HttpReply){0};
}

static bool add_url_part(Buffer *out, CURLU *url, CURLUPart which, unsigned flags)
{
    char *part = NULL;
    bool ok = curl_url_get(url, which, &part, flags) == CURLUE_OK;
    if (ok)
        buffer_add_string(out, part);
    curl_free(part);
    return ok;
}

bool http_resolve(Buffer *out, const char *base, const char *reference)
{
    CURLU *url = memory_check(curl_url());
    bool ok = (!base || curl_url_set(url, CURLUPART_URL, base, 0) == CURLUE_OK) &&
              curl_url_set(url, CURLUPART_URL, reference, 0) == CURLUE_OK;
    buffer_truncate(out, 0);
    ok = ok && add_url_part(out, url, CURLUPART_URL, 0) &&
         (string_starts_with(out->bytes, "http://") || string_starts_with(out->bytes, "https://"));
    curl_url_cleanup(url);
    return ok;
}

static bool add_origin(Buffer *out, const char *address)
{
    static const CURLUPart parts[] = {CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT};
    CURLU *url = memory_check(curl_url());
    bool ok = curl_url_set(url, CURLUPART_URL, address, 0) == CURLUE_OK;
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++) {
        ok = add_url_part(out, url, parts[i], CURLU_DEFAULT_PORT);
        buffer_add_char(out, ' ');
    }
    curl_url_cleanup(url);
    return ok;
}

bool http_same_origin(const char *a, const char *b)
{
    Buffer first = {0};
    Buffer second = {0};
    bool is_same = add_origin(&first, a) && add_origin(&second, b) &&
                   strcasecmp(first.bytes, second.bytes) == 0;
    buffer_release(&first);
    buffer_release(&second);
    return is_same;
}
