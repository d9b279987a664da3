/* A history for programs, as JSON or CSV. */
#include <math.h>

#include "base/csv_writer.h"
#include "history/show.h"

static const char *const gap_names[] = {[GAP_STEP] = "step",
                                        [GAP_UNCLEAR] = "unclear",
                                        [GAP_NOT_NARROWED] = "not-narrowed",
                                        [GAP_NOT_PAIRED] = "not-searched"};

/* To a thousandth, as more might differ between maths libraries. */
static Amount rounded(double value)
{
    return fabs(value) < 1e15 ? (Amount)round(value * 1000) * (AMOUNT_ONE / 1000) : AMOUNT_ABSENT;
}

/* In per cent: the change, and the ends of its interval. */
static void figures_of(Change change, Amount figures[3])
{
    double margin = isinf(change_margin(change)) ? NAN : change_margin(change);
    figures[0] = rounded(percent_of_log(change.value));
    figures[1] = rounded(percent_of_log(change.value - margin));
    figures[2] = rounded(percent_of_log(change.value + margin));
}

static void put_string(FILE *out, const char *before, const char *key, const char *string)
{
    fprintf(out, "%s\"%s\": ", before, key);
    if (string && *string)
        json_put_script_string(out, string);
    else
        fputs("null", out);
}

static void put_flag(FILE *out, const char *key, bool is_set)
{
    fprintf(out, ", \"%s\": %s", key, is_set ? "true" : "false");
}

static void put_changes(FILE *out, const char *key, const Change *changes)
{
    fprintf(out, ", \"%s\": %s", key, changes ? "{" : "null");
    for (Cost cost = 0; changes && cost < COST_COUNT; cost++) {
        Amount figures[3];
        figures_of(changes[cost], figures);
        fprintf(out, "%s\"%s\": ", cost ? ", " : "", cost_name(cost));
        if (figures[0] == AMOUNT_ABSENT) {
            fputs("null", out);
            continue;
        }
        json_put_amount_member(out, "{", "delta_pct", figures[0]);
        fputs(figures[2] == AMOUNT_ABSENT ? ", \"ci_pct\": null" : ", \"ci_pct\": ", out);
        if (figures[2] != AMOUNT_ABSENT)
            json_put_amounts(out, figures + 1, 2);
        fputc('}', out);
    }
    fputs(changes ? "}" : "", out);
}

static void put_bases(FILE *out, const double bases[COST_COUNT])
{
    fputs(", \"old\": ", out);
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        json_put_amount_member(out, cost ? ", " : "{", cost_name(cost),
                               bases[cost] > 0 ? rounded(bases[cost]) : AMOUNT_ABSENT);
    fputc('}', out);
}

static void put_ends(FILE *out, bool is_first, const Commit *commits, size_t old, size_t new)
{
    put_string(out, is_first ? "\n  {" : ",\n  {", "base", commits[old].name);
    put_string(out, ", ", "commit", commits[new].name);
}

static void put_gaps(FILE *out, const char *key, bool are_steps, const Trend *trend,
                     const Commit *commits)
{
    size_t count = 0;
    fprintf(out, ",\n \"%s\": [", key);
    for (size_t i = 0; i < trend->gaps.count; i++) {
        const Gap *gap = &trend->gaps.items[i];
        if ((gap->kind == GAP_STEP) != are_steps)
            continue;
        put_ends(out, !count++, commits, gap->old, gap->new);
        put_string(out, ", ", "kind", gap_names[gap->kind]);
        fputs(", \"metrics\": [", out);
        for (Cost cost = 0; cost < COST_COUNT; cost++)
            if (gap->costs >> cost & 1)
                fprintf(out, "%s\"%s\"", gap->costs & ((1U << cost) - 1) ? ", " : "",
                        cost_name(cost));
        fprintf(out, "], \"rounds\": %u", gap->link ? gap->link->rounds : 0);
        put_changes(out, "change", gap->link ? gap->link->changes : NULL);
        put_string(out, ", ", "cause", gap->link ? gap->link->cause : NULL);
        fputc('}', out);
    }
    fputc(']', out);
}

static void put_stretches(FILE *out, const Trend *trend, const Commit *commits)
{
    fputs(",\n \"totals\": [", out);
    for (size_t i = 0; i < trend->stretches.count; i++) {
        const Stretch *stretch = &trend->stretches.items[i];
        put_ends(out, !i, commits, stretch->anchor, stretch->last);
        put_bases(out, stretch->bases);
        put_changes(out, "total", stretch->total);
        put_changes(out, "steps", stretch->steps);
        put_changes(out, "creep", stretch->creep);
        put_flag(out, "open", stretch->is_open);
        fputc('}', out);
    }
    fputc(']', out);
}

static const char *failure_of(const Shown *shown, size_t commit)
{
    const Standing *standing = &shown->chronicle->standings[commit];
    return standing->is_broken ? standing->failure : NULL;
}

static void put_sightings(FILE *out, const Shown *shown, const Commit *commits)
{
    const Sighting *sightings = shown->trend.sightings.items;
    fputs(",\n \"commits\": [", out);
    for (size_t i = 0; i < shown->trend.sightings.count; i++) {
        const Commit *commit = &commits[sightings[i].commit];
        const Level *level = &sightings[i].level;
        put_string(out, i ? ",\n  {" : "\n  {", "commit", commit->name);
        put_string(out, ", ", "short", commit->short_name);
        fprintf(out, ", \"position\": %zu", sightings[i].commit - sightings->commit);
        put_string(out, ", ", "date", commit->date);
        put_string(out, ", ", "subject", commit->subject);
        put_flag(out, "merge", commit->is_merge);
        put_string(out, ", ", "failed", failure_of(shown, sightings[i].commit));
        put_string(out, ", ", "anchor", level->is_known ? commits[sightings[i].anchor].name : NULL);
        json_put_amount_member(out, ", ", "links",
                               level->is_known ? level->links * AMOUNT_ONE : AMOUNT_ABSENT);
        put_changes(out, "level", level->is_known ? level->changes : NULL);
        fputc('}', out);
    }
    fputc(']', out);
}

