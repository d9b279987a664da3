/* The formats that a history is written in. */
#ifndef HISTORY_SHOW_H
#define HISTORY_SHOW_H

#include "history/entry.h"
#include "history/trend.h"

typedef struct {
    const HistorySeries *series;
    const Chronicle *chronicle;
    Trend trend;
} Shown;

typedef struct {
    const Commit *commits;
    /* Each has at least one sighting. */
    VECTOR(Shown) series;
    /* The text lists every measured commit too. */
    bool has_levels;
} Exhibit;

void show_text(FILE *out, const Exhibit *exhibit);
void show_csv(FILE *out, const Exhibit *exhibit);
void show_json(FILE *out, const Exhibit *exhibit);
/* The members of that JSON object, fit for a page's script. */
void show_json_members(FILE *out, const Exhibit *exhibit);

#endif
