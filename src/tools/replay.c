/* stats-replay: two collected builds in, rounds of their compiles in pairs out. */
#include "replay/replay.h"

#include <signal.h>

#include "cli/program.h"

enum { MOST_CORES = 1024 };

enum {
    OPTION_OUTPUT,
    OPTION_ROUNDS,
    OPTION_BUDGET,
    OPTION_JOBS,
    OPTION_ONLY,
    OPTION_ALL,
    OPTION_CONTROL,
    OPTION_JOBS_ONLY,
    OPTION_APPEND,
    OPTION_REPLACE,
    OPTION_COUNT
};

static const Option options[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {.name = "output",
                       .letter = 'o',
                       .argument = "DIR",
                       .help = "write DIR/old and DIR/new"},
    [OPTION_ROUNDS] = {.name = "rounds",
                       .argument = "N",
                       .help = "run every pair N times (default 3)"},
    [OPTION_BUDGET] = {.name = "budget",
                       .argument = "DURATION",
                       .help = "stop then, or once the verdict is settled"},
    [OPTION_JOBS] = {.name = "jobs",
                     .letter = 'j',
                     .argument = "N",
                     .help = "use N cores (default: every core)"},
    [OPTION_ONLY] = {.name = "only",
                     .argument = "RE",
                     .help = "replay only the files or modules that match"},
    [OPTION_ALL] = {.name = "all", .help = "replay identical compiles too"},
    [OPTION_CONTROL] = {.name = "control", .help = "also pair the old side with itself"},
    [OPTION_JOBS_ONLY] = {.name = "jobs-only", .help = "measure processes, and turn no reports on"},
    [OPTION_APPEND] = {.name = "append", .help = "add rounds to those in DIR"},
    [OPTION_REPLACE] = {.name = "replace", .help = "delete the rounds in DIR first"},
};

static bool read_options(CommandLine *line, ReplayOptions *wanted)
{
    const Given *given = line->given;
    Error *error = &line->error;
    bool appends = option_text(&given[OPTION_APPEND]);
    bool replaces = option_text(&given[OPTION_REPLACE]);
    *wanted = (ReplayOptions){
        .directory = option_text(&given[OPTION_OUTPUT]),
        .mode = appends    ? COLLECT_APPEND
                : replaces ? COLLECT_REPLACE
                           : COLLECT_FRESH,
        .runs_all = option_text(&given[OPTION_ALL]),
        .has_control = option_text(&given[OPTION_CONTROL]),
        .is_jobs_only = option_text(&given[OPTION_JOBS_ONLY]),
    };
    if (!option_number(&given[OPTION_ROUNDS], 1, MOST_RUNS, &wanted->rounds, error) ||
        !option_number(&given[OPTION_JOBS], 1, MOST_CORES, &wanted->cores, error) ||
        !option_duration(&given[OPTION_BUDGET], &wanted->budget, error))
        return false;
    if (option_text(&given[OPTION_BUDGET]) && !wanted->budget)
        return option_fail(&given[OPTION_BUDGET], "a time above zero", error);
    if (appends && replaces)
        return FAIL(error, "give --append or --replace, not both");
    if (!wanted->directory || !*wanted->directory || line->operand_count != SIDE_COUNT)
        return FAIL(error, "give -o DIR, and two collected directories; see --help");
    memcpy(wanted->inputs, line->operands, sizeof wanted->inputs);
    return true;
}

static int run(CommandLine *line)
{
    ReplayOptions wanted;
    if (!read_options(line, &wanted))
        return STATUS_TROUBLE;
    const char *expression = option_text(&line->given[OPTION_ONLY]);
    Pattern *only = expression ? pattern_new(expression, &line->error) : NULL;
    int interruption = 0;
    wanted.only = only;
    bool ok = (only || !expression || FAIL(&line->error, "--only: %s", line->error.text)) &&
              (line->only_checks || replay(&wanted, &interruption, &line->error));
    pattern_free(only);
    if (interruption) {
        message_print("%s", *line->error.text ? line->error.text : "interrupted");
        raise(interruption);
    }
    return ok ? STATUS_OK : STATUS_TROUBLE;
}

int main(int argc, char **argv)
{
    static const Program program = {
        .name = "stats-replay",
        .synopsis = "Usage: stats-replay -o DIR [OPTION]... OLD-DIR NEW-DIR\n"
                    "Run the compiles of two collected builds again, each at the same time as its\n"
                    "twin on one core, for `stats-compare DIR/old DIR/new`. It runs the commands\n"
                    "that they record, so give it only directories that you collected.\n",
        .statuses = "Exit status: 0 done, 2 trouble.\n",
        .options = options,
        .option_count = OPTION_COUNT,
        .can_only_check = true,
        .run = run,
    };
    return program_main(&program, argc, argv);
}
