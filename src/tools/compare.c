/* stats-compare: two builds in, a verdict and regression tables out. */
#include "judge/compare.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/output.h"
#include "cli/tool.h"
#include "explain/cause.h"
#include "judge/accept.h"
#include "model/stored.h"
#include "write/report.h"

typedef struct {
    const char *name;
    bool (*write)(FILE *out, const Report *report);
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
                                              {"inconclusive", VERDICT_INCONCLUSIVE},
                                              {"growth", VERDICT_GROWTH}};

enum {
    OPTION_FORMAT,
    OPTION_LABEL,
    OPTION_BASELINE,
    OPTION_BY,
    OPTION_THRESHOLD,
    OPTION_MIN_TIME,
    OPTION_THRESHOLDS_ONLY,
    OPTION_GROWTH,
    OPTION_GATE,
    OPTION_FAIL_ON,
    OPTION_ACCEPT_FROM,
    OPTION_DIVIDE_BY,
    OPTION_MAX_BYTES,
    OPTION_LINK,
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
    [OPTION_BASELINE] = {.name = "baseline",
                         .argument = "FILE",
                         .help = "compare NEW with this too; give one for each pair"},
    [OPTION_BY] = {.name = "by",
                   .argument = "KEYS",
                   .help = "of module,file,pass,entity (default pass)"},
    [OPTION_THRESHOLD] = {.name = "threshold",
                          .argument = "PCT",
                          .help = "report changes over PCT per cent (default 1)"},
    [OPTION_MIN_TIME] = {.name = "min-time",
                         .argument = "DURATION",
                         .help = "and, for a time, over DURATION"},
    [OPTION_THRESHOLDS_ONLY] = {.name = "thresholds-only",
                                .help = "judge by those two alone, whatever the noise"},
    [OPTION_GROWTH] = {.name = "growth",
                       .argument = "PCT|off",
                       .help = "how much more than its source a build may grow (default 5)"},
    [OPTION_GATE] = {.name = "gate",
                     .argument = "RE",
                     .help = "let only matching rows decide the exit status"},
    [OPTION_FAIL_ON] = {.name = "fail-on",
                        .argument = "VERDICT",
                        .help = "exit with 1 from: ",
                        .choices = CHOICES(failure_levels)},
    [OPTION_ACCEPT_FROM] = {.name = "accept-from",
                            .argument = "FILE",
                            .help = "pass the costs that this git log accepts with " TRAILER_KEY},
    [OPTION_DIVIDE_BY] = {.name = "divide-by",
                          .argument = "N",
                          .help = "N repetitions were written into each directory"},
    [OPTION_MAX_BYTES] = {.name = "max-bytes",
                          .argument = "N",
                          .help = "keep the comment within N bytes (default 65536)"},
    [OPTION_LINK] = {.name = "link",
                     .argument = "TEXT=URL",
                     .help = "put a link under the verdict"},
};

static bool read_thresholds(const Given *own, Thresholds *thresholds, Error *error)
{
    bool allows_growth = string_order(option_text(&own[OPTION_GROWTH]), "off") != 0;
    *thresholds =
        (Thresholds){AMOUNT_ONE, AMOUNT_ABSENT, allows_growth ? 5 * AMOUNT_ONE : AMOUNT_ABSENT};
    return option_percent(&own[OPTION_THRESHOLD], "a percentage such as 1 or 0.5",
                          &thresholds->percent, error) &&
           (!allows_growth || option_percent(&own[OPTION_GROWTH], "a percentage such as 5, or off",
                                             &thresholds->growth, error)) &&
           option_duration(&own[OPTION_MIN_TIME], &thresholds->min_time, error);
}

static bool check_one_each(const Given *given, size_t pairs, Error *error)
{
    return !given->values.count || given->values.count == pairs ||
           FAIL(error, "give one --%s for each pair: there are %zu, for %zu", given->option->name,
                given->values.count, pairs);
}

static bool check_operands(Invocation *invocation)
{
    size_t count = invocation->operand_count;
    const Given *baselines = &invocation->own[OPTION_BASELINE];
    Error *error = &invocation->error;
    size_t piped = string_order(option_text(&invocation->own[OPTION_ACCEPT_FROM]), "-") == 0;
    for (size_t i = 0; i < count; i++)
        piped += string_is(invocation->operands[i], "-");
    for (size_t i = 0; i < baselines->values.count; i++)
        piped += string_is(baselines->values.items[i], "-");
    if (!count || count % SIDE_COUNT)
        return FAIL(error, "give inputs in pairs: OLD NEW [OLD NEW]...; see --help");
    return check_one_each(&invocation->own[OPTION_LABEL], count / SIDE_COUNT, error) &&
           check_one_each(baselines, count / SIDE_COUNT, error) &&
           (piped <= 1 || FAIL(error, "only one input can be standard input"));
}

