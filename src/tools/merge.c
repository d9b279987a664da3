/* stats-merge: stats or records in, a summary out. */
#include <limits.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/output.h"
#include "cli/tool.h"
#include "merge/baseline.h"
#include "merge/group.h"
#include "store/baseline_read.h"
#include "store/baseline_write.h"
#include "write/summary.h"

typedef struct {
    const char *name;
    void (*write)(FILE *out, const Summary *summary);
    /* For a layout that is fixed: its keys, and how it cuts the summary down. */
    const Keys *keys;
    bool (*reduce)(Summary *summary, Error *error);
    /* Marks, by id, the series that can matter to it. Free the result. */
    bool *(*mark_series)(const Registry *registry);
} SummaryFormat;

static const SummaryFormat formats[] = {
    {.name = "csv", .write = summary_write_csv},
    {.name = "long", .write = summary_write_long},
    {.name = "json", .write = summary_write_json},
    {.name = "markdown", .write = summary_write_markdown},
    {.name = "text", .write = summary_write_text},
    {"oxcaml", summary_write_oxcaml, &oxcaml_summary_keys, summary_reduce_for_oxcaml,
     summary_mark_series_for_oxcaml},
};

enum {
    OPTION_BY,
    OPTION_FORMAT,
    OPTION_SPREAD,
    OPTION_SORT,
    OPTION_TOP,
    OPTION_RUNS,
    OPTION_DIVIDE_BY,
    OPTION_UPDATE_BASELINE,
    OPTION_COUNT
};

static const Option options[OPTION_COUNT] = {
    [OPTION_BY] = {.name = "by",
                   .argument = "KEYS",
                   .help = "of run,module,file,pass,entity (default module,pass)"},
    [OPTION_FORMAT] = {.name = "format",
                       .argument = "FORMAT",
                       .help = "",
                       .choices = CHOICES(formats)},
    [OPTION_SPREAD] = {.name = "spread", .help = "add n, min, max and sd over the repetitions"},
    [OPTION_SORT] = {.name = "sort", .argument = "METRIC", .help = "put the largest values first"},
    [OPTION_TOP] = {.name = "top", .argument = "N", .help = "keep the N largest rows"},
    [OPTION_RUNS] = {.name = "runs", .help = "each INPUT is one repetition"},
    [OPTION_DIVIDE_BY] = {.name = "divide-by",
                          .argument = "N",
                          .help = "N repetitions were written into one directory"},
    [OPTION_UPDATE_BASELINE] = {.name = "update-baseline",
                                .argument = "FILE",
                                .help = "make or update a baseline, and write no summary"},
};

typedef struct {
    const SummaryFormat *format;
    Keys keys; /* none unless they were asked for */
    unsigned top, divide_by;
    const char *sort;          /* NULL for the first metric of each row */
    const char *baseline_path; /* NULL for a summary */
    Baseline baseline;
} Request;

/* A baseline that has rows decides the keys. */
static bool read_baseline_request(Invocation *invocation, Request *request)
{
    Error *error = &invocation->error;
    const Given *unused[] = {&invocation->common[COMMON_OUTPUT], &invocation->own[OPTION_FORMAT],
                             &invocation->own[OPTION_SPREAD], &invocation->own[OPTION_SORT],
                             &invocation->own[OPTION_TOP]};
    for (size_t i = 0; i < COUNT_OF(unused); i++)
        if (option_text(unused[i]))
            return FAIL(error, "--update-baseline writes no summary; leave out --%s",
                        unused[i]->option->name);
    Keys *keys = &request->keys;
    bool by_module = keys_have(keys, KEY_MODULE);
    if (keys->count && (!keys_have(keys, KEY_PASS) || keys->count != 1U + by_module))
        return FAIL(error, "a baseline is --by module,pass or --by pass");
    if (!baseline_read_existing(request->baseline_path, &request->baseline, error))
        return false;
    bool has_rows = request->baseline.rows.count;
    bool is_grouped =
        has_rows ? baseline_is_grouped(&request->baseline) : by_module || !keys->count;
    if (keys->count && by_module != is_grouped)
        return FAIL(error, "%s: its rows are by %s; leave out --by", request->baseline_path,
                    is_grouped ? "module and pass" : "pass");
    *keys = is_grouped ? (Keys){{KEY_MODULE, KEY_PASS}, 2} : (Keys){{KEY_PASS}, 1};
    return true;
}

