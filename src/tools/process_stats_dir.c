/* process-stats-dir: the command line of Swift's process-stats-dir.py. */
#include <math.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

#include "base/parallel.h"
#include "cli/program.h"
#include "model/stored.h"
#include "swift-script/request.h"

typedef struct {
    const char *name;
    MergeRule rule;
} MergeChoice;

static const MergeChoice merge_choices[] = {
    {"sum", MERGE_SUM}, {"min", MERGE_MIN}, {"max", MERGE_MAX}};

/* The modes come first. */
enum {
    COMPARE_DIRS,
    COMPARE_TO_BASELINE,
    SET_BASELINE,
    EVALUATE,
    EVALUATE_DELTA,
    LNT,
    CATAPULT,
    INCREMENTALITY,
    RENDER_PROFILES,
    OUTPUT,
    SELECT_MODULE,
    SELECT_STAT,
    SELECT_FROM_BASELINE,
    EXCLUDE_TIMERS,
    MERGE_TIMERS,
    MERGE_BY,
    DIVIDE_BY,
    GROUP_BY_MODULE,
    PERCENT_THRESHOLD,
    MICROSECOND_THRESHOLD,
    SORT_BY_PERCENT,
    SORT_DESCENDING,
    MARKDOWN,
    GITHUB_EMOJI,
    CLOSE_REGRESSIONS,
    INCLUDE_UNCHANGED,
    VERBOSE,
    PAIRED,
    LNT_MACHINE,
    LNT_MACHINE_INFO,
    LNT_RUN_INFO,
    LNT_ORDER,
    LNT_TAG,
    LNT_SUBMIT,
    FLAMEGRAPH_SCRIPT,
    BROWSE_PROFILES,
    KEEP_GOING,
    OPTION_COUNT
};
enum { MODE_COUNT = OUTPUT };

#define OPTION(word, operand, text) {.name = (word), .argument = (operand), .help = (text)}

static const Option options[OPTION_COUNT] = {
    [COMPARE_DIRS] = OPTION("compare-stats-dirs", NULL, "mode: compare OLD with NEW"),
    [COMPARE_TO_BASELINE] = OPTION("compare-to-csv-baseline", "FILE", "mode: compare with that"),
    [SET_BASELINE] = OPTION("set-csv-baseline", "FILE", "mode: make or update a baseline"),
    [EVALUATE] = OPTION("evaluate", "EXPR", "mode: test a condition on the counters"),
    [EVALUATE_DELTA] = OPTION("evaluate-delta", "EXPR", "mode: the same, on NEW less OLD"),
    [LNT] = OPTION("lnt", NULL, "mode: write a report for LNT"),
    [CATAPULT] = OPTION("catapult", NULL, "mode: write a trace of the jobs"),
    [INCREMENTALITY] = OPTION("incrementality", NULL, "mode: show the share of jobs that ran"),
    [RENDER_PROFILES] = OPTION("render-profiles", NULL, "mode: draw each profile's flame graph"),
    [OUTPUT] = OPTION("output", "FILE", "write there, whole or not at all"),
    [SELECT_MODULE] = OPTION("select-module", "NAME", "keep only this module"),
    [SELECT_STAT] = OPTION("select-stat", "RE", "keep only the keys that match"),
    [SELECT_FROM_BASELINE] =
        OPTION("select-stats-from-csv-baseline", "FILE", "keep only the keys in that"),
    [EXCLUDE_TIMERS] = OPTION("exclude-timers", NULL, "leave out every timer"),
    [MERGE_TIMERS] = OPTION("merge-timers", NULL, "merge the jobs' own timers into one"),
    [MERGE_BY] = {.name = "merge-by",
                  .argument = "RULE",
                  .help = "",
                  .choices = CHOICES(merge_choices)},
    [DIVIDE_BY] = OPTION("divide-by", "N", "N repetitions were written into each directory"),
    [GROUP_BY_MODULE] = OPTION("group-by-module", NULL, "keep the modules apart"),
    [PERCENT_THRESHOLD] =
        OPTION("delta-pct-thresh", "PCT", "report changes over PCT per cent (default 0.01)"),
    [MICROSECOND_THRESHOLD] =
        OPTION("delta-usec-thresh", "N", "and, for a time, over N us (default 100000)"),
    [SORT_BY_PERCENT] = OPTION("sort-by-delta-pct", NULL, "sort by the change, and not by name"),
    [SORT_DESCENDING] = OPTION("sort-descending", NULL, "reverse the order"),
    [MARKDOWN] = OPTION("markdown", NULL, "write markdown, and not TSV"),
    [GITHUB_EMOJI] = OPTION("github-emoji", NULL, "mark the changed rows"),
    [CLOSE_REGRESSIONS] = OPTION("close-regressions", NULL, "fold the regressions away too"),
    [INCLUDE_UNCHANGED] = OPTION("include-unchanged", NULL, "does nothing, as in the script"),
    [VERBOSE] = OPTION("verbose", NULL, "list what a condition can name"),
    [PAIRED] = OPTION("paired", NULL, "with --incrementality: pair the subdirectories"),
    [LNT_MACHINE] = OPTION("lnt-machine", "NAME", "the machine's name (default: this one's)"),
    [LNT_MACHINE_INFO] = OPTION("lnt-machine-info", "KEY=VALUE", "more about the machine"),
    [LNT_RUN_INFO] = OPTION("lnt-run-info", "KEY=VALUE", "more about the run"),
    [LNT_ORDER] = OPTION("lnt-order", "ORDER", "the run's place (default: the time)"),
    [LNT_TAG] = OPTION("lnt-tag", "TAG", "the test suite (default swift-compile)"),
    [LNT_SUBMIT] = OPTION("lnt-submit", "URL", "send the report there"),
    [FLAMEGRAPH_SCRIPT] = OPTION("flamegraph-script", "FILE", "draw with this flamegraph.pl"),
    [BROWSE_PROFILES] = OPTION("browse-profiles", NULL, "open the index of flame graphs"),
    [KEEP_GOING] = OPTION("keep-going", NULL, "skip and list damaged files"),
};

