/* A comparison for programs, as JSON or TSV. */
#include <math.h>

#include "base/csv_writer.h"
#include "base/json.h"
#include "judge/method.h"
#include "write/headline.h"
#include "write/path_change.h"
#include "write/report.h"

static Amount percent_of(const Finding *finding)
{
    long double percent;
    if (!finding_percent(finding, &percent) || fabsl(percent) >= amount_to_real(AMOUNT_LIMIT))
        return AMOUNT_ABSENT;
    return (Amount)roundl(percent * (long double)AMOUNT_ONE);
}

/* To a thousandth, as more would be noise and might differ between maths libraries. */
static Amount amount_of(double value, bool is_known)
{
    if (!is_known || !(fabs(value) < 1e15))
        return AMOUNT_ABSENT;
    return (Amount)round(value * 1000) * (AMOUNT_ONE / 1000);
}

static void put_json_interval(FILE *out, const char *key, const Interval *interval)
{
    const Amount ends[] = {amount_of(interval->low, interval->is_known),
                           amount_of(interval->high, interval->is_known)};
    fprintf(out, ", \"%s\": ", key);
    if (ends[0] == AMOUNT_ABSENT || ends[1] == AMOUNT_ABSENT)
        fputs("null", out);
    else
        json_put_amounts(out, ends, COUNT_OF(ends));
}

static void put_json_estimate(FILE *out, const char *key, const char *interval_key,
                              const Interval *interval)
{
    json_put_amount_member(out, ", ", key, amount_of(interval->percent, interval->is_known));
    put_json_interval(out, interval_key, interval);
}

static void put_json_flag(FILE *out, const char *key, bool is_set)
{
    fprintf(out, ", \"%s\": %s", key, is_set ? "true" : "false");
}

static void put_json_blame(FILE *out, const Blame *blame)
{
    static const char *const keys[BLAME_COUNT] = {
        [BLAME_MODULES] = "modules", [BLAME_FILES] = "files", [BLAME_ENTITIES] = "entities"};
    for (BlameKind kind = 0; blame && kind < BLAME_COUNT; kind++) {
        const Shares *shares = &blame->by[kind];
        fprintf(out, ", \"%s\": [", keys[kind]);
        for (size_t i = 0; i < shares->count; i++) {
            json_put_string_member(out, i ? ", {" : "{", "name", shares->items[i].name);
            json_put_amount_member(out, ", ", "share_pct",
                                   amount_of(shares->items[i].percent, true));
            fputc('}', out);
        }
        fputc(']', out);
    }
    if (blame)
        json_put_string_member(out, ", ", "through", blame->through);
}

static const char *full_reason(const Exclusion *exclusion, Buffer *text)
{
    buffer_truncate(text, 0);
    buffer_add_string(text, exclusion->reason);
    if (exclusion->detail)
        buffer_format(text, ": %s", exclusion->detail);
    return text->bytes;
}

/* Leaves the object open. */
static void put_json_row(FILE *out, const Comparison *comparison, const Finding *finding)
{
    json_put_string_member(out, "{", "label", comparison->label);
    for (Key key = KEY_MODULE; key <= KEY_ENTITY; key++)
        json_put_string_member(out, ", ", key_names[key], finding->names[key]);
    json_put_string_member(out, ", ", "metric", finding->measure->metric);
    json_put_string_member(out, ", ", "unit", unit_name(finding->measure->unit));
    for (Side side = OLD; side < SIDE_COUNT; side++)
        json_put_amount_member(out, ", ", side_names[side], finding->values[side]);
    json_put_amount_member(out, ", ", "delta_pct", percent_of(finding));
    put_json_interval(out, "ci_pct", &finding->evidence.change);
    json_put_string_member(out, ", ", "verdict", row_verdict_names[finding->verdict]);
    put_json_flag(out, "gates", finding->measure->gates);
    put_json_flag(out, "partial", finding->omits_doubtful);
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        fprintf(out, ", \"%s_samples\": ", side_names[side]);
        if (finding->samples[side] && !comparison->is_summary[side])
            json_put_amounts(out, finding->samples[side], comparison->sample_counts[side]);
        else
            fputs("null", out);
    }
    json_put_string_member(out, ", ", "basis", basis_names[finding->evidence.basis]);
    put_json_estimate(out, "relative_pct", "relative_ci_pct", &finding->evidence.relative);
    put_json_flag(out, "echo", finding->is_echo || finding->scope == SCOPE_REPEAT);
    json_put_string_member(out, ", ", "why", reason_names[finding->reason]);
    put_json_blame(out, finding->blame);
}

