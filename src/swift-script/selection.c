#include "swift-script/selection.h"

#include <stdlib.h>

#include "store/baseline_read.h"
#include "store/counter_key.h"

bool selection_add_baseline(Selection *selection, const char *path, Error *error)
{
    Baseline baseline = {0};
    bool ok = baseline_read_file(path, &baseline, error) &&
              (baseline.rows.count || FAIL(error, "%s: the baseline is empty", path));
    for (size_t i = 0; ok && i < baseline.rows.count; i++) {
        const char *name = baseline.rows.items[i]->name;
        const char *dot = strchr(name, '.');
        map_get(&selection->keys, text_of(name), 1);
        if (dot)
            map_get(&selection->keys, text_of(dot + 1), 1);
    }
    baseline_release(&baseline);
    return ok;
}

Unit key_unit(const char *key)
{
    Buffer pass = {0};
    Unit unit = counter_key_read(key, &pass).unit;
    buffer_release(&pass);
    return string_starts_with(key, TIMER_PREFIX) && !counter_key_ends_as_timer(key) ? UNIT_SECONDS
                                                                                    : unit;
}

/* A rate is a count over a time, and as noisy as that. */
static bool is_timed(const char *key)
{
    Unit unit = key_unit(key);
    return string_starts_with(key, TIMER_PREFIX) || unit == UNIT_SECONDS || unit == UNIT_RATE;
}

static bool has_key(const Map *keys, const char *key)
{
    Buffer scratch = {0};
    bool found = map_find(keys, text_of(key)) ||
                 map_find(keys, counter_key_without_job(text_of(key), &scratch));
    buffer_release(&scratch);
    return found;
}

bool selection_test(const Selection *selection, const char *key, bool *is_selected, Error *error)
{
    *is_selected = !selection->patterns.count;
    for (size_t i = 0; !*is_selected && i < selection->patterns.count; i++)
        if (!pattern_search(selection->patterns.items[i], text_of(key), is_selected, error))
            return false;
    *is_selected = *is_selected && !(selection->excludes_timers && is_timed(key)) &&
                   (!selection->keys.count || has_key(&selection->keys, key));
    return true;
}

bool selection_is_narrow(const Selection *selection)
{
    return selection->patterns.count || selection->keys.count || selection->excludes_timers;
}

void selection_release(Selection *selection)
{
    for (size_t i = 0; i < selection->patterns.count; i++)
        pattern_free(selection->patterns.items[i]);
    free(selection->patterns.items);
    map_release(&selection->keys);
}
