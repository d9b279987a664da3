#include "post/server.h"

#include "base/http.h"
#include "base/pattern.h"
#include "post/variable.h"

static bool guess_forge(const TargetOptions *options, const Forge **forge, Error *error)
{
    const Forge *github = &forges[FORGE_GITHUB];
    const Forge *gitlab = &forges[FORGE_GITLAB];
    const char *url = options->url ? options->url : "";
    *forge = github;
    if (strstr(url, github->api_path) || strstr(url, "//api.github.com"))
        return true;
    if (strstr(url, gitlab->api_path) || variable("GITLAB_CI") || variable(gitlab->url_variable)) {
        *forge = gitlab;
        return true;
    }
    const char *gitlab_host = first_set(gitlab->host_variables);
    if (*url || variable(github->url_variable) || !gitlab_host)
        return true;
    const char *github_sign = first_set(github->host_variables);
    github_sign = github_sign ? github_sign : first_set(github->token_variables);
    *forge = github_sign ? github : gitlab;
    /* A token from a forge's own variable cannot go to the other forge, but one of these could. */
    return !github_sign || !(options->token_file || options->token_variable) ||
           FAIL(error, "both %s and %s are set, so give --forge to say which the token is for",
                github_sign, gitlab_host);
}

/* `host` may have a scheme, a port and a path. */
static void add_url_of_host(Target *target, Text host, Buffer *url)
{
    const Forge *forge = target->forge;
    /* GitHub's own servers have their API on a host of its own. */
    Text hosted[3];
    const Pattern *pattern = pattern_new_builtin(
        "(?i)^(?:https?://)?(?:(?:[\\w-]+\\.)?(github\\.com)|(?:api\\.)?([\\w-]+\\.ghe\\.com))"
        "(?::443)?(/.*)?$");
    if (forge == &forges[FORGE_GITHUB] &&
        pattern_capture(pattern, host, hosted, COUNT_OF(hosted))) {
        buffer_add_string(url, "https://api.");
        buffer_add(url, hosted[0].length ? hosted[0] : hosted[1]);
        return;
    }
    target->is_own_server = true;
    while (host.length && host.bytes[host.length - 1] == '/')
        host.length--;
    buffer_add_string(url, memmem(host.bytes, host.length, "://", strlen("://")) ? "" : "https://");
    buffer_add(url, host);
    if (!string_ends_with(url->bytes, forge->api_path))
        buffer_add_string(url, forge->api_path);
}

/* The value is not repeated in a message, in case it holds a password. */
static bool take_url(Target *target, const char *url)
{
    Buffer *api = &target->api_url;
    if (strpbrk(url, "@?#") || !http_resolve(api, NULL, url))
        return false;
    while (string_ends_with(api->bytes, "/"))
        buffer_truncate(api, api->length - 1);
    return true;
}

static bool take_host(Target *target, const char *name, Error *error)
{
    Buffer url = {0};
    Text host = text_trimmed(text_of(variable(name)));
    add_url_of_host(target, host, &url);
    /* With no host at all, libcurl would take the path's first part for one. */
    bool ok = !strstr(url.bytes, ":///") && take_url(target, url.bytes);
    buffer_release(&url);
    return ok || FAIL(error, "%s must be a host's name or URL, with no password or query", name);
}

bool server_choose(Target *target, const TargetOptions *options, Error *error)
{
    target->forge = options->forge;
    if (!target->forge && !guess_forge(options, &target->forge, error))
        return false;
    const Forge *forge = target->forge;
    const char *url = options->url ? options->url : variable(forge->url_variable);
    const char *host_variable = first_set(forge->host_variables);
    if (!url && host_variable)
        return take_host(target, host_variable, error);
    return take_url(target, url ? url : forge->default_url) ||
           FAIL(error, "%s must be the API's root, such as %s, with no password or query",
                options->url ? "--url" : forge->url_variable, forge->default_url);
}
