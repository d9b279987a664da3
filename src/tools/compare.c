/* stats-compare: two builds in, a verdict and regression tables out. */
#include "judge/compare.h"

#include <stdlib.h>

#include "base/output.h"
#include "model/stored.h"
#include "tools/tool.h"
#include "write/report.h"

typedef struct {
    const char *name;
    void (*write)(FILE *out, const Report *report);
} ReportFormat;

static const ReportFormat formats[] = {
    {"markdown", report_write_markdown},
    {"text", report_write_text},
    {"tsv", report_write_tsv},
    {"json", report_write_json},
};

typedef struct {
    const char *name;
    Verdict mildest;
} FailureLevel;

static const FailureLevel failure_levels[] = {{"regression", VERDICT_REGRESSION},
                                              {"inconclusive", VERDICT_INCONCLUSIVE}};

enum {
    OPTION_FORMAT,
    OPTION_LABEL,
    OPTION_BY,
    OPTION_THRESHOLD,
    OPTION_MIN_TIME,
    OPTION_THRESHOLDS_ONLY,
    OPTION_GATE,
    OPTION_FAIL_ON,
    OPTION_DIVIDE_BY,
    OPTION_COUNT
};

static const Option options[OPTION_COUNT] = {
    [OPTION_FORMAT] = {.name = "format",
                       .argument = "FORMAT",
                       .help = "",
                       .choices = CHOICES(formats)},
    [OPTION_LABEL] = {.name = "label",
                      .argument = "NAME",
                      .help = "name a pair; give one for each, in order"},
    [OPTION_BY] = {.name = "by",
                   .argument = "KEYS",
                   .help = "of module,file,pass,entity (default pass)"},
    [OPTION_THRESHOLD] = {.name = "threshold",
                          .argument = "PCT",
                          .help = "report changes over PCT per cent (default 1)"},
    [OPTION_MIN_TIME] = {.name = "min-time",
                         .argument = "DURATION",
                         .help = "and, for a time, over DURATION (default 100ms)"},
    [OPTION_THRESHOLDS_ONLY] = {.name = "thresholds-only",
                                .help = "judge by those two alone (the only method yet)"},
    [OPTION_GATE] = {.name = "gate",
                     .argument = "RE",
                     .help = "let only matching rows decide the exit status"},
    [OPTION_FAIL_ON] = {.name = "fail-on",
                        .argument = "VERDICT",
                        .help = "exit with 1 from: ",
                        .choices = CHOICES(failure_levels)},
    [OPTION_DIVIDE_BY] = {.name = "divide-by",
                          .argument = "N",
                          .help = "N repetitions were written into each directory"},
};

static bool read_thresholds(const Given *own, Thresholds *thresholds, Error *error)
{
    const char *percent = option_text(&own[OPTION_THRESHOLD]);
    const char *min_time = option_text(&own[OPTION_MIN_TIME]);
    *thresholds = (Thresholds){.percent = AMOUNT_ONE, .min_time = AMOUNT_ONE / 10};
    const char *rest = percent ? amount_scan(percent, AMOUNT_DECIMALS, &thresholds->percent) : "";
    if (!rest || (*rest && !string_is(rest, "%")) || thresholds->percent < 0)
        return option_fail(&own[OPTION_THRESHOLD], "a percentage such as 1 or 0.5", error);
    return !min_time || unit_parse_duration(min_time, &thresholds->min_time) ||
           option_fail(&own[OPTION_MIN_TIME], "a time with its unit, such as 100ms or 1.5s", error);
}

static bool check_operands(Invocation *invocation)
{
    size_t count = invocation->operand_count;
    size_t labels = invocation->own[OPTION_LABEL].values.count;
    size_t piped = 0;
    for (size_t i = 0; i < count; i++)
        piped += string_is(invocation->operands[i], "-");
    if (!count || count % SIDE_COUNT)
        return FAIL(&invocation->error, "give inputs in pairs: OLD NEW [OLD NEW]...; see --help");
    if (labels && labels != count / SIDE_COUNT)
        return FAIL(&invocation->error, "give one --label for each pair: there are %zu, for %zu",
                    labels, count / SIDE_COUNT);
    return piped <= 1 || FAIL(&invocation->error, "only one input can be standard input");
}