/* One array of the document, which has elements from every comparison. */
typedef struct {
    FILE *out;
    size_t count;
} List;

static FILE *next_element(List *list)
{
    fputs(list->count++ ? ",\n  " : "\n  ", list->out);
    return list->out;
}

static void put_findings(List *list, const Comparison *comparison, const Findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        put_json_row(next_element(list), comparison, &findings->items[i]);
        fputc('}', list->out);
    }
}

static void put_rows(List *list, const Comparison *comparison)
{
    put_findings(list, comparison, &comparison->findings);
}

static void put_overall(List *list, const Comparison *comparison)
{
    put_findings(list, comparison, &comparison->overall);
}

static void put_unedited(List *list, const Comparison *comparison)
{
    if (!comparison->unedited.measure)
        return;
    put_json_row(next_element(list), comparison, &comparison->unedited);
    fputc('}', list->out);
}

static void put_causes(List *list, const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->causes.count; i++) {
        const Cause *cause = &comparison->causes.items[i];
        put_json_row(next_element(list), comparison, &cause->row);
        json_put_amount_member(list->out, ", ", "share_pct", amount_of(cause->percent, true));
        fputc('}', list->out);
    }
}

static void put_source_cause(FILE *out, const char *label, const SourceCause *cause)
{
    static const char *const kinds[CAUSE_KIND_COUNT] = {
        [CAUSE_INCLUDE] = "include",       [CAUSE_HEADER] = "header",
        [CAUSE_TYPE_CHECK] = "type-check", [CAUSE_COPIES] = "copies",
        [CAUSE_TEMPLATE] = "template",     [CAUSE_FUNCTION] = "function",
        [CAUSE_SYMBOL] = "symbol",         [CAUSE_SCOPE] = "scope",
        [CAUSE_SECTION] = "section"};
    bool has_counts =
        cause->kind == CAUSE_HEADER || cause->kind == CAUSE_COPIES || cause->kind == CAUSE_SYMBOL;
    json_put_string_member(out, "{", "label", label);
    json_put_string_member(out, ", ", "kind", kinds[cause->kind]);
    json_put_string_member(out, ", ", "file", cause->path);
    json_put_amount_member(out, ", ", "line", amount_of(cause->line, cause->line));
    json_put_string_member(out, ", ", "name", cause->name);
    for (Side side = OLD; side < SIDE_COUNT; side++)
        json_put_amount_member(out, ", ", side_names[side],
                               amount_of((double)cause->counts[side], has_counts));
    json_put_string_member(out, ", ", "unit",
                           unit_name(cause_is_of_size(cause->kind) ? UNIT_BYTES : UNIT_SECONDS));
    json_put_amount_member(out, ", ", "cost", amount_of(cause->rise, true));
    json_put_amount_member(out, ", ", "share_pct", amount_of(cause->percent, true));
    put_json_flag(out, "estimate", cause->is_estimate);
    fputs(", \"paid_by\": [", out);
    for (size_t i = 0; i < cause->payer_count; i++) {
        json_put_string_member(out, i ? ", {" : "{", "name", cause->payers[i].name);
        json_put_amount_member(out, ", ", "cost", amount_of(cause->payers[i].rise, true));
        fputc('}', out);
    }
    fputs("]}", out);
}

static void put_source_causes(List *list, const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->source_causes.count; i++)
        put_source_cause(next_element(list), comparison->label,
                         &comparison->source_causes.items[i]);
}

static void put_json_cause(FILE *out, const Comparison *comparison)
{
    Arena arena = {0};
    json_put_string_member(out, ", ", "cause", headline_cause(comparison, &arena));
    arena_release(&arena);
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        fprintf(out, ", \"%s_flags\": [", side_names[side]);
        for (size_t i = 0; i < comparison->own_flags[side].count; i++) {
            fputs(i ? ", " : "", out);
            json_put_string(out, comparison->own_flags[side].items[i]);
        }
        fputc(']', out);
    }
}

