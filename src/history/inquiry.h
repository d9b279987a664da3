/* The whole job of stats-history: searching a range if asked, and writing what is then known. */
#ifndef HISTORY_INQUIRY_H
#define HISTORY_INQUIRY_H

#include "history/show.h"

typedef struct {
    Request request;
    Search search;
    /* NULL for all that leads to HEAD. */
    const char *range;
    bool only_shows, retries, is_verbose;
    /* In seconds, or 0. */
    Amount time_limit;
    const char *output;
    void (*write)(FILE *out, const Exhibit *exhibit);
} Inquiry;

/* Gives the exit status. `interruption` gets the signal that asked us to stop, or 0. */
int inquiry_run(const Inquiry *inquiry, int *interruption, Error *error);

#endif
