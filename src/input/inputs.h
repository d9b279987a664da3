/* The INPUTs that are one build. */
#ifndef INPUT_INPUTS_H
#define INPUT_INPUTS_H

#include "base/error.h"
#include "base/text.h"

typedef struct {
    const char *const *paths;
    size_t count;
    /* Each INPUT is a repetition. */
    bool are_runs;
    /* Canonical, or NULL for each INPUT's own. */
    const char *root;
} Inputs;

/* Fails if something would be counted twice. `resolved` has the canonical paths. */
bool inputs_check(const Inputs *inputs, const char *const *resolved, Error *error);

#endif
