#include "replay/stand_in.h"

#include "model/human.h"
#include "wrap/collection.h"

/* As for any time with one run a side: by half, and by this long. */
#define LEAST_LEAP (AMOUNT_ONE / 10)

static bool has_leapt(const Pair *pair)
{
    Amount old = twin_metric(pair->twins[OLD], JOB_METRIC_CPU);
    Amount new = twin_metric(pair->twins[NEW], JOB_METRIC_CPU);
    return pair_succeeded(pair) && 2 * new > 3 * old &&new - old > LEAST_LEAP;
}

/* Keeps only the metrics that are the same in every run. */
static Manifest unmeasured(const Recorded *recorded)
{
    Manifest manifest = recorded_for_round(recorded);
    for (JobMetric metric = 0; metric < JOB_METRIC_COUNT; metric++)
        if (metric != JOB_METRIC_CODE && metric != JOB_METRIC_SIZE)
            manifest.metrics[metric] = AMOUNT_ABSENT;
    return manifest;
}

static bool put(const Recorded *recorded, const Manifest *manifest, const char *place, Error *error)
{
    return directory_make_afresh(place, error) &&
           secrets_write_manifest(recorded->secrets, place, manifest, error);
}

/* Both sides get the mean of the two collected figures, so that they differ by exactly nothing. */
static Manifest as_identical(const Pair *pair, Side side, size_t index)
{
    static const JobMetric measured[] = {JOB_METRIC_CPU, JOB_METRIC_RSS, JOB_METRIC_INSTRUCTIONS};
    Manifest manifest = unmeasured(&pair->twins[side].first[index]);
    for (size_t i = 0; i < COUNT_OF(measured); i++) {
        Amount old = pair->twins[OLD].first[index].manifest.metrics[measured[i]];
        Amount new = pair->twins[NEW].first[index].manifest.metrics[measured[i]];
        if (old != AMOUNT_ABSENT && new != AMOUNT_ABSENT)
            manifest.metrics[measured[i]] = (old + new) / 2;
    }
    return manifest;
}

static const char *with_times(const Pair *pair, Arena *arena)
{
    Buffer text = {0};
    buffer_format(&text, "%s; when collected, it took ", pair->left_out);
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        buffer_add_string(&text, side == NEW ? " and then " : "");
        human_amount(&text, twin_metric(pair->twins[side], JOB_METRIC_CPU), UNIT_SECONDS);
    }
    const char *copy = arena_copy(arena, text.bytes, text.length);
    buffer_release(&text);
    return copy;
}

/* A compile that failed when it was collected stays a failure, which may be a regression. One whose
 * time leapt counts by its collected times. Of any other, only the sizes count. */
static bool write_left_out(const Pair *pair, const Recorded *recorded, const char *place,
                           Arena *arena, Error *error)
{
    Manifest manifest = unmeasured(recorded);
    bool has_failed = manifest.has_ended && manifest.exit_status;
    bool has_both = pair_succeeded(pair) && pair->twins[OLD].count && pair->twins[NEW].count;
    const char *reason = has_both ? with_times(pair, arena) : pair->left_out;
    if (has_leapt(pair)) {
        manifest.metrics[JOB_METRIC_CPU] = recorded->manifest.metrics[JOB_METRIC_CPU];
        manifest.metrics[JOB_METRIC_RSS] = recorded->manifest.metrics[JOB_METRIC_RSS];
        manifest.owes_stats = true;
        manifest.note = reason;
        return put(recorded, &manifest, place, error);
    }
    if (has_both && manifest.metrics[JOB_METRIC_CODE] != AMOUNT_ABSENT &&
        !put(recorded, &manifest, arena_format(arena, "%s-size", place), error))
        return false;
    manifest.left_out = has_failed ? NULL : reason;
    manifest.metrics[JOB_METRIC_CODE] = manifest.metrics[JOB_METRIC_SIZE] = AMOUNT_ABSENT;
    return put(recorded, &manifest, place, error);
}

bool stand_in_write(const Pair *pair, Side side, const char *run, Error *error)
{
    Arena arena = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < pair->twins[side].count; i++) {
        const Recorded *recorded = &pair->twins[side].first[i];
        const char *place = pair_place(pair, run, i, &arena);
        Manifest manifest = pair->is_identical ? as_identical(pair, side, i) : unmeasured(recorded);
        if (pair->left_out)
            ok = write_left_out(pair, recorded, place, &arena, error);
        else if (pair->is_identical || manifest.metrics[JOB_METRIC_CODE] > 0)
            ok = put(recorded, &manifest, place, error);
    }
    arena_release(&arena);
    return ok;
}
