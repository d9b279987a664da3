/* A schedule as a Chrome trace: a process for each repetition, and a thread for each lane. */
#ifndef WRITE_CHROME_TRACE_H
#define WRITE_CHROME_TRACE_H

#include "merge/schedule.h"

/* Warns of events that lie outside their job, which are left out. Fails only if a spool does. */
bool chrome_trace_write(FILE *out, const Schedule *schedule, Error *error);

#endif
