/* Which options differ between the commands of two builds. */
#ifndef EXPLAIN_FLAGS_H
#define EXPLAIN_FLAGS_H

#include "explain/twins.h"

/* Gives each side's own options, in the arena. */
void flags_compare(const TwinsList *list, Flags own[SIDE_COUNT], Arena *arena);

#endif
