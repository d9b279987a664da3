/* stats-post: a comment in, and one comment on the pull request, updated in place. */
#include <limits.h>
#include <signal.h>
#include <unistd.h>

#include "base/output.h"
#include "cli/program.h"
#include "post/publish.h"
#include "post/workflow_run.h"

enum { MOST_RETRIES = 100 };

enum {
    OPTION_PR,
    OPTION_REPO,
    OPTION_FORGE,
    OPTION_URL,
    OPTION_KEY,
    OPTION_TOKEN_FILE,
    OPTION_TOKEN_ENV,
    OPTION_AUTHOR,
    OPTION_DRY_RUN,
    OPTION_RETRIES,
    OPTION_RETRY_DELAY,
    OPTION_MAX_WAIT,
    OPTION_TIMEOUT,
    OPTION_COUNT
};

static const Option options[OPTION_COUNT] = {
    [OPTION_PR] = {.name = "pr", .argument = "N", .help = "the pull or merge request's number"},
    [OPTION_REPO] = {.name = "repo",
                     .argument = "OWNER/NAME",
                     .help = "its repository; on GitLab a path or an id"},
    [OPTION_FORGE] = {.name = "forge", .argument = "FORGE", .help = "", .choices = CHOICES(forges)},
    [OPTION_URL] = {.name = "url",
                    .argument = "URL",
                    .help = "the API's root, such as https://HOST/api/v3"},
    [OPTION_KEY] = {.name = "key",
                    .argument = "KEY",
                    .help = "each KEY has a comment of its own (default: default)"},
    [OPTION_TOKEN_FILE] = {.name = "token-file",
                           .argument = "FILE",
                           .help = "read the token from FILE"},
    [OPTION_TOKEN_ENV] = {.name = "token-env",
                          .argument = "NAME",
                          .help = "read the token from this variable"},
    [OPTION_AUTHOR] = {.name = "author",
                       .argument = "LOGIN",
                       .help = "the token's account (default: ask the forge)"},
    [OPTION_DRY_RUN] = {.name = "dry-run", .help = "print the comment and its URL; send nothing"},
    [OPTION_RETRIES] = {.name = "retries",
                        .argument = "N",
                        .help = "retry at most N times in all (default 5)"},
    [OPTION_RETRY_DELAY] = {.name = "retry-delay",
                            .argument = "TIME",
                            .help = "the first pause, which then doubles (default 1s)"},
    [OPTION_MAX_WAIT] = {.name = "max-wait",
                         .argument = "TIME",
                         .help = "pause for at most TIME in all (default 300s)"},
    [OPTION_TIMEOUT] = {.name = "timeout",
                        .argument = "TIME",
                        .help = "allow each request TIME (default 60s)"},
};

static bool read_patience(const Given *given, Patience *patience, Error *error)
{
    *patience = (Patience){.retries = 5, .first_delay = AMOUNT_ONE, .most_wait = 300 * AMOUNT_ONE};
    Amount timeout = HTTP_DEFAULT_TIMEOUT * AMOUNT_ONE;
    const Amount day = AMOUNT_ONE * 24 * 60 * 60;
    if (!option_number(&given[OPTION_RETRIES], 0, MOST_RETRIES, &patience->retries, error) ||
        !option_duration(&given[OPTION_RETRY_DELAY], &patience->first_delay, error) ||
        !option_duration(&given[OPTION_MAX_WAIT], &patience->most_wait, error) ||
        !option_duration(&given[OPTION_TIMEOUT], &timeout, error))
        return false;
    if (patience->first_delay > day)
        return option_fail(&given[OPTION_RETRY_DELAY], "a day at most", error);
    if (timeout < AMOUNT_ONE || timeout > day)
        return option_fail(&given[OPTION_TIMEOUT], "a time from 1s to a day", error);
    patience->timeout = (unsigned)amount_divide(timeout, AMOUNT_ONE);
    return true;
}

static bool read_target_options(const Given *given, TargetOptions *chosen, Error *error)
{
    *chosen = (TargetOptions){
        .forge = option_text(&given[OPTION_FORGE]) ? option_choice(&given[OPTION_FORGE]) : NULL,
        .url = option_text(&given[OPTION_URL]),
        .repository = option_text(&given[OPTION_REPO]),
        .token_file = option_text(&given[OPTION_TOKEN_FILE]),
        .token_variable = option_text(&given[OPTION_TOKEN_ENV]),
    };
    if (chosen->token_file && chosen->token_variable)
        return FAIL(error, "give --token-file or --token-env, not both");
    return option_number(&given[OPTION_PR], 1, INT_MAX, &chosen->number, error);
}

static bool read_draft(CommandLine *line, const Forge *forge, Draft *draft)
{
    const char *key = option_text(&line->given[OPTION_KEY]);
    if (line->operand_count > 1)
        return FAIL(&line->error, "give one FILE, not %zu", line->operand_count);
    if (!line->operand_count && isatty(STDIN_FILENO))
        return FAIL(&line->error, "give a FILE, or pipe the comment in; see --help");
    return draft_read(draft, line->operand_count ? line->operands[0] : "-",
                      key && *key ? key : "default", forge, &line->error);
}

static bool rehearse(const Target *target, const Draft *draft, Error *error)
{
    Output output;
    if (!output_open(&output, NULL, error))
        return false;
    message_print("would post %zu bytes to %s at %s%s", draft->body.length, target->forge->title,
                  target->run ? target->api_url.bytes : target->comments_url.bytes,
                  target->run ? ", on the pull request that has the run's head commit" : "");
    fprintf(output.stream, "%s\n", draft->body.bytes);
    return output_commit(&output, error);
}

static bool post(Target *target, Client *client, const Draft *draft, const char *author,
                 Error *error)
{
    if (target->run) {
        unsigned number;
        if (!workflow_run_find_pull_request(client, &number, error))
            return false;
        if (!number)
            return true;
        target_aim(target, number);
    }
    return publish(client, draft, author, error);
}

static int run(CommandLine *line)
{
    signal(SIGPIPE, SIG_IGN);
    const Given *given = line->given;
    Error *error = &line->error;
    TargetOptions chosen;
    Target target = {0};
    Draft draft = {0};
    Client client = {.target = &target};
    bool ok = read_patience(given, &client.patience, error) &&
              read_target_options(given, &chosen, error) &&
              target_locate(&target, &chosen, error) && read_draft(line, target.forge, &draft);
    if (ok && option_text(&given[OPTION_DRY_RUN]))
        ok = rehearse(&target, &draft, error);
    else if (ok)
        ok = target_read_token(&target, &chosen, error) &&
             post(&target, &client, &draft, option_text(&given[OPTION_AUTHOR]), error);
    client_release(&client);
    draft_release(&draft);
    target_release(&target);
    return ok ? STATUS_OK : STATUS_TROUBLE;
}

int main(int argc, char **argv)
{
    static const Program program = {
        .name = "stats-post",
        .synopsis = "Usage: stats-post [OPTION]... [FILE]\n"
                    "Post FILE, or standard input, on a pull request, or update the comment that\n"
                    "was posted before. In GitHub Actions and GitLab CI only a token is needed,\n"
                    "in GITHUB_TOKEN or GITLAB_TOKEN.\n",
        .statuses = "Exit status: 0 posted, written to the step summary, or outdated; 2 trouble.\n",
        .options = options,
        .option_count = OPTION_COUNT,
        .run = run,
    };
    return program_main(&program, argc, argv);
}
