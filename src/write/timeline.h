/* A build's jobs in time, as a picture in a page that needs no script. */
#ifndef WRITE_TIMELINE_H
#define WRITE_TIMELINE_H

#include "explain/waiting.h"

/* There is at least one job. */
void timeline_write(FILE *out, const Waiting *waiting);

#endif
