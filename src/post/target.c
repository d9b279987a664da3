#include "post/target.h"

#include <ctype.h>
#include <limits.h>

#include "base/escape.h"
#include "base/http.h"
#include "post/server.h"
#include "post/variable.h"

static bool is_name(Text text)
{
    return text.length && !text_is(text, ".") && !text_is(text, "..") &&
           !memchr(text.bytes, '/', text.length);
}

static bool add_repository(Buffer *out, const Forge *forge, const char *given, Error *error)
{
    const char *repository = given ? given : variable(first_set(forge->repository_variables));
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
                             &number) == 0;
    return found && number > 0 ? (unsigned)number : 0;
}

static bool find_github_number(Target *target, unsigned *number, Error *error)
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
    target->run = json_incref(json_object_get(event, "workflow_run"));
    json_decref(event);
    return *number || target->run ||
           FAIL(error, "which pull request? Give --pr, or run on a pull_request event");
}

/* A branch's pipeline has a list of PROJECT!NUMBER, where the project is the one aimed at. */
static bool find_gitlab_number(unsigned *number, Buffer *project, Error *error)
{
    const char *name =
        first_set((const char *[]){"CI_MERGE_REQUEST_IID", "CI_OPEN_MERGE_REQUESTS", NULL});
    if (!name)
        return FAIL(error, "which merge request? Give --pr, or run in a merge request's pipeline");
    const char *text = variable(name);
    const char *mark = strchr(text, '!');
    if (strchr(text, ','))
        return FAIL(error, "which merge request of %s? Give --pr", text);
    if (mark)
        buffer_add(project, (Text){text, (size_t)(mark - text)});
    return text_to_unsigned(text_of(mark ? mark + 1 : text), 1, INT_MAX, number) ||
           FAIL(error, "%s is '%s', which is not a number", name, text);
}

void target_aim(Target *target, unsigned number)
{
    const Forge *forge = target->forge;
    buffer_add_string(&target->comments_url, target->api_url.bytes);
    buffer_format(&target->comments_url, forge->comments_path, target->repository.bytes, number);
    buffer_add_string(&target->comment_url, target->api_url.bytes);
    buffer_format(&target->comment_url, forge->comment_path, target->repository.bytes, number);
}

bool target_locate(Target *target, const TargetOptions *options, Error *error)
{
    *target = (Target){0};
    if (!server_choose(target, options, error))
        return false;
    const Forge *forge = target->forge;
    Buffer project = {0};
    unsigned number = options->number;
    bool is_github = forge == &forges[FORGE_GITHUB];
    bool ok = (number || is_github || find_gitlab_number(&number, &project, error)) &&
              add_repository(&target->repository, forge,
                             options->repository ? options->repository : project.bytes, error) &&
              (number || find_github_number(target, &number, error));
    if (ok && number)
        target_aim(target, number);
    buffer_release(&project);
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
    const Forge *forge = target->forge;
    const char *name = options->token_variable;
    if (!name && target->is_own_server)
        name = first_set(forge->own_server_tokens);
    name = name ? name : first_set(forge->token_variables);
    if (variable(name))
        return take_token(target, text_of(variable(name)), name, error);
    /* Not named, in case the user gave the token itself. */
    if (name)
        return FAIL(error, "no token: the variable that --token-env names is not set");
    return FAIL(error, "no token: set %s, or give --token-file%s",
                forge->token_variables[forge->token_variables[1] != NULL],
                variable("CI_JOB_TOKEN") ? "; CI_JOB_TOKEN cannot write comments" : "");
}

const char *target_summary_path(const Target *target)
{
    return variable(target->forge->summary_variable);
}

void target_release(Target *target)
{
    json_decref(target->run);
    buffer_release(&target->api_url);
    buffer_release(&target->repository);
    buffer_release(&target->comments_url);
    buffer_release(&target->comment_url);
    buffer_release(&target->token);
}
