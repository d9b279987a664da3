/* stats-pr: two revisions in, a pull request's comment out. */
#include <signal.h>

#include "history/drift.h"
#include "history/record.h"
#include "pr/directory.h"
#include "pr/options.h"
#include "pr/pull_request.h"

enum {
    OPTION_OUTPUT,
    OPTION_REPLACE,
    OPTION_BASE,
    OPTION_HEAD,
    OPTION_TARGET,
    OPTION_ARTIFACT_URL,
    OPTION_FAIL_ON,
    OPTION_RECORD,
    OPTION_COUNT
};

static const Option options[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {.name = "output",
                       .letter = 'o',
                       .argument = "DIR",
                       .help = "for the comment, flame graphs and measurements"},
    [OPTION_REPLACE] = {.name = "replace", .help = "replace what an earlier run left in DIR"},
    [OPTION_BASE] = {.name = "base",
                     .argument = "REV",
                     .help = "the old side (default: the merge base with --target)"},
    [OPTION_HEAD] = {.name = "head", .argument = "REV", .help = "the new side (default: HEAD)"},
    [OPTION_TARGET] = {.name = "target",
                       .argument = "REV",
                       .help = "the branch to merge into (default: CI's, or main)"},
    [OPTION_ARTIFACT_URL] = {.name = "artifact-url",
                             .argument = "URL",
                             .help = "link to the flame graphs there"},
    [OPTION_FAIL_ON] = {.name = "fail-on",
                        .argument = "VERDICT",
                        .help = "exit with 1 from: regression, inconclusive or growth"},
    [OPTION_RECORD] = {.name = "record", .help = "store this comparison in the history"},
};

static bool read_request(CommandLine *line, Request *request)
{
    const Given *given = line->given;
    const char *mildest = option_text(&given[OPTION_FAIL_ON]);
    *request = (Request){
        .directory = option_text(&given[OPTION_OUTPUT]),
        .artifact_url = option_text(&given[OPTION_ARTIFACT_URL]),
        .replaces = option_text(&given[OPTION_REPLACE]),
        .records = option_text(&given[OPTION_RECORD]),
        .revisions = {.base = option_text(&given[OPTION_BASE]),
                      .head = option_text(&given[OPTION_HEAD]),
                      .target = option_text(&given[OPTION_TARGET])},
    };
    if (line->operand_count)
        return FAIL(&line->error, "'%s' is not an option; put -- before the build command",
                    line->operands[0]);
    if (mildest)
        VECTOR_PUSH(request->compare_options,
                    arena_format(&request->arena, "--fail-on=%s", mildest));
    RevisionNames *names = &request->revisions;
    if (request->records && !names->base && !names->target)
        names->base = arena_format(&request->arena, "%s^", names->head ? names->head : "HEAD");
    return request_read(request, line) &&
           (request->directory || FAIL(&line->error, "give -o DIR; see --help")) &&
           (request->records || !request->push_remote ||
            FAIL(&line->error, "--push needs --record")) &&
           request_settle(request, &line->error);
}

static void refuse(const CommandLine *line)
{
    const Given *output = &line->given[OPTION_OUTPUT];
    if (!output->values.count)
        return;
    /* Where -- was forgotten, an -o may be the build's, and must not become a directory. */
    bool is_mixed = !line->command && line->operand_count;
    const char *name = is_mixed ? output->values.items[0] : option_text(output);
    if (*name && (!is_mixed || directory_is_ours(name)))
        pull_request_refuse(name, line->error.text);
}

static int run(CommandLine *line)
{
    static const HistoryHooks hooks = {drift_describe, record_comparison};
    Request request;
    int status = STATUS_TROUBLE;
    int interruption = 0;
    if (read_request(line, &request))
        status = pull_request_check(&request, &hooks, &interruption);
    else
        refuse(line);
    request_release(&request);
    /* Ending by the signal is what tells a calling shell to stop too. */
    if (interruption)
        raise(interruption);
    return status;
}

int main(int argc, char **argv)
{
    static const Program program = {
        .name = "stats-pr",
        .synopsis =
            "Usage: stats-pr [OPTION]... -o DIR -- BUILD...\n"
            "Check out two revisions of this repository, run BUILD in each, and write\n"
            "DIR/comment.md, which says whether the head is slower to build than the base.\n",
        .statuses = "Exit status: 0 no regression, 1 a regression, 2 trouble.\n",
        .options = options,
        .option_count = OPTION_COUNT,
        .shared = &request_options,
        .takes_command = true,
        .run = run,
        .refuse = refuse,
    };
    return program_main(&program, argc, argv);
}
