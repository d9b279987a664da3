#include "judge/method.h"

#include <math.h>
#include <stdlib.h>

#include "judge/statistics.h"

static const Method by_thresholds = {.name = "thresholds", .is_literal = true};

static const Method by_single_run = {.name = "single-run", .rates = {[POOL_PARTS] = 0.02}};

static const Method by_repetitions = {
    .name = "repetitions",
    .uses_runs = true,
    .rates = {[POOL_LEAD] = 0.025,
              [POOL_WHOLE] = 0.005,
              [POOL_PARTS] = 0.02,
              [POOL_RELATIVE] = 0.04,
              [POOL_NEUTRAL] = 0.02},
    .drift_rate = 0.005,
};

/* Two fresh copies of one compiler differ by 0.2%, round after round. */
static const Method by_pairs = {
    .name = "paired",
    .uses_runs = true,
    .is_paired = true,
    .least_percent = 0.5,
    .rates =
        {[POOL_LEAD] = 0.0125, [POOL_WHOLE] = 0.0025, [POOL_PARTS] = 0.02, [POOL_NEUTRAL] = 0.01},
    .drift_rate = 1,
};

const Job *next_job(const Repetitions *side, const Job *job)
{
    const Jobs *jobs = &side->build->jobs;
    for (size_t i = job ? (size_t)(job - jobs->items) + 1 : 0; i < jobs->count; i++)
        if (jobs->items[i].is_counted)
            return &jobs->items[i];
    return NULL;
}

/* A build that was replayed in shards has several replays, each of which both sides must have. */
static bool have_same_replays(const Repetitions sides[SIDE_COUNT])
{
    Map names[SIDE_COUNT] = {0};
    bool are_same = true;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        for (const Job *job = NULL; are_same && (job = next_job(&sides[side], job));) {
            const char *name = job->settings[SETTING_PAIRING];
            are_same = name && job->run == sides[side].runs.items[job->sample] &&
                       (side == OLD || map_find(&names[OLD], text_of(name)));
            if (are_same)
                map_get(&names[side], text_of(name), 1);
        }
    }
    are_same = are_same && names[OLD].count && names[OLD].count == names[NEW].count;
    map_release(&names[OLD]);
    map_release(&names[NEW]);
    return are_same;
}

static bool is_paired(const Repetitions sides[SIDE_COUNT])
{
    for (size_t i = 0; i < sides[OLD].runs.count; i++)
        if (repetitions_have(&sides[NEW], sides[OLD].runs.items[i]))
            return have_same_replays(sides);
    return false;
}

static void drop_lone_rounds(Repetitions sides[SIDE_COUNT], Comparison *comparison)
{
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        size_t before = sides[side].runs.count;
        repetitions_keep_shared(&sides[side], &sides[other_side(side)]);
        size_t lone = before - sides[side].runs.count;
        if (lone)
            VECTOR_PUSH(comparison->exclusions,
                        (Exclusion){.reason = arena_format(
                                        &comparison->arena, "%zu round%s that only the %s side has",
                                        lone, text_plural(lone), side_names[side])});
    }
}

/* A round's figure is the mean of its shards'. */
static Interval read_control(const Repetitions sides[SIDE_COUNT])
{
    Moments *shards = memory_zeroed(sides[OLD].runs.count, sizeof *shards);
    Map seen = {0};
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        for (const Job *job = NULL; (job = next_job(&sides[side], job));) {
            const char *text = job->settings[SETTING_CONTROL];
            const uintptr_t key[] = {(uintptr_t)job->settings[SETTING_PAIRING], job->sample};
            Amount value;
            if (!text || map_find(&seen, MAP_KEY(key)) || !amount_parse(text, &value))
                continue;
            map_get(&seen, MAP_KEY(key), 1);
            moments_add(&shards[job->sample], (double)amount_to_real(value));
        }
    }
    Moments rounds = {0};
    for (size_t i = 0; i < sides[OLD].runs.count; i++)
        moments_add(&rounds, shards[i].count > 0 ? shards[i].mean : (double)NAN);
    map_release(&seen);
    free(shards);
    if (rounds.count == 0)
        return (Interval){0};
    Contrast control = contrast_pairs(&rounds);
    double margin = rounds.count < 2 ? 0
                                     : student_critical(TAIL, control.spread.degrees_of_freedom) *
                                           sqrt(control.spread.value * control.weight);
    return (Interval){control.change, control.change - margin, control.change + margin, true};
}

static const Method *choose_method(const Repetitions sides[SIDE_COUNT], bool thresholds_only)
{
    if (thresholds_only)
        return &by_thresholds;
    if (sides[OLD].build->is_summary || sides[NEW].build->is_summary)
        return &by_single_run;
    if (is_paired(sides))
        return &by_pairs;
    return sides[OLD].runs.count < 2 && sides[NEW].runs.count < 2 ? &by_single_run
                                                                  : &by_repetitions;
}

void design_init(Design *design, Repetitions sides[SIDE_COUNT], bool thresholds_only,
                 Comparison *comparison)
{
    const Method *method = comparison->method = choose_method(sides, thresholds_only);
    if (method->is_paired) {
        drop_lone_rounds(sides, comparison);
        comparison->control = read_control(sides);
    }
    *design =
        (Design){.method = method,
                 .least_percent = fmax(method->least_percent, fabs(comparison->control.percent))};
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        design->samples[side] = sides[side].runs.count;
        design->runs[side] = method->uses_runs ? design->samples[side] : 1;
        for (const Job *job = NULL; (job = next_job(&sides[side], job));) {
            if (string_order(job->settings[SETTING_CLOCK], BY_WALL_CLOCK) == 0)
                map_get(&design->wall_clocked, text_of(job->producer), 1);
        }
    }
}

void design_release(Design *design)
{
    map_release(&design->wall_clocked);
}

bool design_is_wall_clock(const Design *design, const Measure *measure)
{
    bool is_by_clock = measure->traits.kind == KIND_TIME || measure->traits.kind == KIND_SELF;
    return measure->traits.kind == KIND_WALL ||
           (is_by_clock && map_find(&design->wall_clocked, text_of(measure->producer)));
}

bool design_trusts(const Design *design, const Measure *measure)
{
    return !design->method->is_paired || !design_is_wall_clock(design, measure);
}
