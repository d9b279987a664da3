/* Folded stacks as we store them, which other flame graph tools read too:
 *
 *     # compiler-stats folded: metric=time stacks=1 jobs=12 samples=0 unit=us
 *     ExecuteCompiler;Frontend;Source 1520
 *
 * The first line ends in no number, so other tools pass over it. Each other line is a call path
 * and its self cost in one repetition, as a whole number of the unit. To write a tree:
 * folded_put_header of tree_folded_header; then, for each node whose self cost has a folded_value
 * other than 0, its names from the outermost below the root through folded_add_name, with ';'
 * between them, then a space and that value. */
#ifndef STORE_FOLDED_H
#define STORE_FOLDED_H

#include "model/unit.h"

#define FOLDED_MARK "# compiler-stats folded:"

typedef struct {
    const char *metric;
    Unit unit;
    /* How many lines follow, so that a file cut short is not taken for a faster build. */
    size_t stacks;
    /* As in a Tree. */
    size_t jobs;
    Amount samples;
} FoldedHeader;

void folded_put_header(FILE *out, const FoldedHeader *header);
/* A value as a whole number of microseconds, bytes or events, ready for amount_format. */
Amount folded_value(Amount value, Unit unit);
/* What is left of a value once it has been written and read. */
Amount folded_rounded(Amount value, Unit unit);

/* Adds a name, with \xNN for each byte that could be misread, such as ';' and a newline. */
void folded_add_name(Buffer *out, const char *name);
/* Undoes that. */
void folded_add_decoded(Buffer *out, Text name);

#endif