static bool read_request(Invocation *invocation, Request *request)
{
    const Given *own = invocation->own;
    Error *error = &invocation->error;
    *request = (Request){.format = option_choice(&own[OPTION_FORMAT]),
                         .divide_by = 1,
                         .sort = option_text(&own[OPTION_SORT]),
                         .baseline_path = option_text(&own[OPTION_UPDATE_BASELINE])};
    if (request->format->keys) {
        if (option_text(&own[OPTION_BY]) || option_text(&own[OPTION_SPREAD]))
            return FAIL(error, "--format %s has fixed columns; leave out --by and --spread",
                        request->format->name);
        request->keys = *request->format->keys;
    }
    if (option_text(&own[OPTION_RUNS]) && option_text(&own[OPTION_DIVIDE_BY]))
        return FAIL(error, "give --runs or --divide-by, not both");
    if (!invocation->operand_count && isatty(STDIN_FILENO))
        return FAIL(error, "give an INPUT, or pipe records in; see --help");
    return invocation_keys(invocation, &own[OPTION_BY], &request->keys) &&
           option_number(&own[OPTION_TOP], 1, UINT_MAX, &request->top, error) &&
           option_number(&own[OPTION_DIVIDE_BY], 1, MOST_RUNS, &request->divide_by, error) &&
           (!request->baseline_path || read_baseline_request(invocation, request));
}

static bool choose_keys(Request *request, const Build *build, Error *error)
{
    const Keys *stored = &build->summary_keys;
    if (!request->keys.count)
        request->keys = build->is_summary ? *stored : (Keys){{KEY_MODULE, KEY_PASS}, 2};
    if (!build->is_summary)
        return true;
    for (Key key = 0; key < KEY_COUNT; key++) {
        bool is_wanted = keys_have(&request->keys, key);
        if (is_wanted && !keys_have(stored, key))
            return FAIL(error,
                        "the summary has no %s column; merge the records or directories instead",
                        key_names[key]);
        if (!is_wanted && keys_have(stored, key) && key >= KEY_PASS)
            return FAIL(error,
                        "a summary cannot be merged over its %s column; merge the records or "
                        "directories instead",
                        key_names[key]);
    }
    return true;
}

static bool explain_no_rows(const Keys *keys, Error *error)
{
    if (!keys_have(keys, KEY_PASS))
        return FAIL(error, "no data: passes overlap, so merging over them needs a row for each "
                           "whole job, and there is none; add pass to --by");
    return FAIL(error, keys_have(keys, KEY_ENTITY)
                           ? "no data: the input names no headers, templates or functions"
                           : "no data: nothing in the input can be merged");
}

/* A baseline cannot say that work was missing, so every later build would be a regression. */
static bool check_complete(const Repetitions *repetitions, const Keys *keys, Error *error)
{
    /* In rows that are merged over modules, a selection would pass a part off as the whole. */
    const char *advice =
        keys_have(keys, KEY_MODULE) ? "; --select-module can name the modules that are whole" : "";
    for (size_t i = 0; i < repetitions->gaps.count; i++) {
        GapKind kind = repetitions->gaps.items[i].kind;
        if (kind != GAP_RUN_FAILED && kind != GAP_RUN_DROPPED && kind != GAP_UNEVEN)
            return FAIL(error, "the build is incomplete, so the baseline is left as it was%s",
                        advice);
    }
    return true;
}

static bool update_baseline(Request *request, const Table *table, Error *error)
{
    const char *path = request->baseline_path;
    size_t rows = request->baseline.rows.count;
    BaselineChanges changes;
    if (!baseline_take_table(&request->baseline, table, time(NULL), &changes, error))
        return FAIL(error, "%s: %s", path, error->text);
    if (!baseline_write_file(path, &request->baseline, error))
        return false;
    if (changes.added)
        message_print("%s: wrote %zu row%s", path, changes.added, text_plural(changes.added));
    else
        message_print("%s: changed %zu of %zu row%s", path, changes.changed, rows,
                      text_plural(rows));
    if (changes.unmeasured)
        message_print("warning: %s: kept %zu row%s that the input has no value for", path,
                      changes.unmeasured, text_plural(changes.unmeasured));
    if (changes.newer)
        message_print("warning: %s: kept %zu row%s with an epoch in the future", path,
                      changes.newer, text_plural(changes.newer));
    return true;
}

