#include "judge/races.h"

#include "judge/luck.h"

static bool shows_cache_race(const Finding *row)
{
    return string_is(row->measure->pass, "swift.Import resolution") && row->luck &&
           row->luck->passed_size > row->luck->weights[BY_SIZE].total / 2;
}

/* A job that indexes a system module loads all of its declarations. */
static bool shows_index_race(const Finding *row)
{
    return string_is(row->measure->pass, "Sema.NumDeclsDeserialized") && row->basis == BASIS_TEST;
}

static const struct {
    bool (*is_shown_by)(const Finding *row);
    const char *reason, *remedy;
} races[] = {
    {shows_cache_race,
     "Swift's jobs raced to fill the module cache, which adds noise; keep a warm one between "
     "builds",
     "-module-cache-path"},
    {shows_index_race,
     "Swift's counts vary between runs, as when its jobs race to index system modules; build with",
     "--disable-index-store"},
};

void warn_of_races(Comparison *comparison)
{
    const Findings *rows = &comparison->findings;
    for (size_t race = 0; comparison->method == METHOD_REPETITIONS && race < COUNT_OF(races);
         race++) {
        bool is_shown = false;
        for (size_t i = 0; i < rows->count; i++)
            is_shown |= races[race].is_shown_by(&rows->items[i]);
        if (is_shown)
            VECTOR_PUSH(comparison->warnings, ((Exclusion){.reason = races[race].reason,
                                                           .detail = races[race].remedy,
                                                           .is_harmless = true}));
    }
}