static bool read_request(Invocation *invocation, CompareOptions *request)
{
    const Given *own = invocation->own;
    Error *error = &invocation->error;
    *request = (CompareOptions){.divide_by = 1};
    return check_operands(invocation) && read_thresholds(own, &request->thresholds, error) &&
           option_number(&own[OPTION_DIVIDE_BY], 1, MOST_RUNS, &request->divide_by, error) &&
           invocation_patterns(invocation, &own[OPTION_GATE], &invocation->policy.gates) &&
           invocation_keys(invocation, &own[OPTION_BY], &request->keys) &&
           (!keys_have(&request->keys, KEY_RUN) ||
            FAIL(error, "--by: repetitions are averaged, so they cannot be compared by run"));
}

static bool compare_pair(Invocation *invocation, const CompareOptions *request,
                         const char *const *paths, Comparison *comparison)
{
    Error *error = &invocation->error;
    Build builds[SIDE_COUNT];
    bool ok = true;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        build_init(&builds[side], invocation->registry);
        ok = ok && invocation_load(invocation, &builds[side], &paths[side], 1, false);
    }
    ok = ok && builds_check_selection(builds, SIDE_COUNT, error);
    if (ok && !compare_builds(builds, request, comparison, error)) {
        /* There will be no report to say why. */
        enum { MOST_SHOWN = 10 };
        for (size_t i = 0; i < comparison->exclusions.count && i < MOST_SHOWN; i++) {
            const Exclusion *exclusion = &comparison->exclusions.items[i];
            message_about_work(exclusion->module, exclusion->file, exclusion->reason,
                               exclusion->detail);
        }
        ok = FAIL(error, "%s and %s: %s", paths[OLD], paths[NEW], error->text);
    }
    build_release(&builds[OLD]);
    build_release(&builds[NEW]);
    return ok;
}

/* A gate that nothing reaches would let every regression through. */
static bool check_gate(Invocation *invocation, const Report *report)
{
    for (size_t i = 0; i < report->count; i++) {
        const Comparison *comparison = &report->comparisons[i];
        for (size_t row = 0; row < comparison->findings.count; row++)
            if (comparison->findings.items[row].measure->gates)
                return true;
        if (comparison->has_new_failure)
            return true;
    }
    return !invocation->policy.gates.count ||
           FAIL(&invocation->error,
                "--gate matches nothing; patterns are searched in PASS and in PASS.METRIC");
}

static int write_report(Invocation *invocation, const Report *report)
{
    const ReportFormat *format = option_choice(&invocation->own[OPTION_FORMAT]);
    const FailureLevel *level = option_choice(&invocation->own[OPTION_FAIL_ON]);
    Output output;
    if (!check_gate(invocation, report) ||
        !output_open(&output, option_text(&invocation->common[COMMON_OUTPUT]), &invocation->error))
        return STATUS_TROUBLE;
    format->write(output.stream, report);
    if (!output_commit(&output, &invocation->error))
        return STATUS_TROUBLE;
    return report_gated_verdict(report) >= level->mildest ? STATUS_REGRESSION : STATUS_OK;
}

static int run(Invocation *invocation)
{
    CompareOptions request;
    if (!read_request(invocation, &request))
        return STATUS_TROUBLE;
    invocation->load.wants_details = keys_have(&request.keys, KEY_ENTITY);
    invocation->load.refuses_run_directories = option_text(&invocation->own[OPTION_DIVIDE_BY]);

    const Given *labels = &invocation->own[OPTION_LABEL];
    size_t count = invocation->operand_count / SIDE_COUNT;
    Comparison *comparisons = memory_zeroed(count, sizeof *comparisons);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const char *const *paths = invocation->operands + i * SIDE_COUNT;
        comparisons[i].label = labels->values.count ? labels->values.items[i]
                               : count > 1          ? paths[NEW]
                                                    : NULL;
        ok = compare_pair(invocation, &request, paths, &comparisons[i]);
    }
    int status = ok ? write_report(invocation, &(Report){comparisons, count, request.thresholds})
                    : STATUS_TROUBLE;
    for (size_t i = 0; i < count; i++)
        comparison_release(&comparisons[i]);
    free(comparisons);
    return status;
}

int main(int argc, char **argv)
{
    static const Tool tool = {
        .name = "stats-compare",
        .synopsis = "Usage: stats-compare [OPTION]... OLD NEW [OLD NEW]...\n"
                    "Say whether NEW is slower or bigger than OLD, and where, as a pull-request\n"
                    "comment. Each is a directory, a stats file, records, a summary, or -.\n",
        .statuses = "Exit status: 0 no regression, 1 a regression, 2 trouble.\n",
        .options = options,
        .option_count = OPTION_COUNT,
        .run = run,
    };
    return tool_main(&tool, argc, argv);
}