/* All that one run works with. */
typedef struct {
    Invocation *invocation;
    CompareOptions options;
    unsigned max_bytes;
    VECTOR(Link) links;
    VECTOR(Comparison) comparisons;
    Trailers trailers;
    Acceptance acceptance;
    Arena arena;
} Request;

static bool read_links(Request *request)
{
    const Given *given = &request->invocation->own[OPTION_LINK];
    for (size_t i = 0; i < given->values.count; i++) {
        const char *value = given->values.items[i];
        const char *equals = strchr(value, '=');
        while (equals && !string_starts_with(equals, "=https://") &&
               !string_starts_with(equals, "=http://"))
            equals = strchr(equals + 1, '=');
        if (!equals || equals == value)
            return FAIL(&request->invocation->error,
                        "--link takes TEXT=URL, with an http or https URL, not '%s'", value);
        VECTOR_PUSH(
            request->links,
            (Link){arena_copy(&request->arena, value, (size_t)(equals - value)), equals + 1});
    }
    return true;
}

static bool read_trailers(Request *request)
{
    Invocation *invocation = request->invocation;
    const char *path = option_text(&invocation->own[OPTION_ACCEPT_FROM]);
    const FailureLevel *level = option_choice(&invocation->own[OPTION_FAIL_ON]);
    request->acceptance = (Acceptance){.ceilings = path ? request->trailers.ceilings : NULL,
                                       .failing = level->mildest};
    return !path || trailers_read(&request->trailers, path, &invocation->error);
}

static bool read_request(Request *request)
{
    Invocation *invocation = request->invocation;
    CompareOptions *asked = &request->options;
    const Given *own = invocation->own;
    Error *error = &invocation->error;
    asked->thresholds_only = option_text(&own[OPTION_THRESHOLDS_ONLY]);
    asked->comparison_count = invocation->operand_count / SIDE_COUNT;
    return check_operands(invocation) && read_thresholds(own, &asked->thresholds, error) &&
           option_number(&own[OPTION_DIVIDE_BY], 1, MOST_RUNS, &asked->divide_by, error) &&
           option_number(&own[OPTION_MAX_BYTES], 1, INT_MAX, &request->max_bytes, error) &&
           read_links(request) && read_trailers(request) &&
           invocation_patterns(invocation, &own[OPTION_GATE], &invocation->policy.gates) &&
           invocation_keys(invocation, &own[OPTION_BY], &asked->keys) &&
           (!keys_have(&asked->keys, KEY_RUN) ||
            FAIL(error, "--by: repetitions are averaged, so they cannot be compared by run"));
}

/* Stacks and entities are slow to read, and wanted only to explain a change. So an input is read
 * without them first, if it can be read again. */
typedef struct {
    const char *path;
    Build build;
    bool is_loaded, has_details;
} Input;

static bool can_be_read_again(const Invocation *invocation, const char *path)
{
    struct stat status;
    /* Skipped files would be named twice. */
    return !invocation->load.keeps_going && !string_is(path, "-") && stat(path, &status) == 0 &&
           (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode));
}

static bool load_input(Invocation *invocation, Input *input, bool wants_details)
{
    if (input->is_loaded && (input->has_details || !wants_details))
        return true;
    if (input->is_loaded)
        build_release(&input->build);
    invocation->load.has_warned = input->is_loaded;
    input->is_loaded = true;
    input->has_details = wants_details || !can_be_read_again(invocation, input->path);
    invocation->load.wants_details = input->has_details;
    build_init(&input->build, invocation->registry);
    message_mute_warnings(invocation->load.has_warned);
    bool ok = invocation_load(invocation, &input->build, &input->path, 1, false);
    message_mute_warnings(false);
    return ok;
}

static void release_input(Input *input)
{
    if (input->is_loaded)
        build_release(&input->build);
    input->is_loaded = false;
}

static bool explain_failure(const Comparison *comparison, const Input *old, const Input *new,
                            Error *error)
{
    /* There will be no report to say why. */
    enum { MOST_SHOWN = 10 };
    for (size_t i = 0; i < comparison->exclusions.count && i < MOST_SHOWN; i++) {
        const Exclusion *exclusion = &comparison->exclusions.items[i];
        message_about_work(exclusion->module, exclusion->file, exclusion->reason,
                           exclusion->detail);
    }
    return FAIL(error, "%s and %s: %s", old->path, new->path, error->text);
}

