#include "judge/design.h"

#include <math.h>
#include <stdlib.h>

#include "judge/statistics.h"

/* Two fresh copies of one compiler differ by 0.2%, round after round. */
#define PAIRED_FLOOR 0.5

/* The first counted job for NULL, and NULL after the last. */
static const Job *next_job(const Repetitions *side, const Job *job)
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
                                     : student_critical(TAIL, control.spread.freedom) *
                                           sqrt(control.spread.value * control.weight);
    return (Interval){control.change, control.change - margin, control.change + margin, true};
}

static void begin_paired(Design *design, Repetitions sides[SIDE_COUNT], Comparison *comparison)
{
    drop_lone_rounds(sides, comparison);
    comparison->control = read_control(sides);
    design->method = METHOD_PAIRED;
    design->floor = fmax(PAIRED_FLOOR, fabs(comparison->control.percent));
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        for (const Job *job = NULL; (job = next_job(&sides[side], job));) {
            if (string_order(job->settings[SETTING_CLOCK], "wall") == 0)
                map_get(&design->wall_clocked, text_of(job->producer), 1);
        }
    }
}

void design_init(Design *design, Repetitions sides[SIDE_COUNT], bool thresholds_only,
                 Comparison *comparison)
{
    *design = (Design){.method = METHOD_REPETITIONS};
    if (thresholds_only || sides[OLD].build->is_summary || sides[NEW].build->is_summary)
        design->method = METHOD_THRESHOLDS;
    else if (is_paired(sides))
        begin_paired(design, sides, comparison);
    else if (sides[OLD].runs.count < 2 && sides[NEW].runs.count < 2)
        design->method = METHOD_SINGLE_RUN;
    for (Side side = OLD; side < SIDE_COUNT; side++)
        design->runs[side] = sides[side].runs.count;
}

void design_release(Design *design)
{
    map_release(&design->wall_clocked);
}

bool design_trusts(const Design *design, const Measure *measure)
{
    if (design->method != METHOD_PAIRED)
        return true;
    bool is_by_clock = string_is(measure->metric, "time") || string_is(measure->metric, "self");
    return !string_is(measure->metric, "wall") &&
           !(is_by_clock && map_find(&design->wall_clocked, text_of(measure->producer)));
}

typedef VECTOR(const char *) Names;

static int name_order(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The names are interned. */
static void add_name(Names *names, Map *seen, const char *name)
{
    size_t known = seen->count;
    map_get(seen, MAP_KEY(name), 1);
    if (name && seen->count > known)
        VECTOR_PUSH(*names, name);
}

/* The distinct values of a setting, for one producer or for all. NULL if none is known. */
static const char *list_values(const Repetitions *side, Setting setting, const char *producer,
                               Arena *arena)
{
    Names values = {0};
    Map seen = {0};
    for (const Job *job = NULL; (job = next_job(side, job));) {
        if ((!producer || job->producer == producer) &&
            string_order(job->settings[setting], NO_REPORT) != 0)
            add_name(&values, &seen, job->settings[setting]);
    }
    VECTOR_SORT(values, name_order);
    Buffer list = {0};
    buffer_add_list(&list, values.items, values.count);
    const char *text = list.length ? arena_copy(arena, list.bytes, list.length) : NULL;
    buffer_release(&list);
    map_release(&seen);
    free(values.items);
    return text;
}

static void warn_if_different(const Repetitions sides[SIDE_COUNT], Setting setting,
                              const char *producer, Comparison *comparison)
{
    Arena *arena = &comparison->arena;
    const char *old = list_values(&sides[OLD], setting, producer, arena);
    const char *new = list_values(&sides[NEW], setting, producer, arena);
    if (!old || !new || string_is(old, new))
        return;
    bool has_times = false;
    for (size_t i = 0; i < comparison->findings.count; i++)
        has_times |= comparison->findings.items[i].measure->unit == UNIT_SECONDS;
    VECTOR_PUSH(comparison->warnings,
                (Exclusion){.reason = arena_format(
                                arena, "the sides differ in %s, which alone can change times",
                                setting_names[setting]),
                            .detail = arena_format(arena, "%s → %s", old, new),
                            .is_harmless = !has_times || comparison->method == METHOD_THRESHOLDS});
}

void compare_settings(const Repetitions sides[SIDE_COUNT], Comparison *comparison)
{
    for (Side side = OLD; side < SIDE_COUNT; side++)
        comparison->compilers[side] =
            list_values(&sides[side], SETTING_COMPILER, NULL, &comparison->arena);
    warn_if_different(sides, SETTING_MACHINE, NULL, comparison);

    /* Each compiler has its own clock and flags, and one side may not know those of some. */
    Names producers = {0};
    Map seen = {0};
    for (const Job *job = NULL; (job = next_job(&sides[NEW], job));) {
        add_name(&producers, &seen, job->producer);
    }
    for (size_t i = 0; i < producers.count; i++) {
        warn_if_different(sides, SETTING_CLOCK, producers.items[i], comparison);
        warn_if_different(sides, SETTING_INSTRUMENTATION, producers.items[i], comparison);
    }
    map_release(&seen);
    free(producers.items);
}
