/* The whole job for a pull request: measuring two revisions, and writing the comment. */
#ifndef PR_PULL_REQUEST_H
#define PR_PULL_REQUEST_H

#include "pr/measure.h"

/* What the stored history has to do with a check. */
typedef struct {
    /* Paragraphs for the comment, or "". */
    const char *(*describe)(const Request *request, const Bench *bench);
    /* Stores the comparison of each configuration. */
    bool (*record)(const Request *request, const Bench *bench, const Measured *measured,
                   Error *error);
} HistoryHooks;

/* Gives the exit status, having said what went wrong. `interruption` gets the signal that asked
 * us to stop, or 0. */
int pull_request_check(const Request *request, const HistoryHooks *hooks, int *interruption);
/* For a command line that cannot be used: leaves the reason as the comment in that directory. */
void pull_request_refuse(const char *directory_name, const char *reason);

#endif
