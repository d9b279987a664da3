/* Append-only storage that keeps a few MiB in memory and the rest in an unnamed temporary file. */
#ifndef BASE_SPOOL_H
#define BASE_SPOOL_H

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

typedef struct Spool Spool;

/* Where some bytes were put. Zeroed is nowhere. */
typedef struct {
    uint64_t offset, length;
} SpoolSpan;

Spool *spool_new(void);
void spool_free(Spool *spool);
/* Any thread may append. A failure shows in spool_check. */
SpoolSpan spool_append(Spool *spool, Text bytes);
bool spool_check(const Spool *spool, Error *error);
/* Copies a span out, once all appending is over. */
bool spool_read(const Spool *spool, SpoolSpan span, void *bytes, Error *error);

#endif