static void put_releases(FILE *out, const Trend *trend, const Commit *commits)
{
    size_t first = trend->sightings.items->commit;
    size_t count = 0;
    fputs(",\n \"releases\": [", out);
    for (size_t i = first; i <= trend->sightings.items[trend->sightings.count - 1].commit; i++) {
        if (!commits[i].release)
            continue;
        put_string(out, count++ ? ", {" : "{", "name", commits[i].release);
        fprintf(out, ", \"position\": %zu}", i - first);
    }
    fputc(']', out);
}

void show_json_members(FILE *out, const Exhibit *exhibit)
{
    fputs("\"series\": [", out);
    for (size_t i = 0; i < exhibit->series.count; i++) {
        const Shown *shown = &exhibit->series.items[i];
        const Words *compilers = &shown->chronicle->compilers;
        put_string(out, i ? ",\n{" : "\n{", "id", shown->series->id);
        put_string(out, ", ", "build", shown->series->build);
        put_string(out, ", ", "setup", shown->series->setup);
        fputs(", \"compilers\": [", out);
        for (size_t compiler = 0; compiler < compilers->count; compiler++) {
            fputs(compiler ? ", " : "", out);
            json_put_script_string(out, compilers->items[compiler]);
        }
        fputc(']', out);
        put_flag(out, "partial", shown->trend.is_partial);
        put_gaps(out, "steps", true, &shown->trend, exhibit->commits);
        put_gaps(out, "open", false, &shown->trend, exhibit->commits);
        put_stretches(out, &shown->trend, exhibit->commits);
        put_sightings(out, shown, exhibit->commits);
        put_releases(out, &shown->trend, exhibit->commits);
        fputc('}', out);
    }
    fputc(']', out);
}

void show_json(FILE *out, const Exhibit *exhibit)
{
    fputc('{', out);
    show_json_members(out, exhibit);
    fputs("}\n", out);
}

typedef struct {
    CsvWriter csv;
    const Commit *commits;
    const Shown *shown;
    Buffer compilers;
} Table;

static void put_row(Table *table, const char *kind, const char *base, size_t index,
                    const Change *changes, const char *cause)
{
    const Commit *commit = &table->commits[index];
    const HistorySeries *series = table->shown->series;
    const char *opening[] = {kind, base, commit->name, commit->date};
    const char *ending[] = {commit->subject, cause,         series->id,
                            series->build,   series->setup, buffer_string(&table->compilers)};
    csv_put_texts(&table->csv, opening, COUNT_OF(opening));
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        Amount figures[3];
        figures_of(changes ? changes[cost] : (Change){.value = NAN}, figures);
        for (size_t i = 0; i < COUNT_OF(figures); i++)
            csv_put_amount(&table->csv, figures[i]);
    }
    csv_put_texts(&table->csv, ending, COUNT_OF(ending));
    csv_end_row(&table->csv);
}

static void put_rows(Table *table)
{
    const Trend *trend = &table->shown->trend;
    const Commit *commits = table->commits;
    for (size_t i = 0; i < trend->sightings.count; i++) {
        const Sighting *sighting = &trend->sightings.items[i];
        const char *failure = failure_of(table->shown, sighting->commit);
        if (failure)
            put_row(table, "failed", NULL, sighting->commit, NULL, failure);
        else if (sighting->level.is_known)
            put_row(table, "level", commits[sighting->anchor].name, sighting->commit,
                    sighting->level.changes, NULL);
    }
    for (size_t i = 0; i < trend->gaps.count; i++) {
        const Gap *gap = &trend->gaps.items[i];
        put_row(table, gap_names[gap->kind], commits[gap->old].name, gap->new,
                gap->link ? gap->link->changes : NULL, gap->link ? gap->link->cause : NULL);
    }
    for (size_t i = 0; i < trend->stretches.count; i++) {
        const Stretch *stretch = &trend->stretches.items[i];
        put_row(table, stretch->is_open ? "rest" : "creep", commits[stretch->anchor].name,
                stretch->last, stretch->creep, NULL);
        put_row(table, "total", commits[stretch->anchor].name, stretch->last, stretch->total, NULL);
    }
}

static void put_header(CsvWriter *csv)
{
    static const char *const opening[] = {"kind", "base", "commit", "date"};
    static const char *const figures[] = {"pct", "low_pct", "high_pct"};
    static const char *const ending[] = {"subject", "cause", "series",
                                         "build",   "setup", "compilers"};
    Arena arena = {0};
    csv_put_texts(csv, opening, COUNT_OF(opening));
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        for (size_t i = 0; i < COUNT_OF(figures); i++)
            csv_put_text(csv, arena_format(&arena, "%s_%s", cost_name(cost), figures[i]));
    csv_put_texts(csv, ending, COUNT_OF(ending));
    csv_end_row(csv);
    arena_release(&arena);
}

void show_csv(FILE *out, const Exhibit *exhibit)
{
    Table table = {.commits = exhibit->commits};
    csv_writer_init(&table.csv, out, ',');
    put_header(&table.csv);
    for (size_t i = 0; i < exhibit->series.count; i++) {
        table.shown = &exhibit->series.items[i];
        const Words *compilers = &table.shown->chronicle->compilers;
        buffer_add_list(&table.compilers, compilers->items, compilers->count);
        put_rows(&table);
        buffer_release(&table.compilers);
    }
    csv_writer_release(&table.csv);
}
