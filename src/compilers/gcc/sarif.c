/* gcc's -ftime-report in SARIF, from gcc 14 on. */
#include "base/json.h"
#include "base/path.h"
#include "compilers/gcc/gcc.h"
#include "read/name_budget.h"
#include "read/pattern_cache.h"
#include "read/reader.h"

#define OPENING                                                                              \
    "(?s)^\\s*\\{\\s*\"\\$schema\":\\s*\"[^\"]*sarif[^\"]*\".{0,200}?\"driver\":\\s*\\{\\s*" \
    "\"name\":\\s*\"GNU "
#define SUFFIX ".sarif"
/* No real figure comes near, and below it a double prints in a short space. */
#define LARGEST_FIGURE 1e18

static const struct {
    const char *key, *metric;
    Unit unit;
} figures[] = {
    {"user", "user", UNIT_SECONDS},
    {"sys", "sys", UNIT_SECONDS},
    {"wall", "wall", UNIT_SECONDS},
    {"ggc_mem", "ggc", UNIT_BYTES},
};

static bool identify(Reader *reader)
{
    return cached_match(reader->state, OPENING, source_window(&reader->source));
}

static bool add_figures(Reader *reader, const char *pass, const json_t *elapsed)
{
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        const json_t *figure = json_object_get(elapsed, figures[i].key);
        if (!figure)
            continue;
        double number = json_number_value(figure);
        if (!json_is_number(figure) || number < -LARGEST_FIGURE || number > LARGEST_FIGURE)
            return FAIL(&reader->error, "%s: \"%s\" of the time variable '%s' is not a measurement",
                        reader->source.name, figures[i].key, pass);
        AmountText digits;
        Amount value;
        snprintf(digits.text, sizeof digits.text, "%.*f", AMOUNT_DECIMALS, number);
        amount_parse(digits.text, &value);
        /* A double has lost digits from 2^53 on. */
        if (json_is_integer(figure))
            value = json_integer_value(figure) * AMOUNT_ONE;
        SeriesName name = {.producer = PRODUCER_GCC,
                           .pass = pass,
                           .metric = figures[i].metric,
                           .unit = figures[i].unit};
        reader_add(reader, reader_series(reader, &name), value);
    }
    return true;
}

typedef struct {
    Reader *reader;
    bool has_total;
    NameBudget names;
} TimeReport;

static bool add_variables(TimeReport *report, const json_t *variables, const char *parent)
{
    Reader *reader = report->reader;
    Buffer pass = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(variables); i++) {
        const json_t *variable = json_array_get(variables, i);
        const char *name = json_string_value(json_object_get(variable, "name"));
        const json_t *elapsed = json_object_get(variable, "elapsed");
        if (!name || !json_object_get(elapsed, "wall")) {
            ok = FAIL(&reader->error, "%s: time variable %zu lacks its name or its wall time",
                      reader->source.name, i + 1);
            break;
        }
        gcc_pass_name(&pass, parent, text_of(name));
        report->has_total |= string_is(buffer_string(&pass), GCC_ROOT_PASS);
        ok = (name_budget_spend(&report->names, pass.length, COUNT_OF(figures)) ||
              FAIL(&reader->error, "%s: time variable %zu: " NAME_BUDGET_PROBLEM,
                   reader->source.name, i + 1)) &&
             add_figures(reader, buffer_string(&pass), elapsed) &&
             add_variables(report, json_object_get(variable, "children"), name);
    }
    buffer_release(&pass);
    return ok;
}

/* gcc 14 calls a compile successful unless it crashed. */
static bool has_failed(const json_t *run, const json_t *invocation)
{
    const json_t *results = json_object_get(run, "results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const char *level = json_string_value(json_object_get(json_array_get(results, i), "level"));
        if (level && string_is(level, "error"))
            return true;
    }
    return json_is_false(json_object_get(invocation, "executionSuccessful"));
}

static Job *begin_job(Reader *reader)
{
    const char *path = reader->file->relative;
    Text file = {path, strlen(path) - (string_ends_with(path, SUFFIX) ? strlen(SUFFIX) : 0)};
    return reader_begin_job(reader, PRODUCER_GCC, path_directory(path), file);
}

/* gcc writes one run, with one invocation. */
static ReadResult read_run(Reader *reader, const json_t *run)
{
    const json_t *invocation = json_array_get(json_object_get(run, "invocations"), 0);
    const json_t *report =
        json_object_get(json_object_get(invocation, "properties"), "gcc/timeReport");
    if (!report)
        return READ_NOT_STATS;
    Job *job = begin_job(reader);
    TimeReport read = {.reader = reader};
    if (!add_variables(&read, json_object_get(report, "timevars"), NULL))
        return READ_DAMAGED;
    if (!read.has_total) {
        error_format(&reader->error, "%s: the time report has no " GCC_ROOT_PASS,
                     reader->source.name);
        return READ_DAMAGED;
    }
    if (!reader->is_reading_part && has_failed(run, invocation))
        job->status = JOB_FAILED;
    reader_store(reader, job);
    return READ_DONE;
}

static ReadResult read_file(Reader *reader)
{
    json_t *document = json_read_source(&reader->source, &reader->error);
    if (!document) {
        begin_job(reader);
        return READ_DAMAGED;
    }
    ReadResult result = read_run(reader, json_array_get(json_object_get(document, "runs"), 0));
    json_decref(document);
    return result;
}

const Format gcc_sarif_format = {
    .description = "gcc's SARIF with -ftime-report",
    .state_size = sizeof(PatternCache),
    .identify = identify,
    .read = read_file,
    .release = pattern_cache_release,
};
