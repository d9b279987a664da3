#include "judge/companions.h"

bool counts_samples(const Measure *measure)
{
    return measure->traits.flags & TRAIT_DERIVED &&
           string_ends_with(measure->metric, SAMPLES_SUFFIX);
}

/* Gives a count of samples to the estimate that was made from them, among the rows of its key. */
static void give_period(const Finding *count, Finding *first, const Finding *end)
{
    size_t length = strlen(count->measure->metric) - strlen(SAMPLES_SUFFIX);
    double samples = finding_value(count, OLD) + finding_value(count, NEW);
    for (Finding *row = first; samples > 0 && row < end && findings_share_names(row, count); row++)
        if (text_is((Text){count->measure->metric, length}, row->measure->metric))
            row->period = (finding_value(row, OLD) + finding_value(row, NEW)) / samples;
}

void absorb_sample_counts(Findings *findings, size_t first)
{
    Finding *rows = findings->items;
    for (size_t i = first, key = first; i < findings->count; i++) {
        key = findings_share_names(&rows[key], &rows[i]) ? key : i;
        if (counts_samples(rows[i].measure))
            give_period(&rows[i], &rows[key], rows + findings->count);
    }
    size_t kept = first;
    for (size_t i = first; i < findings->count; i++)
        if (!counts_samples(rows[i].measure))
            rows[kept++] = rows[i];
    findings->count = kept;
}

static Finding sum_of(const Finding *user, const Finding *sys, const Design *design,
                      const char *metric, Arena *arena)
{
    Measure *measure = arena_alloc(arena, sizeof *measure);
    *measure = *user->measure;
    measure->metric = metric;
    measure->gates &= sys->measure->gates;
    Finding sum = *user;
    sum.measure = measure;
    sum.is_sum = true;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        sum.values[side] = merge_values(MERGE_SUM, user->values[side], sys->values[side]);
        if (!user->samples[side] || !sys->samples[side]) {
            sum.samples[side] = user->samples[side] ? user->samples[side] : sys->samples[side];
            continue;
        }
        Amount *samples = arena_alloc(arena, design->runs[side] * sizeof *samples);
        for (size_t run = 0; run < design->runs[side]; run++)
            samples[run] =
                merge_values(MERGE_SUM, user->samples[side][run], sys->samples[side][run]);
        sum.samples[side] = samples;
    }
    return sum;
}

static const Finding *find_time(const Finding *first, const Finding *end, const char *metric)
{
    for (const Finding *row = first; row < end; row++)
        if (row->measure->unit == UNIT_SECONDS && row->measure->traits.merge == MERGE_SUM &&
            string_is(row->measure->metric, metric))
            return row;
    return NULL;
}

bool find_cpu_time(const Finding *rows, size_t count, const Finding *row,
                   double seconds[SIDE_COUNT])
{
    const Finding *first = row;
    const Finding *end = row;
    while (first > rows && findings_share_names(first - 1, row))
        first--;
    while (end < rows + count && findings_share_names(end, row))
        end++;
    const Finding *cpu = find_time(first, end, "cpu");
    const Finding *user = find_time(first, end, "user");
    const Finding *sys = find_time(first, end, "sys");
    for (Side side = OLD; side < SIDE_COUNT; side++)
        seconds[side] = user && sys ? finding_value(user, side) + finding_value(sys, side)
                        : cpu       ? finding_value(cpu, side)
                                    : 0;
    return seconds[OLD] > 0 && seconds[NEW] > 0;
}

void add_cpu_times(Findings *findings, size_t first, const Design *design, Registry *registry,
                   Arena *arena)
{
    const char *metric = registry_name(registry, text_of("cpu"));
    for (size_t count = findings->count, end = first; first < count; first = end) {
        const Finding *rows = findings->items;
        while (end < count && findings_share_names(&rows[first], &rows[end]))
            end++;
        const Finding *user = find_time(rows + first, rows + end, "user");
        const Finding *sys = find_time(rows + first, rows + end, "sys");
        if (user && sys && !find_time(rows + first, rows + end, metric)) {
            Finding sum = sum_of(user, sys, design, metric, arena);
            VECTOR_PUSH(*findings, sum);
        }
    }
}
