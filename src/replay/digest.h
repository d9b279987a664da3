/* What a replay keeps of a compiler's report: records, which are far smaller than a full trace. */
#ifndef REPLAY_DIGEST_H
#define REPLAY_DIGEST_H

#include "store/secrets.h"

typedef struct {
    /* The place that has the manifest and the report, and the one that gets the records. They may
     * be the same. */
    const char *from, *to;
    /* The directories that differ between the sides, each with what is to stand for it. */
    Secrets *renames;
    bool is_paired;
} Digest;

bool digest_report(const Digest *digest, Error *error);
/* Says in a place that its compile has no report, and why. */
bool digest_absence(const char *place, const char *producer, const char *note, Error *error);
/* Moves the records of one place, if it has any, into another. */
void digest_move(const char *from, const char *to);

#endif
