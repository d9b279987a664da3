#include "judge/settings.h"

#include <stdlib.h>

#include "base/words.h"

/* The names are interned. */
static void add_name(Words *names, Map *seen, const char *name)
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
    Words values = {0};
    Map seen = {0};
    for (const Job *job = NULL; (job = next_job(side, job));) {
        if ((!producer || job->producer == producer) &&
            string_order(job->settings[setting], NO_REPORT) != 0)
            add_name(&values, &seen, job->settings[setting]);
    }
    words_sort(&values);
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
                            .is_harmless = !has_times || comparison->method->is_literal});
}

/* What the wrapper noted of the jobs that could race. */
typedef struct {
    size_t racing, steady;
} Marks;

static Marks marks_of(const Repetitions *side)
{
    Marks marks = {0};
    for (const Job *job = NULL; (job = next_job(side, job));) {
        marks.racing += string_order(job->settings[SETTING_RACE], RACE_INDEX) == 0;
        marks.steady += string_order(job->settings[SETTING_RACE], RACE_AVOIDED) == 0;
    }
    return marks;
}

Race settings_race(const Repetitions sides[SIDE_COUNT], const Method *method)
{
    Race race = RACE_IS_POSSIBLE;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        Marks marks = marks_of(&sides[side]);
        if (marks.steady || method->is_paired || method->is_literal)
            return RACE_IS_AVOIDED;
        race = marks.racing > sides[side].runs.count ? RACE_IS_SEEN : race;
    }
    return race;
}

static void warn_of_races(const Repetitions sides[SIDE_COUNT], Comparison *comparison)
{
    Exclusion warning = {.detail = "stats-collect --steady"};
    bool is_raced = false;
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *row = &comparison->findings.items[i];
        is_raced |=
            row->reason == REASON_RACE ||
            (row->measure->traits.flags & TRAIT_RACED && row->measure->unit == UNIT_COUNT &&
             row->measure->traits.kind == KIND_COUNTER && row->evidence.basis == BASIS_TEST);
    }
    if (!marks_of(&sides[OLD]).steady != !marks_of(&sides[NEW]).steady &&
        !comparison->is_summary[OLD] && !comparison->is_summary[NEW]) {
        warning.reason = "one side did less work, since only it was collected with";
    } else if (is_raced && settings_race(sides, comparison->method) != RACE_IS_AVOIDED) {
        warning.reason = "the figures depend on which jobs got to fill the module cache and to "
                         "index system modules; use";
        warning.is_harmless = true;
    }
    if (warning.reason)
        VECTOR_PUSH(comparison->warnings, warning);
}

void settings_compare(const Repetitions sides[SIDE_COUNT], Comparison *comparison)
{
    for (Side side = OLD; side < SIDE_COUNT; side++)
        comparison->compilers[side] =
            list_values(&sides[side], SETTING_COMPILER, NULL, &comparison->arena);
    warn_of_races(sides, comparison);
    warn_if_different(sides, SETTING_MACHINE, NULL, comparison);

    /* Each compiler has its own clock and flags, and one side may not know those of some. */
    Words producers = {0};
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