static const struct {
    Mode *run;
    size_t directories; /* 0 for any number */
} modes[MODE_COUNT] = {
    [COMPARE_DIRS] = {mode_compare_directories, 2},
    [COMPARE_TO_BASELINE] = {mode_compare_to_baseline, 0},
    [SET_BASELINE] = {mode_set_baseline, 0},
    [EVALUATE] = {mode_evaluate, 1},
    [EVALUATE_DELTA] = {mode_evaluate_delta, 2},
    [LNT] = {mode_lnt, 0},
    [CATAPULT] = {mode_catapult, 0},
    [INCREMENTALITY] = {mode_incrementality, 0},
    [RENDER_PROFILES] = {mode_render_profiles, 0},
};

static bool choose_mode(CommandLine *line, int *chosen)
{
    Error *error = &line->error;
    *chosen = -1;
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        if (option_text(&line->given[mode]) && *chosen >= 0)
            return FAIL(error, "give one mode, not --%s and --%s", options[*chosen].name,
                        options[mode].name);
        *chosen = option_text(&line->given[mode]) ? mode : *chosen;
    }
    if (*chosen < 0)
        return FAIL(error, "give a mode, such as --compare-stats-dirs; see --help");
    bool is_paired = *chosen == INCREMENTALITY && option_text(&line->given[PAIRED]);
    size_t wanted = is_paired ? 2 : modes[*chosen].directories;
    if (wanted && line->operand_count != wanted)
        return FAIL(error, "--%s takes %s, not %zu", options[*chosen].name,
                    wanted == 1 ? "one directory" : "two directories", line->operand_count);
    return line->operand_count || FAIL(error, "give a stats directory; see --help");
}

static bool read_threshold(const Given *given, bool is_whole, double *value, Error *error)
{
    const char *text = option_text(given);
    if (!text)
        return true;
    char *end;
    *value = strtod(text, &end);
    bool is_valid = end > text && !*end && *value >= 0 &&
                    (!is_whole || (*value == trunc(*value) && *value < 1e18));
    return is_valid ||
           option_fail(given, is_whole ? "a whole number of microseconds" : "a number from 0 up",
                       error);
}

static bool read_pairs(const Given *given, Strings *pairs, Error *error)
{
    *pairs = (Strings){given->values.items, given->values.count};
    for (size_t i = 0; i < pairs->count; i++)
        if (!strchr(pairs->items[i], '='))
            return FAIL(error, "--%s takes KEY=VALUE, not '%s'", given->option->name,
                        pairs->items[i]);
    return true;
}

static const char *text_or(const Given *given, const char *otherwise)
{
    return option_text(given) ? option_text(given) : otherwise;
}

static bool read_lnt_options(CommandLine *line, Request *request, Arena *arena)
{
    const Given *given = line->given;
    struct utsname *system = arena_alloc(arena, sizeof *system);
    uname(system);
    request->lnt.machine = text_or(&given[LNT_MACHINE], system->nodename);
    request->lnt.order =
        text_or(&given[LNT_ORDER], arena_format(arena, "%lld", (long long)time(NULL)));
    request->lnt.tag = text_or(&given[LNT_TAG], "swift-compile");
    request->lnt.url = option_text(&given[LNT_SUBMIT]);
    return read_pairs(&given[LNT_RUN_INFO], &request->lnt.run_info, &line->error) &&
           read_pairs(&given[LNT_MACHINE_INFO], &request->lnt.machine_info, &line->error);
}

