/* stats-history: a range of commits in, the steps in its cost out. */
#include <math.h>
#include <signal.h>

#include "history/inquiry.h"
#include "pr/options.h"
#include "store/rules.h"
#include "write/web_page.h"

enum { DEFAULT_ROUNDS = 3, MOST = 999999 };

extern const WebPage history_page;

static void show_html(FILE *out, const Exhibit *exhibit)
{
    web_page_begin(out, &history_page);
    show_json_members(out, exhibit);
    web_page_end(out, &history_page);
}

typedef struct {
    const char *name;
    void (*write)(FILE *out, const Exhibit *exhibit);
} Format;

static const Format formats[] = {
    {"text", show_text}, {"csv", show_csv}, {"json", show_json}, {"html", show_html}};

enum {
    OPTION_SHOW,
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_TIME_LIMIT,
    OPTION_EVERY,
    OPTION_MAX_ROUNDS,
    OPTION_RETRY,
    OPTION_VERBOSE,
    OPTION_COUNT
};

static const Option options[OPTION_COUNT] = {
    [OPTION_SHOW] = {.name = "show", .help = "write what is stored, and build nothing"},
    [OPTION_FORMAT] = {.name = "format",
                       .argument = "FORMAT",
                       .help = "",
                       .choices = CHOICES(formats)},
    [OPTION_OUTPUT] = {.name = "output",
                       .letter = 'o',
                       .argument = "FILE",
                       .help = "write there, whole or not at all"},
    [OPTION_TIME_LIMIT] = {.name = "time-limit",
                           .argument = "DURATION",
                           .help = "stop then, and say what is known"},
    [OPTION_EVERY] = {.name = "every",
                      .argument = "N",
                      .help = "split ranges of over N commits, even if their ends agree"},
    [OPTION_MAX_ROUNDS] = {.name = "max-rounds",
                           .argument = "N",
                           .help = "the most for an unclear pair (default 8 times --rounds)"},
    [OPTION_RETRY] = {.name = "retry", .help = "try the commits that did not build again"},
    [OPTION_VERBOSE] = {.name = "verbose", .help = "show the builds' output"},
};

/* Each cost is judged as its row of the pass "job" would be. */
static bool apply_policy(CommandLine *line, Search *search)
{
    const Given *gates = request_option(line, "gate");
    const Given *rules = request_option(line, "rules");
    Error *error = &line->error;
    Policy policy = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < gates->values.count; i++)
        ok = patterns_add(&policy.gates, gates->values.items[i], error) ||
             FAIL(error, "--gate: %s", error->text);
    for (size_t i = 0; ok && i < rules->values.count; i++)
        ok = rules_read(rules->values.items[i], &policy, error);
    bool is_any_sought = false;
    for (Cost cost = 0; ok && cost < COST_COUNT; cost++) {
        Measure measure = {.pass = JOB_PASS, .metric = cost_name(cost), .threshold = AMOUNT_ABSENT};
        ok = policy_apply(&policy, &measure, error);
        is_any_sought |= measure.gates;
        if (!measure.gates)
            search->thresholds[cost] = INFINITY;
        else if (measure.threshold != AMOUNT_ABSENT)
            search->thresholds[cost] = log_of_percent((double)amount_to_real(measure.threshold));
    }
    policy_release(&policy);
    return ok &&
           (is_any_sought || FAIL(error, "the gate leaves nothing to search for: a history has "
                                         "job.cpu, job.rss and job.code"));
}

static bool read_search(CommandLine *line, Inquiry *inquiry)
{
    const Given *given = line->given;
    const Recipe *recipe = &inquiry->request.recipe;
    Search *search = &inquiry->search;
    Error *error = &line->error;
    unsigned rounds = recipe->replays ? DEFAULT_ROUNDS : recipe->repeats;
    Amount threshold = AMOUNT_ONE;
    if (!option_number(request_option(line, "rounds"), 1, MOST, &rounds, error) ||
        !option_percent(request_option(line, "threshold"), "a percentage such as 1 or 0.5",
                        &threshold, error))
        return false;
    *search = search_make(rounds, (double)amount_to_real(threshold));
    return option_number(&given[OPTION_MAX_ROUNDS], 1, MOST, &search->most_rounds, error) &&
           option_number(&given[OPTION_EVERY], 1, MOST, &search->stride, error) &&
           option_duration(&given[OPTION_TIME_LIMIT], &inquiry->time_limit, error) &&
           (inquiry->time_limit || !option_text(&given[OPTION_TIME_LIMIT]) ||
            option_fail(&given[OPTION_TIME_LIMIT], "a time above zero", error)) &&
           apply_policy(line, search);
}

static bool read_inquiry(CommandLine *line, Inquiry *inquiry)
{
    const Given *given = line->given;
    Error *error = &line->error;
    *inquiry = (Inquiry){.range = line->operand_count ? line->operands[0] : NULL,
                         .only_shows = option_text(&given[OPTION_SHOW]),
                         .retries = option_text(&given[OPTION_RETRY]),
                         .is_verbose = option_text(&given[OPTION_VERBOSE]),
                         .output = option_text(&given[OPTION_OUTPUT]),
                         .write = ((const Format *)option_choice(&given[OPTION_FORMAT]))->write};
    if (line->operand_count > 1)
        return FAIL(
            error,
            "'%s' is not an option; give one range, A..B, and put -- before the build command",
            line->operands[1]);
    if (inquiry->only_shows && line->command)
        return FAIL(error, "--show takes no build command; it shows every one that is stored");
    if (!inquiry->only_shows && !inquiry->range)
        return FAIL(error, "give a range, A..B, or --show; see --help");
    return request_read(&inquiry->request, line) && read_search(line, inquiry) &&
           (inquiry->only_shows || request_settle(&inquiry->request, error));
}

static int run(CommandLine *line)
{
    Inquiry inquiry;
    int interruption = 0;
    int status = read_inquiry(line, &inquiry) ? inquiry_run(&inquiry, &interruption, &line->error)
                                              : STATUS_TROUBLE;
    request_release(&inquiry.request);
    if (interruption) {
        message_print("interrupted; the same command goes on from here");
        raise(interruption);
    }
    return status;
}

int main(int argc, char **argv)
{
    static const Program program = {
        .name = "stats-history",
        .synopsis = "Usage: stats-history [OPTION]... A..B -- BUILD...\n"
                    "       stats-history --show [OPTION]... [A..B]\n"
                    "Find the commits from A to B that made BUILD slower or bigger, and keep the\n"
                    "measurements in the git notes " NOTES_REF ".\n",
        .statuses = "Exit status: 0 nothing got worse, or --show; 1 something did; 2 trouble.\n",
        .options = options,
        .option_count = OPTION_COUNT,
        .shared = &request_options,
        .takes_command = true,
        .run = run,
    };
    return program_main(&program, argc, argv);
}
