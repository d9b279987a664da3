/* The sections and symbols that a build delivers, and those that changed between two builds. The
 * builds are loaded with `wants_details`. */
#ifndef EXPLAIN_SYMBOLS_H
#define EXPLAIN_SYMBOLS_H

#include "judge/finding.h"
#include "merge/repetitions.h"

typedef struct {
    /* A symbol's is that of its family, as in "std::vector<...>::resize". */
    const char *name;
    /* The program, library or object that has most of it. */
    const char *file;
    /* 0 where a side lacks it. */
    int64_t bytes[SIDE_COUNT], copies[SIDE_COUNT];
} SizeRow;

typedef struct {
    const SizeRow *items;
    size_t count;
} SizeRows;

typedef struct {
    /* Every build recorded them. Otherwise there are no rows. */
    bool is_known;
    /* These add up to the code size. */
    SizeRows sections;
    /* Functions and data, and the same bytes by class template, class or namespace. */
    SizeRows symbols, scopes;
} SizeTables;

/* Gives the rows whose bytes changed, the largest rise first. They live in the arena, and their
 * names as long as the registry or the arena. */
bool symbols_compare(const Repetitions sides[SIDE_COUNT], SizeTables *tables, Arena *arena,
                     Error *error);
/* The same for one build, which is the new side. */
bool symbols_list(const Repetitions *build, SizeTables *tables, Arena *arena, Error *error);

#endif
