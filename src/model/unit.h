/* The base units that every value is kept in. */
#ifndef MODEL_UNIT_H
#define MODEL_UNIT_H

#include "base/amount.h"

typedef enum { UNIT_SECONDS, UNIT_BYTES, UNIT_COUNT, UNIT_RATE } Unit;

/* A unit as someone wrote it: so many billionths of a base unit. */
typedef struct {
    Unit base;
    Amount size;
} ScaledUnit;

const char *unit_name(Unit unit);
/* Reads a base unit, or a multiple with one meaning: ms and MiB, but not MB. */
bool unit_parse(const char *name, ScaledUnit *unit);
/* As unit_parse, and the names that other programs write too: kB, MB and GB, which are powers of
 * 1000, and words such as "seconds". */
bool unit_parse_loosely(const char *name, ScaledUnit *unit);
/* Adds every name that unit_parse reads, for a message. */
void unit_list(Buffer *out);
/* Converts a value to the base unit. False if it is then out of range. */
bool unit_convert(ScaledUnit unit, Amount *value);
/* Reads a time with its unit, such as "100ms", "1.5 s" or "10min". Zero needs none. */
bool unit_parse_duration(const char *text, Amount *seconds);

#endif
