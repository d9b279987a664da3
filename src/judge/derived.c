#include "judge/derived.h"

/* Less than this part of a counter hardly moves it. */
#define LEAST_SCALED_PART 0.01

static const char *suffix_of(const Measure *measure)
{
    return string_ends_with(measure->metric, SCALED_SUFFIX) ? SCALED_SUFFIX : SAMPLES_SUFFIX;
}

bool qualifies_another(const Measure *measure)
{
    return measure->traits.flags & TRAIT_DERIVED &&
           string_ends_with(measure->metric, suffix_of(measure));
}

/* The row that it is about is among those of its key. */
static void qualify(const Finding *qualifier, Finding *first, const Finding *end)
{
    const char *metric = qualifier->measure->metric;
    const char *suffix = suffix_of(qualifier->measure);
    double own = finding_value(qualifier, OLD) + finding_value(qualifier, NEW);
    for (Finding *row = first; own > 0 && row < end && findings_share_names(row, qualifier);
         row++) {
        if (!text_is((Text){metric, strlen(metric) - strlen(suffix)}, row->measure->metric))
            continue;
        double both = finding_value(row, OLD) + finding_value(row, NEW);
        if (string_is(suffix, SCALED_SUFFIX))
            row->is_scaled = own > LEAST_SCALED_PART * both;
        else
            row->period = both / own;
    }
}

void absorb_qualifiers(Findings *findings, size_t first)
{
    Finding *rows = findings->items;
    for (size_t i = first, key = first; i < findings->count; i++) {
        key = findings_share_names(&rows[key], &rows[i]) ? key : i;
        if (qualifies_another(rows[i].measure))
            qualify(&rows[i], &rows[key], rows + findings->count);
    }
    size_t kept = first;
    for (size_t i = first; i < findings->count; i++)
        if (!qualifies_another(rows[i].measure))
            rows[kept++] = rows[i];
    findings->count = kept;
}

static Finding sum_of(const Finding *user, const Finding *sys, const Design *design,
                      const char *metric, Arena *arena)
{
    Measure *measure = arena_alloc(arena, sizeof *measure);
    *measure = *user->measure;
    measure->metric = metric;
    measure->traits.kind = KIND_CPU;
    measure->gates &= sys->measure->gates;
    measure->is_wanted &= sys->measure->is_wanted;
    Finding sum = *user;
    sum.measure = measure;
    sum.is_sum = true;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        sum.values[side] = merge_values(MERGE_SUM, user->values[side], sys->values[side]);
        if (!user->samples[side] || !sys->samples[side]) {
            sum.samples[side] = user->samples[side] ? user->samples[side] : sys->samples[side];
            continue;
        }
        Amount *samples = arena_alloc(arena, design->samples[side] * sizeof *samples);
        for (size_t run = 0; run < design->samples[side]; run++)
            samples[run] =
                merge_values(MERGE_SUM, user->samples[side][run], sys->samples[side][run]);
        sum.samples[side] = samples;
    }
    return sum;
}

static const Finding *find_time(const Finding *first, const Finding *end, MetricKind kind)
{
    for (const Finding *row = first; row < end; row++)
        if (row->measure->unit == UNIT_SECONDS && row->measure->traits.merge == MERGE_SUM &&
            row->measure->traits.kind == kind)
            return row;
    return NULL;
}

void add_cpu_times(Findings *findings, size_t first, const Design *design, Registry *registry,
                   Arena *arena)
{
    const char *metric = registry_name(registry, text_of(metric_name(KIND_CPU)));
    for (size_t count = findings->count, end = first; first < count; first = end) {
        const Finding *rows = findings->items;
        while (end < count && findings_share_names(&rows[first], &rows[end]))
            end++;
        const Finding *user = find_time(rows + first, rows + end, KIND_USER);
        const Finding *sys = find_time(rows + first, rows + end, KIND_SYS);
        if (user && sys && !find_time(rows + first, rows + end, KIND_CPU)) {
            Finding sum = sum_of(user, sys, design, metric, arena);
            VECTOR_PUSH(*findings, sum);
        }
    }
}