static void put_exclusions(List *list, const char *label, const Exclusions *exclusions)
{
    Buffer reason = {0};
    for (size_t i = 0; i < exclusions->count; i++) {
        const Exclusion *exclusion = &exclusions->items[i];
        FILE *out = next_element(list);
        json_put_string_member(out, "{", "label", label);
        json_put_string_member(out, ", ", "module", exclusion->module);
        json_put_string_member(out, ", ", "file", exclusion->file);
        json_put_string_member(out, ", ", "reason", full_reason(exclusion, &reason));
        if (exclusion->cost_measure) {
            json_put_string_member(out, ", ", "metric", exclusion->cost_measure->metric);
            json_put_string_member(out, ", ", "unit", unit_name(exclusion->cost_measure->unit));
            json_put_amount_member(out, ", ", "cost", exclusion->cost);
        }
        fputc('}', out);
    }
    buffer_release(&reason);
}

static void put_excluded(List *list, const Comparison *comparison)
{
    put_exclusions(list, comparison->label, &comparison->exclusions);
}

static void put_warnings(List *list, const Comparison *comparison)
{
    put_exclusions(list, comparison->label, &comparison->warnings);
}

static void put_json_account(FILE *out, Side side, const Account *account)
{
    fprintf(out, ", \"%s_command\": ", side_names[side]);
    if (account->cpu <= 0) {
        fputs("null", out);
        return;
    }
    json_put_amount_member(out, "{", "cpu", account->cpu);
    json_put_amount_member(out, ", ", "wall", account->wall);
    json_put_amount_member(out, ", ", "unseen", account->unseen);
    fputs(", \"programs\": [", out);
    for (size_t i = 0; i < account->program_count; i++) {
        json_put_string_member(out, i ? ", {" : "{", "name", account->programs[i].name);
        json_put_amount_member(out, ", ", "cpu", account->programs[i].cpu);
        fputc('}', out);
    }
    fputs("]}", out);
}

static void put_comparison(List *list, const Comparison *comparison)
{
    const Resolution *resolution = &comparison->resolution;
    FILE *out = next_element(list);
    json_put_string_member(out, "{", "label", comparison->label);
    json_put_string_member(out, ", ", "verdict", verdict_names[comparison->verdict]);
    json_put_string_member(out, ", ", "method", comparison->method->name);
    fprintf(out, ", \"old_runs\": %zu, \"new_runs\": %zu", comparison->repetitions[OLD],
            comparison->repetitions[NEW]);
    json_put_string_member(out, ", ", "old_compiler", comparison->compilers[OLD]);
    json_put_string_member(out, ", ", "new_compiler", comparison->compilers[NEW]);
    json_put_amount_member(out, ", ", "resolves_pct",
                           amount_of(resolution->percent, resolution->percent > 0));
    json_put_amount_member(out, ", ", "runs_needed",
                           amount_of(resolution->runs_needed, resolution->runs_needed));
    json_put_amount_member(out, ", ", "runs_would_show_pct",
                           amount_of(resolution->target, resolution->runs_needed));
    put_json_estimate(out, "control_pct", "control_ci_pct", &comparison->control);
    for (Side side = OLD; side < SIDE_COUNT; side++)
        put_json_account(out, side, &comparison->unseen.accounts[side]);
    put_json_flag(out, "measured_part_only", comparison->unseen.matters);
    put_json_flag(out, "unseen_regressed", comparison->unseen.has_risen);
    path_change_put_json(out, &comparison->path);
    put_json_flag(out, "accepted", comparison->is_accepted);
    put_json_cause(out, comparison);
    const Difference *difference = &comparison->difference;
    double source_percent;
    bool knows_source = difference_source_percent(difference, &source_percent);
    json_put_amount_member(out, ", ", "compiles",
                           amount_of((double)difference->compiles, difference->compiles));
    json_put_amount_member(out, ", ", "differing_compiles",
                           amount_of((double)difference->differing, difference->compiles));
    json_put_amount_member(out, ", ", "source_pct", amount_of(source_percent, knows_source));
    json_put_amount_member(out, ", ", "allowance_pct",
                           amount_of(comparison->allowance, comparison->allows_growth));
    fputc('}', out);
}

bool report_write_json(FILE *out, const Report *report)
{
    static const struct {
        const char *key;
        void (*put)(List *list, const Comparison *comparison);
    } arrays[] = {{"rows", put_rows},         {"excluded", put_excluded},
                  {"warnings", put_warnings}, {"overall", put_overall},
                  {"causes", put_causes},     {"source_causes", put_source_causes},
                  {"unedited", put_unedited}, {"comparisons", put_comparison}};
    json_put_string_member(out, "{", "verdict", verdict_names[report_verdict(report)]);
    json_put_string_member(out, ",\n ", "method", report->comparisons->method->name);
    for (size_t array = 0; array < COUNT_OF(arrays); array++) {
        List list = {.out = out};
        fprintf(out, ",\n \"%s\": [", arrays[array].key);
        for (size_t i = 0; i < report->count; i++)
            arrays[array].put(&list, &report->comparisons[i]);
        fputc(']', out);
    }
    fputs("}\n", out);
    return true;
}

