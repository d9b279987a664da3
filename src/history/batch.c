#include "history/batch.h"

#include <math.h>

#include "history/series.h"

static Command compare_command(const char *const sides[SIDE_COUNT], const Request *request,
                               const Bench *bench)
{
    Command command = {0};
    COMMAND_ADD(&command, bench->siblings.compare, sides[OLD], sides[NEW]);
    command_add_words(&command, &request->compare_options);
    COMMAND_ADD(&command, "--format=json");
    return command;
}

bool batch_check_options(const Request *request, const Bench *bench, Error *error)
{
    Command command = compare_command(side_names, request, bench);
    return sibling_check(&command, bench->runner, error);
}

static json_t *compare(const Measured *measured, const char *option, const Request *request,
                       const Bench *bench, Error *error)
{
    const char *path = arena_format(&bench->runner->arena, "%s/comparison.json", bench->data);
    Command command = compare_command(measured->sides, request, bench);
    COMMAND_ADD(&command, "-o", path, option);
    command_run(&command, bench->runner);
    if (command.status <= STATUS_REGRESSION)
        return json_read_file(path, error);
    error_format(error, "stats-compare could not compare the two builds");
    return NULL;
}

static const char *string_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double rise_of(const json_t *row)
{
    return json_number_value(json_object_get(row, "new")) -
           json_number_value(json_object_get(row, "old"));
}

static bool is_total(const json_t *row, Cost cost)
{
    return !string_at(row, "pass") && !string_order(string_at(row, "metric"), cost_name(cost));
}

/* "overall" has the work that only one side did, too. */
static const json_t *whole_row(const json_t *report, Cost cost)
{
    static const char *const lists[] = {"overall", "rows"};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        const json_t *rows = json_object_get(report, lists[list]);
        for (size_t i = 0; i < json_array_size(rows); i++) {
            const json_t *row = json_array_get(rows, i);
            if (is_total(row, cost) && !string_at(row, "module") && !string_at(row, "file"))
                return row;
        }
    }
    return NULL;
}

static void take_rounds(Batch *batch, const json_t *row, Cost cost)
{
    const json_t *olds = json_object_get(row, "old_samples");
    const json_t *news = json_object_get(row, "new_samples");
    batch->bases[cost] = json_number_value(json_object_get(row, "old"));
    batch->is_partial |= json_is_true(json_object_get(row, "partial"));
    for (size_t i = 0; i < json_array_size(olds); i++) {
        double old = json_number_value(json_array_get(olds, i));
        double new = json_number_value(json_array_get(news, i));
        /* To four decimals of a per cent. */
        if (old > 0 && new > 0)
            VECTOR_PUSH(batch->percents[cost],
                        fmax(-99.9999, round(1e6 * (new - old) / old) / 1e4));
    }
}

/* The cost that moved most, for the size that a step in it must have. */
static Cost leading_cost(const Batch *batch)
{
    Cost lead = COST_CPU;
    double largest = 0;
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        Moments percents = {0};
        for (size_t i = 0; i < batch->percents[cost].count; i++)
            moments_add(&percents, batch->percents[cost].items[i]);
        double size = fabs(percents.mean) / fmax(1, costs[cost].least_step);
        lead = size > largest ? cost : lead;
        largest = fmax(largest, size);
    }
    return lead;
}

/* stats-compare does not name a cause for every change. The file that has most of it, or for memory
 * the highest peak, is the next best thing. */
static const char *find_file(const json_t *by_file, Cost cost, Arena *arena)
{
    const json_t *rows = json_object_get(by_file, "rows");
    double whole = rise_of(whole_row(by_file, cost));
    const char *file = NULL;
    double largest = 0;
    size_t changed = 0;
    for (size_t i = 0; whole != 0 && i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (!is_total(row, cost) || !string_at(row, "file") || rise_of(row) == 0)
            continue;
        double share = cost == COST_MEMORY
                           ? json_number_value(json_object_get(row, whole > 0 ? "new" : "old"))
                           : rise_of(row) / whole;
        changed++;
        file = share > largest ? string_at(row, "file") : file;
        largest = fmax(largest, share);
    }
    if (!file)
        return "";
    if (cost == COST_MEMORY)
        return arena_format(arena, "the peak is in %s", file);
    return largest > 0.5 ? arena_format(arena, "%sin %s", changed > 1 ? "mostly " : "", file)
                         : arena_format(arena, "spread over %zu files, led by %s", changed, file);
}

static bool take_cause(Batch *batch, const char *cause, const Measured *measured,
                       const Request *request, const Bench *bench, Error *error)
{
    json_t *by_file = cause ? NULL : compare(measured, "--by=file", request, bench, error);
    if (!cause && !by_file)
        return false;
    Buffer text = {0};
    workspace_hide(bench->workspace,
                   cause ? cause : find_file(by_file, leading_cost(batch), &bench->runner->arena),
                   &text);
    batch->cause = text_for_publishing(buffer_string(&text), request, bench->runner);
    buffer_release(&text);
    json_decref(by_file);
    return true;
}

bool batch_read(Batch *batch, const Measured *measured, bool wants_cause, const Request *request,
                const Bench *bench, Error *error)
{
    *batch = (Batch){0};
    json_t *report = compare(measured, NULL, request, bench, error);
    if (!report)
        return false;
    const json_t *comparison = json_array_get(json_object_get(report, "comparisons"), 0);
    const char *compiler = string_at(comparison, "new_compiler");
    batch->compiler = compiler ? text_for_publishing(compiler, request, bench->runner) : NULL;
    batch->is_unpaired = !measured->is_replayed;
    batch->is_partial = (measured->is_replayed && measured->is_incomplete) ||
                        json_is_true(json_object_get(comparison, "measured_part_only"));
    size_t figures = 0;
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        take_rounds(batch, whole_row(report, cost), cost);
        figures += batch->percents[cost].count;
    }
    bool ok = (figures || FAIL(error, "the builds have no CPU time, peak memory or code size to "
                                      "compare; do they run a compiler?")) &&
              (!wants_cause ||
               take_cause(batch, string_at(comparison, "cause"), measured, request, bench, error));
    json_decref(report);
    return ok;
}
