/* A line of progress on a terminal. It has the last row to itself, so that the output of a build
 * scrolls above it undisturbed. Where standard error is no terminal, nothing is shown. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <pthread.h>

#include "base/amount.h"

typedef struct {
    /* Called on another thread, a few times a second. */
    void (*describe)(void *context, Buffer *line);
    void *context;
    /* Nothing else is printed meanwhile, so the line is where the cursor is. It waits a moment
     * before it appears, and an empty one leaves the last as it is. */
    bool is_alone;

    bool is_shown;
    pthread_t thread;
    int wake[2];
} Progress;

void progress_show(Progress *progress);
/* Gives the row back. */
void progress_hide(Progress *progress);
/* Adds "about 2:05 left". */
void progress_add_time_left(Buffer *line, Amount seconds);

#endif
