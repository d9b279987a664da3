/* Selecting stats by their keys as Swift writes them, which is not by pass and metric. */
#ifndef SWIFT_SCRIPT_SELECTION_H
#define SWIFT_SCRIPT_SELECTION_H

#include "base/map.h"
#include "model/policy.h"

/* Zeroed selects everything. A key must pass every test that is set. */
typedef struct {
    Patterns patterns;
    Map keys; /* a set */
    bool excludes_timers;
} Selection;

/* Selects only the keys that a baseline has, in any module. */
bool selection_add_baseline(Selection *selection, const char *path, Error *error);
/* Fails only if a search cannot be finished. */
bool selection_test(const Selection *selection, const char *key, bool *is_selected, Error *error);
bool selection_is_narrow(const Selection *selection);
void selection_release(Selection *selection);

Unit key_unit(const char *key);

#endif
