/* How far a long read has come, on a terminal. */
#ifndef LOAD_METER_H
#define LOAD_METER_H

#include <stdatomic.h>

#include "base/progress.h"

/* Zeroed is hidden. */
typedef struct {
    atomic_size_t files_found, files_read, bytes;
    size_t sum_shown;
    Progress progress;
} Meter;

void meter_show(Meter *meter);
/* Erases it. */
void meter_hide(Meter *meter);
/* Where to count the bytes that are read; NULL if nobody would see. */
atomic_size_t *meter_bytes(Meter *meter);
void meter_count_file(Meter *meter);

#endif