static void put_tsv_row(CsvWriter *tsv, const char *label, const Finding *finding,
                        const char *remark)
{
    const char *names[] = {label,
                           finding->names[KEY_MODULE],
                           finding->names[KEY_FILE],
                           finding->names[KEY_PASS],
                           finding->measure->metric,
                           unit_name(finding->measure->unit)};
    const char *ending[] = {row_verdict_names[finding->verdict], finding->names[KEY_ENTITY],
                            finding->omits_doubtful ? PARTIAL_ROW_REMARK : remark};
    csv_put_texts(tsv, names, COUNT_OF(names));
    csv_put_amount(tsv, finding->values[OLD]);
    csv_put_amount(tsv, finding->values[NEW]);
    csv_put_amount(tsv, percent_of(finding));
    csv_put_texts(tsv, ending, COUNT_OF(ending));
    csv_put_amount(tsv, amount_of(finding->evidence.change.low, finding->evidence.change.is_known));
    csv_put_amount(tsv,
                   amount_of(finding->evidence.change.high, finding->evidence.change.is_known));
    csv_put_amount(
        tsv, amount_of(finding->evidence.relative.percent, finding->evidence.relative.is_known));
    csv_put_text(tsv, basis_names[finding->evidence.basis]);
    csv_end_row(tsv);
}

static void put_tsv_unseen(CsvWriter *tsv, const Comparison *comparison)
{
    static const Measure measure = {.metric = ACCOUNT_UNSEEN, .unit = UNIT_SECONDS};
    const Unseen *unseen = &comparison->unseen;
    Finding row = {.names[KEY_PASS] = ACCOUNT_PASS,
                   .measure = &measure,
                   .verdict = unseen->has_risen ? ROW_REGRESSED : ROW_INCONCLUSIVE,
                   .evidence.basis = BASIS_SINGLE_RUN};
    for (Side side = OLD; side < SIDE_COUNT; side++)
        row.values[side] =
            unseen->accounts[side].cpu > 0 ? unseen->accounts[side].unseen : AMOUNT_ABSENT;
    if (unseen->matters)
        put_tsv_row(tsv, comparison->label, &row, "outside the measured compiles");
}

bool report_write_tsv(FILE *out, const Report *report)
{
    static const char *const headings[] = {"label",      "module",      "file",         "pass",
                                           "metric",     "unit",        "old",          "new",
                                           "delta_pct",  "verdict",     "entity",       "reason",
                                           "ci_low_pct", "ci_high_pct", "relative_pct", "basis"};
    enum { VERDICT_COLUMN = 9, REASON_COLUMN = 11 };
    CsvWriter tsv;
    Buffer reason = {0};
    csv_writer_init(&tsv, out, '\t');
    csv_put_texts(&tsv, headings, COUNT_OF(headings));
    csv_end_row(&tsv);
    for (const Comparison *comparison = report->comparisons;
         comparison < report->comparisons + report->count; comparison++) {
        for (size_t i = 0; i < comparison->exclusions.count; i++) {
            const Exclusion *exclusion = &comparison->exclusions.items[i];
            const char *fields[COUNT_OF(headings)] = {
                comparison->label, exclusion->module, exclusion->file,
                [VERDICT_COLUMN] = "excluded", [REASON_COLUMN] = full_reason(exclusion, &reason)};
            csv_put_texts(&tsv, fields, COUNT_OF(fields));
            csv_end_row(&tsv);
        }
        for (size_t i = 0; i < comparison->findings.count; i++)
            put_tsv_row(&tsv, comparison->label, &comparison->findings.items[i], NULL);
        for (size_t i = 0; i < comparison->overall.count; i++)
            put_tsv_row(&tsv, comparison->label, &comparison->overall.items[i], OVERALL_REMARK);
        if (comparison->unedited.measure)
            put_tsv_row(&tsv, comparison->label, &comparison->unedited, UNEDITED_REMARK);
        put_tsv_unseen(&tsv, comparison);
    }
    buffer_release(&reason);
    csv_writer_release(&tsv);
    return true;
}
