/* Signs that the machine made a command fail: a full file system, or a kill for lack of memory. */
#ifndef PR_HEALTH_H
#define PR_HEALTH_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

typedef struct {
    const char *checkouts, *measurements;
    intmax_t memory_kills;
    /* The first that was seen, or NULL. */
    const char *shortage;
} Health;

/* Starts to watch the file systems of two directories. */
void health_begin(Health *health, const char *checkouts, const char *measurements);
/* Give it a Health while the command runs: what fills the disk may be deleted before the end. */
void health_sample(void *untyped);
/* What went wrong since the beginning, or NULL. */
const char *health_complaint(Health *health);
/* Whether one directory's file system has little room, and another's has much more. */
bool health_is_cramped(const char *path, const char *other);

#endif
