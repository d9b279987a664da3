/* Reading the lines of commit messages that accept a cost, as in "Build-Cost: cpu +8%". */
#ifndef JUDGE_TRAILER_H
#define JUDGE_TRAILER_H

#include "base/amount.h"
#include "base/error.h"

#define TRAILER_KEY "Build-Cost"

typedef enum { COST_CPU, COST_MEMORY, COST_SIZE, COST_COUNTERS, COST_KIND_COUNT } CostKind;

typedef struct {
    /* In a trailer, and in a sentence. */
    const char *name, *words;
    /* A pattern for all that people call it. */
    const char *spellings;
} CostName;

extern const CostName cost_names[COST_KIND_COUNT];

typedef struct {
    bool is_given;
    Amount percent;
    /* NULL where the line is in no commit. */
    const char *author, *commit;
} Ceiling;

/* Zeroed has none. */
typedef struct {
    /* The highest of each kind. */
    Ceiling ceilings[COST_KIND_COUNT];
    Arena arena;
} Trailers;

/* Reads what `git log` prints, or any other text, from a file or "-". Release it in any case. */
bool trailers_read(Trailers *trailers, const char *path, Error *error);
void trailers_release(Trailers *trailers);

#endif
