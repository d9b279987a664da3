#include "post/target.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/http.h"
#include "base/json.h"

/* CI sets a variable that has no value to the empty string. */
static const char *variable(const char *name)
{
    const char *value = name ? getenv(name) : NULL;
    return value && *value ? value : NULL;
}

static const char *first_variable(const char *const *names)
{
    while (*names && !variable(*names))
        names++;
    return variable(*names);
}

static const Forge *guess_forge(const char *url)
{
    if (url && (strstr(url, "/api/v3") || strstr(url, "//api.github.com")))
        return &forges[FORGE_GITHUB];
    bool is_gitlab = (url && strstr(url, "/api/v4")) || variable("GITLAB_CI") ||
                     variable(forges[FORGE_GITLAB].url_variable);
    return &forges[is_gitlab ? FORGE_GITLAB : FORGE_GITHUB];
}

static bool read_api_url(Target *target, const char *given, Error *error)
{
    const Forge *forge = target->forge;
    const char *from_ci = variable(forge->url_variable);
    const char *url = given ? given : from_ci ? from_ci : forge->default_url;
    const char *origin = given ? "--url" : forge->url_variable;
    Buffer *api = &target->api_url;
    /* Not repeated in the message, in case it holds a password. */
    if (strpbrk(url, "@?#") || !http_resolve(api, NULL, url))
        return FAIL(error, "%s must be the API's root, such as %s, with no password or query",
                    origin, forge->default_url);
    while (string_ends_with(api->bytes, "/"))
        buffer_truncate(api, api->length - 1);
    return true;
}

static bool is_name(Text text)
{
    return text.length && !text_is(text, ".") && !text_is(text, "..") &&
           !memchr(text.bytes, '/', text.length);
}

static bool add_repository(Buffer *out, const Forge *forge, const char *given, Error *error)
{
    const char *repository = given ? given : first_variable(forge->repository_variables);
    if (!repository || !*repository)
        return FAIL(error, "which repository? Give --repo, or set %s",
                    forge->repository_variables[0]);
    if (forge->encodes_repository) {
        /* GitLab's own manual has users encode the path. */
        if (strcasestr(repository, "%2F") && !strpbrk(repository, "/?#"))
            buffer_add_string(out, repository);
        else
            escape_url(out, text_of(repository), "");
        return true;
    }
    const char *slash = strchr(repository, '/');
    Text owner = {repository, strcspn(repository, "/")};
    if (!slash || !is_name(owner) || !is_name(text_of(slash + 1)))
        return FAIL(error, "the repository must be OWNER/NAME, not '%s'", repository);
    escape_url(out, owner, "");
    buffer_add_char(out, '/');
    escape_url(out, text_of(slash + 1), "");
    return true;
}

/* The pull request that a GitHub Actions event is about; 0 if there is none. */
static unsigned event_number(json_t *event)
{
    int number = 0;
    json_t *unused;
    bool found = json_unpack(event, "{s:{s:i}}", "pull_request", "number", &number) == 0 ||
                 json_unpack(event, "{s:{s:o, s:i}}", "issue", "pull_request", &unused, "number",
                             &number) == 0 ||
                 json_unpack(event, "{s:{s:[{s:i}!]}}", "workflow_run", "pull_requests", "number",
                             &number) == 0;
    return found && number > 0 ? (unsigned)number : 0;
}

static bool find_github_number(unsigned *number, Error *error)
{
    static const char prefix[] = "refs/pull/";
    const char *ref = variable("GITHUB_REF");
    if (ref && string_starts_with(ref, prefix)) {
        const char *digits = ref + strlen(prefix);
        if (text_to_unsigned((Text){digits, strcspn(digits, "/")}, 1, INT_MAX, number))
            return true;
    }
    const char *path = variable("GITHUB_EVENT_PATH");
    json_t *event = path ? json_read_file(path, error) : json_null();
    if (!event)
        return false;
    *number = event_number(event);
    json_decref(event);
    return *number || FAIL(error, "which pull request? Give --pr, or run on a pull_request event");
}

static bool find_number(const Forge *forge, unsigned *number, Error *error)
{
    if (forge == &forges[FORGE_GITHUB])
        return find_github_number(number, error);
    const char *text = variable("CI_MERGE_REQUEST_IID");
    if (!text)
        return FAIL(error, "which merge request? Give --pr, or run in a merge request pipeline");
    return text_to_unsigned(text_of(text), 1, INT_MAX, number) ||
           FAIL(error, "CI_MERGE_REQUEST_IID is '%s', which is not a number", text);
}

bool target_locate(Target *target, const TargetOptions *options, Error *error)
{
    const Forge *forge = options->forge ? options->forge : guess_forge(options->url);
    *target = (Target){.forge = forge};
    Buffer repository = {0};
    unsigned number = options->number;
    bool ok = read_api_url(target, options->url, error) &&
              add_repository(&repository, forge, options->repository, error) &&
              (number || find_number(forge, &number, error));
    if (ok) {
        buffer_add_string(&target->comments_url, target->api_url.bytes);
        buffer_format(&target->comments_url, forge->comments_path, repository.bytes, number);
        buffer_add_string(&target->comment_url, target->api_url.bytes);
        buffer_format(&target->comment_url, forge->comment_path, repository.bytes, number);
    }
    buffer_release(&repository);
    return ok;
}

static bool take_token(Target *target, Text token, const char *origin, Error *error)
{
    while (token.length && isspace((unsigned char)token.bytes[token.length - 1]))
        token.length--;
    token = text_trimmed(token);
    for (size_t i = 0; i < token.length; i++)
        if (!isgraph((unsigned char)token.bytes[i]))
            return FAIL(error, "%s holds more than a token: a space, a line break or the like",
                        origin);
    buffer_add(&target->token, token);
    return token.length || FAIL(error, "%s holds no token", origin);
}

bool target_read_token(Target *target, const TargetOptions *options, Error *error)
{
    if (options->token_file) {
        Source source = {0};
        bool ok = source_open(&source, options->token_file, SOURCE_CAPACITY, error) &&
                  take_token(target, source_window(&source), source.name, error);
        source_release(&source);
        return ok;
    }
    const char *const chosen[] = {options->token_variable, NULL};
    const char *const *name = *chosen ? chosen : target->forge->token_variables;
    while (name[1] && !variable(*name))
        name++;
    const char *token = variable(*name);
    if (token)
        return take_token(target, text_of(token), *name, error);
    /* Not named, in case the user gave the token itself. */
    if (*chosen)
        return FAIL(error, "no token: the variable that --token-env names is not set");
    return FAIL(error, "no token: set %s, or give --token-file%s", *name,
                variable("CI_JOB_TOKEN") ? "; CI_JOB_TOKEN cannot write comments" : "");
}

const char *target_summary_path(const Target *target)
{
    return variable(target->forge->summary_variable);
}

void target_release(Target *target)
{
    buffer_release(&target->api_url);
    buffer_release(&target->comments_url);
    buffer_release(&target->comment_url);
    buffer_release(&target->token);
}