static bool write_summary(Invocation *invocation, const Request *request,
                          const Repetitions *repetitions, const Table *table)
{
    Error *error = &invocation->error;
    const char *sort = request->sort;
    Summary summary;
    Output output;
    summary_init(&summary, table);
    summary.shows_spread = option_text(&invocation->own[OPTION_SPREAD]);
    summary.lacks_samples = repetitions->divisor > 1 || repetitions->build->is_summary;
    bool ok = (!request->format->reduce || request->format->reduce(&summary, error)) &&
              ((!sort && !request->top) || summary_sort(&summary, sort, request->top, error)) &&
              output_open(&output, option_text(&invocation->common[COMMON_OUTPUT]), error);
    if (ok)
        request->format->write(output.stream, &summary);
    summary_release(&summary);
    return ok && output_commit(&output, error);
}

static bool is_marked(const Series *series, const void *marks)
{
    return ((const bool *)marks)[series->id];
}

/* Marks all but the counters that would swamp the summary. NULL where metrics have been selected,
 * or there is nothing else. */
static bool *mark_usual_series(const Build *build)
{
    const Registry *registry = build->registry;
    if (build->is_summary || (build->selection && strstr(build->selection, "select ")) ||
        registry_policy(registry)->selected.count)
        return NULL;
    bool *marks = memory_zeroed(registry_series_count(registry), sizeof *marks);
    bool has_any = false;
    for (size_t id = 0; id < registry_series_count(registry); id++) {
        const Series *series = registry_all_series(registry)[id];
        marks[id] = !(series->measure->traits.flags & TRAIT_ON_REQUEST);
        has_any |= marks[id] && series->is_selected;
    }
    if (has_any)
        return marks;
    free(marks);
    return NULL;
}

static bool group(const Request *request, const Repetitions *repetitions, Table *table,
                  Error *error)
{
    const SummaryFormat *format = request->format;
    bool is_by_entity = keys_have(&request->keys, KEY_ENTITY);
    bool *marks = format->mark_series ? format->mark_series(repetitions->build->registry)
                  : request->baseline_path || is_by_entity ? NULL
                                                           : mark_usual_series(repetitions->build);
    /* A shortlist is of each metric, and only entities all have the same one first. */
    bool has_shortlist = !format->reduce && (request->sort || is_by_entity);
    Query query = {.keys = request->keys,
                   .counts_gaps = !request->baseline_path,
                   .top = has_shortlist ? request->top : 0,
                   .accepts = marks ? is_marked : NULL,
                   .context = marks};
    bool ok = group_jobs(repetitions, &query, table, error);
    free(marks);
    return ok;
}

static bool merge(Invocation *invocation, Request *request, Build *build)
{
    Error *error = &invocation->error;
    Repetitions repetitions;
    Table table = {0};
    bool ok = invocation_settle(invocation, &repetitions, build, request->divide_by) &&
              group(request, &repetitions, &table, error) &&
              (table.cells.count || explain_no_rows(&request->keys, error)) &&
              (request->baseline_path ? check_complete(&repetitions, &request->keys, error) &&
                                            update_baseline(request, &table, error)
                                      : write_summary(invocation, request, &repetitions, &table));
    table_release(&table);
    repetitions_release(&repetitions);
    return ok;
}

static bool load_and_merge(Invocation *invocation, Request *request)
{
    static const char *const standard_input[] = {"-"};
    invocation->load.wants_details = keys_have(&request->keys, KEY_ENTITY);
    invocation->load.skips_stacks = !keys_have(&request->keys, KEY_STACK);
    invocation->load.refuses_run_directories = option_text(&invocation->own[OPTION_DIVIDE_BY]);
    size_t count = invocation->operand_count;
    Build build;
    build_init(&build, invocation->registry);
    bool ok = invocation_load(invocation, &build, count ? invocation->operands : standard_input,
                              count ? count : 1, option_text(&invocation->own[OPTION_RUNS])) &&
              builds_check_selection(&build, 1, &invocation->error) &&
              choose_keys(request, &build, &invocation->error) &&
              merge(invocation, request, &build);
    build_release(&build);
    return ok;
}

static int run(Invocation *invocation)
{
    Request request;
    bool ok = read_request(invocation, &request) && load_and_merge(invocation, &request);
    baseline_release(&request.baseline);
    return ok ? STATUS_OK : STATUS_TROUBLE;
}

int main(int argc, char **argv)
{
    static const Tool tool = {
        .name = "stats-merge",
        .synopsis =
            "Usage: stats-merge [OPTION]... [INPUT]...\n"
            "Merge stats per module and pass, average them over the repetitions, and write a\n"
            "summary. An INPUT is a directory, a stats file, records, or - (the default).\n",
        .statuses = "Exit status: 0 done, 2 trouble.\n",
        .options = options,
        .option_count = OPTION_COUNT,
        .run = run,
    };
    return tool_main(&tool, argc, argv);
}