static bool read_selection(CommandLine *line, Selection *selection, Policy *policy)
{
    const Given *given = line->given;
    Error *error = &line->error;
    for (size_t i = 0; i < given[SELECT_MODULE].values.count; i++)
        VECTOR_PUSH(policy->modules, given[SELECT_MODULE].values.items[i]);
    for (size_t i = 0; i < given[SELECT_STAT].values.count; i++)
        if (!patterns_add(&selection->patterns, given[SELECT_STAT].values.items[i], error))
            return FAIL(error, "--select-stat: %s", error->text);
    selection->excludes_timers = option_text(&given[EXCLUDE_TIMERS]);
    const char *baseline = option_text(&given[SELECT_FROM_BASELINE]);
    return !baseline || selection_add_baseline(selection, baseline, error);
}

static bool read_numbers(CommandLine *line, Request *request)
{
    const Given *given = line->given;
    Error *error = &line->error;
    double microseconds = 100000;
    request->percent_threshold = 0.01;
    request->divide_by = 1;
    if (!read_threshold(&given[PERCENT_THRESHOLD], false, &request->percent_threshold, error) ||
        !read_threshold(&given[MICROSECOND_THRESHOLD], true, &microseconds, error))
        return false;
    request->microsecond_threshold = (int64_t)microseconds;
    return option_number(&given[DIVIDE_BY], 1, MOST_RUNS, &request->divide_by, error);
}

static Request request_of(const CommandLine *line, int mode)
{
    const Given *given = line->given;
    const MergeChoice *merge_by = option_choice(&given[MERGE_BY]);
    return (Request){
        .directories = {line->operands, line->operand_count},
        .argument = option_text(&given[mode]),
        .output = option_text(&given[OUTPUT]),
        .is_verbose = option_text(&given[VERBOSE]),
        .is_paired = option_text(&given[PAIRED]),
        .load = {.threads = parallel_cores(),
                 .shows_progress = true,
                 .keeps_going = option_text(&given[KEEP_GOING]),
                 .reads_as_script = true},
        .merge_by = merge_by->rule,
        .merges_timers = option_text(&given[MERGE_TIMERS]),
        .groups_by_module = option_text(&given[GROUP_BY_MODULE]),
        .sorts_by_percent = option_text(&given[SORT_BY_PERCENT]),
        .sorts_descending = option_text(&given[SORT_DESCENDING]),
        .is_markdown = option_text(&given[MARKDOWN]),
        .has_emoji = option_text(&given[GITHUB_EMOJI]),
        .closes_regressions = option_text(&given[CLOSE_REGRESSIONS]),
        .flamegraph_script = option_text(&given[FLAMEGRAPH_SCRIPT]),
        .browses = option_text(&given[BROWSE_PROFILES]),
    };
}

static int run(CommandLine *line)
{
    int mode;
    if (!choose_mode(line, &mode))
        return STATUS_TROUBLE;
    Policy policy = {0};
    Arena arena = {0};
    Request request = request_of(line, mode);
    request.registry = registry_new(&policy);
    bool ok = read_numbers(line, &request) && read_lnt_options(line, &request, &arena) &&
              read_selection(line, &request.selection, &policy);
    int status = ok ? modes[mode].run(&request, &line->error) : STATUS_TROUBLE;
    selection_release(&request.selection);
    registry_free(request.registry);
    policy_release(&policy);
    arena_release(&arena);
    return status;
}

int main(int argc, char **argv)
{
    static const Program program = {
        .name = "process-stats-dir",
        .synopsis = "Usage: process-stats-dir [OPTION]... MODE DIRECTORY...\n"
                    "Do what Swift's process-stats-dir.py does, with its options and layouts, to\n"
                    "the directories of swiftc -stats-output-dir.\n",
        .statuses = "Exit status: 0 done, 1 a regression or a false condition, 2 trouble.\n",
        .options = options,
        .option_count = OPTION_COUNT,
        .survives_failed_writes = true,
        .run = run,
    };
    /* The script has no --version, so these are not ambiguous there. */
    static char verbose[] = "--verbose";
    for (int i = 1; i < argc; i++)
        if (strlen(argv[i]) > strlen("--") && string_starts_with("--ver", argv[i]))
            argv[i] = verbose;
    return program_main(&program, argc, argv);
}
