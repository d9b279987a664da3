/* What the JSON and the tables of any other compiler share: where they are looked for, and how
 * units are written. */
#ifndef COMPILERS_GENERIC_COMMON_H
#define COMPILERS_GENERIC_COMMON_H

#include "read/pattern_cache.h"
#include "read/reader.h"

/* Whether the file is where such stats are read: named, or written by a wrapped build. The
 * reader's state must be a PatternCache, here and below. */
bool generic_is_expected(Reader *reader);
/* Begins a job. Without a file it is the stats file's own path, and without a module the file's
 * directory. */
Job *generic_begin_job(Reader *reader, const char *module, const char *file);
/* Adds a value in its base unit. The root pass may be in any letter case. */
void generic_add(Reader *reader, const char *pass, const char *metric, Unit unit, Amount value);

/* A unit that may not have been stated. */
typedef struct {
    bool is_known;
    ScaledUnit scale;
} StatedUnit;

/* Reads the name of a unit. */
StatedUnit generic_unit(Text name);
/* Takes the unit off a name such as "time (ms)", "rss[MB]" or "parse_ms". */
StatedUnit generic_split_name(Reader *reader, Text *name);
/* Takes the unit off a value such as "12ms" or "3,5 MB". */
StatedUnit generic_split_value(Reader *reader, Text *value);
/* Sets `out` to `name` in lower case. */
void generic_lower(Buffer *out, Text name);

#define GENERIC_UNITS "ns, us, ms, s, B, kB, MB, GB, KiB, MiB, GiB, count and 1/s"

#endif