static bool compare_once(Request *request, Input *old, Input *new, bool wants_details,
                         Comparison *comparison)
{
    Invocation *invocation = request->invocation;
    Error *error = &invocation->error;
    bool is_second = old->is_loaded;
    request->options.has_warned[OLD] = is_second;
    request->options.has_warned[NEW] = new->is_loaded;
    if (!load_input(invocation, old, wants_details) || !load_input(invocation, new, wants_details))
        return false;
    Build builds[SIDE_COUNT] = {old->build, new->build};
    request->options.has_details = old->has_details && new->has_details;
    comparison_release(comparison);
    return (is_second || builds_check_selection(builds, SIDE_COUNT, error)) &&
           (compare_builds(builds, &request->options, comparison, error) ||
            explain_failure(comparison, old, new, error));
}

static bool add_comparison(Request *request, const char *old_path, Input *new, const char *label)
{
    Input old = {.path = old_path};
    Comparison comparison = {0};
    bool ok = compare_once(request, &old, new, keys_have(&request->options.keys, KEY_ENTITY),
                           &comparison);
    if (ok && comparison.wants_details && !request->options.has_details)
        ok = compare_once(request, &old, new, true, &comparison);
    if (ok && request->acceptance.ceilings)
        accept_costs(&request->acceptance, &comparison);
    comparison.label = label;
    VECTOR_PUSH(request->comparisons, comparison);
    release_input(&old);
    return ok;
}

static bool compare_pair(Request *request, size_t pair)
{
    const Invocation *invocation = request->invocation;
    const Given *labels = &invocation->own[OPTION_LABEL];
    const Given *baselines = &invocation->own[OPTION_BASELINE];
    const char *const *paths = invocation->operands + pair * SIDE_COUNT;
    const char *baseline = baselines->values.count ? baselines->values.items[pair] : "";
    const char *label = labels->values.count ? labels->values.items[pair]
                        : *baseline || invocation->operand_count > SIDE_COUNT ? paths[NEW]
                                                                              : NULL;
    Input new = {.path = paths[NEW]};
    bool ok = add_comparison(request, paths[OLD], &new, label) &&
              (!*baseline || add_comparison(request, baseline, &new,
                                            arena_format(&request->arena, "%s, baseline", label)));
    release_input(&new);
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
        if (comparison->has_new_failure || comparison_lacks_passes(comparison))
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
    if (!format->write(output.stream, report)) {
        output_discard(&output);
        error_format(&invocation->error, "--max-bytes %zu cannot hold the verdict",
                     report->max_bytes);
        return STATUS_TROUBLE;
    }
    if (!output_commit(&output, &invocation->error))
        return STATUS_TROUBLE;
    return report_gated_verdict(report) >= level->mildest ? STATUS_REGRESSION : STATUS_OK;
}

static int run(Invocation *invocation)
{
    Request request = {.invocation = invocation,
                       .options = {.divide_by = 1, .explain = explain_changes},
                       .max_bytes = COMMENT_BYTES};
    invocation->policy.defers_selection = true;
    bool ok = read_request(&request);
    invocation->load.refuses_run_directories = option_text(&invocation->own[OPTION_DIVIDE_BY]);
    const Given *baselines = &invocation->own[OPTION_BASELINE];
    for (size_t i = 0; i < baselines->values.count; i++)
        request.options.comparison_count += *baselines->values.items[i] != '\0';
    for (size_t pair = 0;
         ok && !invocation->only_checks && pair < invocation->operand_count / SIDE_COUNT; pair++)
        ok = compare_pair(&request, pair);

    Report report = {request.comparisons.items,
                     request.comparisons.count,
                     request.options.thresholds,
                     request.links.items,
                     request.links.count,
                     request.max_bytes,
                     request.acceptance.ceilings ? &request.acceptance : NULL};
    int status = !ok                       ? STATUS_TROUBLE
                 : invocation->only_checks ? STATUS_OK
                                           : write_report(invocation, &report);
    for (size_t i = 0; i < request.comparisons.count; i++)
        comparison_release(&request.comparisons.items[i]);
    free(request.comparisons.items);
    free(request.links.items);
    trailers_release(&request.trailers);
    arena_release(&request.arena);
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
        .can_only_check = true,
        .run = run,
    };
    return tool_main(&tool, argc, argv);
}
