/* A comparison for programs, as JSON or TSV. */
#include <math.h>

#include "base/csv_writer.h"
#include "base/json.h"
#include "write/report.h"

static Amount percent_of(const Finding *finding)
{
    long double percent;
    if (!finding_percent(finding, &percent) || fabsl(percent) >= amount_to_real(AMOUNT_LIMIT))
        return AMOUNT_ABSENT;
    return (Amount)roundl(percent * (long double)AMOUNT_ONE);
}

static const char *full_reason(const Exclusion *exclusion, Buffer *text)
{
    buffer_truncate(text, 0);
    buffer_add_string(text, exclusion->reason);
    if (exclusion->detail)
        buffer_format(text, ": %s", exclusion->detail);
    return text->bytes;
}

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
    /* The threshold rule has no interval. */
    json_put_amount_member(out, ", ", "ci_pct", AMOUNT_ABSENT);
    json_put_string_member(out, ", ", "verdict", row_verdict_names[finding->verdict]);
    fprintf(out, ", \"gates\": %s", finding->measure->gates ? "true" : "false");
    fprintf(out, ", \"partial\": %s", finding->omits_doubtful ? "true" : "false");
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        fprintf(out, ", \"%s_samples\": ", side_names[side]);
        if (finding->samples[side] && !comparison->is_summary[side])
            json_put_amounts(out, finding->samples[side], comparison->sample_counts[side]);
        else
            fputs("null", out);
    }
    fputc('}', out);
}

static void put_json_exclusions(FILE *out, const Report *report, bool are_warnings)
{
    Buffer reason = {0};
    size_t written = 0;
    fprintf(out, ",\n \"%s\": [", are_warnings ? "warnings" : "excluded");
    for (const Comparison *comparison = report->comparisons;
         comparison < report->comparisons + report->count; comparison++) {
        const Exclusions *list = are_warnings ? &comparison->warnings : &comparison->exclusions;
        for (size_t i = 0; i < list->count; i++) {
            json_put_string_member(out, written++ ? ",\n  {" : "\n  {", "label", comparison->label);
            json_put_string_member(out, ", ", "module", list->items[i].module);
            json_put_string_member(out, ", ", "file", list->items[i].file);
            json_put_string_member(out, ", ", "reason", full_reason(&list->items[i], &reason));
            fputc('}', out);
        }
    }
    fputc(']', out);
    buffer_release(&reason);
}

void report_write_json(FILE *out, const Report *report)
{
    size_t written = 0;
    json_put_string_member(out, "{", "verdict", verdict_names[report_verdict(report)]);
    fputs(",\n \"method\": \"thresholds\",\n \"rows\": [", out);
    for (const Comparison *comparison = report->comparisons;
         comparison < report->comparisons + report->count; comparison++) {
        for (size_t i = 0; i < comparison->findings.count; i++) {
            fputs(written++ ? ",\n  " : "\n  ", out);
            put_json_row(out, comparison, &comparison->findings.items[i]);
        }
    }
    fputc(']', out);
    put_json_exclusions(out, report, false);
    put_json_exclusions(out, report, true);
    fputs("}\n", out);
}

static void put_tsv_row(CsvWriter *tsv, const char *label, const Finding *finding)
{
    const char *names[] = {label,
                           finding->names[KEY_MODULE],
                           finding->names[KEY_FILE],
                           finding->names[KEY_PASS],
                           finding->measure->metric,
                           unit_name(finding->measure->unit)};
    const char *ending[] = {row_verdict_names[finding->verdict], finding->names[KEY_ENTITY],
                            finding->omits_doubtful ? PARTIAL_ROW_REMARK : NULL};
    csv_put_texts(tsv, names, COUNT_OF(names));
    csv_put_amount(tsv, finding->values[OLD]);
    csv_put_amount(tsv, finding->values[NEW]);
    csv_put_amount(tsv, percent_of(finding));
    csv_put_texts(tsv, ending, COUNT_OF(ending));
    csv_end_row(tsv);
}

void report_write_tsv(FILE *out, const Report *report)
{
    static const char *const headings[] = {"label",     "module",  "file",   "pass",
                                           "metric",    "unit",    "old",    "new",
                                           "delta_pct", "verdict", "entity", "reason"};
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
            put_tsv_row(&tsv, comparison->label, &comparison->findings.items[i]);
    }
    buffer_release(&reason);
    csv_writer_release(&tsv);
}
