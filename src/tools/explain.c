/* stats-explain: one build in, and out why it is slow and what to change. */
#include "write/explain.h"

#include <limits.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/output.h"
#include "cli/tool.h"
#include "pr/directory.h"
#include "process/signals.h"
#include "write/patch.h"

enum { DEFAULT_TOP = 20 };

typedef struct {
    const char *name;
    SheetFormat format;
} NamedFormat;

static const NamedFormat formats[] = {
    {"text", SHEET_TEXT}, {"markdown", SHEET_MARKDOWN}, {"json", SHEET_JSON}, {"html", SHEET_HTML}};

enum { OPTION_FORMAT, OPTION_FULL, OPTION_TOP, OPTION_TRY, OPTION_PATCH, OPTION_COUNT };

static const Option options[OPTION_COUNT] = {
    [OPTION_FORMAT] = {.name = "format",
                       .argument = "FORMAT",
                       .help = "",
                       .choices = CHOICES(formats)},
    [OPTION_FULL] = {.name = "full", .help = "as text, give every table and not one screen"},
    [OPTION_TOP] = {.name = "top",
                    .argument = "N",
                    .help = "N rows in each table (default 20); implies --full"},
    [OPTION_TRY] = {.name = "try",
                    .argument = "N",
                    .help = "run the compiles again to measure the N best suggestions"},
    [OPTION_PATCH] = {.name = "patch",
                      .argument = "FILE",
                      .help = "with --try, write the deletions that passed as a patch"},
};

static bool write_explanation(Invocation *invocation, const Explanation *explanation, unsigned top)
{
    const Given *own = invocation->own;
    const NamedFormat *format = option_choice(&own[OPTION_FORMAT]);
    Output output;
    if (!output_open(&output, option_text(&invocation->common[COMMON_OUTPUT]), &invocation->error))
        return false;
    Sheet sheet = {.out = output.stream,
                   .format = format->format,
                   .is_brief = format->format == SHEET_TEXT && !option_text(&own[OPTION_FULL]) &&
                               !option_text(&own[OPTION_TOP]),
                   .top = top};
    explain_write(&sheet, explanation);
    return output_commit(&output, &invocation->error);
}

static bool read_trial_options(Invocation *invocation, unsigned *tries)
{
    Error *error = &invocation->error;
    const char *patch = option_text(&invocation->own[OPTION_PATCH]);
    if (!option_number(&invocation->own[OPTION_TRY], 1, INT_MAX, tries, error))
        return false;
    if (patch && !*tries)
        return FAIL(error, "--patch needs --try, since only what has been checked goes into it");
    const char *output = option_text(&invocation->common[COMMON_OUTPUT]);
    if (patch && string_is(patch, output ? output : "-"))
        return FAIL(error, "the patch and the report need a file each; name another with -o");
    return !*tries || (invocation->operand_count == 1 && !invocation->root) ||
           FAIL(error, "--try takes one collected directory, and no --root");
}

/* The patch is opened first, so that no compile is run for one that cannot be written. */
static bool try(Invocation *invocation, Explanation *explanation, Trial *trial, unsigned tries)
{
    Error *error = &invocation->error;
    const char *patch = option_text(&invocation->own[OPTION_PATCH]);
    Output output;
    if (patch && !output_open(&output, patch, error))
        return false;
    bool ok = trial_run(trial, invocation->operands[0], &explanation->survey, &explanation->savings,
                        tries, error);
    if (patch && ok)
        patch_write(output.stream, trial);
    else if (patch)
        output_discard(&output);
    if (signals_received())
        raise(signals_received());
    explanation->trial = trial;
    explanation->patch = patch;
    return ok && (!patch || output_commit(&output, error));
}

static bool explain(Invocation *invocation, const Repetitions *repetitions, unsigned top,
                    unsigned tries)
{
    Trial trial = {0};
    Explanation explanation = {0};
    bool ok = survey_make(&explanation.survey, repetitions, &invocation->error) &&
              (explanation.survey.time ||
               FAIL(&invocation->error, "nothing to explain: no job says how long it took"));
    if (ok)
        include_savings_find(&explanation.savings, &explanation.survey);
    ok = ok && waiting_find(&explanation.waiting, repetitions, &invocation->error) &&
         link_costs_find(&explanation.links, repetitions, &invocation->error) &&
         symbols_list(repetitions, &explanation.sizes, &explanation.arena, &invocation->error) &&
         (!tries || try(invocation, &explanation, &trial, tries)) &&
         write_explanation(invocation, &explanation, top);
    waiting_release(&explanation.waiting);
    free(explanation.links.links.items);
    trial_release(&trial);
    include_savings_release(&explanation.savings);
    survey_release(&explanation.survey);
    arena_release(&explanation.arena);
    return ok;
}

static bool check_one_build(Invocation *invocation)
{
    if (!invocation->operand_count)
        return FAIL(&invocation->error, "name a build's directory; see --help");
    Arena arena = {0};
    const char *input = invocation->operands[0];
    bool has_two = file_is_regular(arena_format(&arena, "%s/" RESULTS_MARKER, input));
    arena_release(&arena);
    return !has_two ||
           FAIL(&invocation->error,
                "%s: holds both sides of a comparison; name one, such as %s/" DATA_DIRECTORY
                "/1/new",
                input, input);
}

static int run(Invocation *invocation)
{
    Error *error = &invocation->error;
    unsigned top = DEFAULT_TOP;
    unsigned tries = 0;
    Build build;
    Repetitions repetitions = {0};
    build_init(&build, invocation->registry);
    invocation->load.wants_details = invocation->load.wants_spans = true;
    bool ok = check_one_build(invocation) &&
              option_number(&invocation->own[OPTION_TOP], 1, INT_MAX, &top, error) &&
              read_trial_options(invocation, &tries) &&
              invocation_load(invocation, &build, invocation->operands, invocation->operand_count,
                              false) &&
              builds_check_selection(&build, 1, error) &&
              invocation_settle(invocation, &repetitions, &build, 1) &&
              explain(invocation, &repetitions, top, tries);
    repetitions_release(&repetitions);
    build_release(&build);
    return ok ? STATUS_OK : STATUS_TROUBLE;
}

int main(int argc, char **argv)
{
    static const Tool tool = {
        .name = "stats-explain",
        .synopsis = "Usage: stats-explain [OPTION]... INPUT...\n"
                    "Say why a build is slow, and what to change. INPUT is a directory that\n"
                    "stats-collect wrote, or one that holds a compiler's own stats.\n",
        .statuses = "Exit status: 0 explained, 2 trouble.\n",
        .options = options,
        .option_count = OPTION_COUNT,
        .run = run,
    };
    return tool_main(&tool, argc, argv);
}
