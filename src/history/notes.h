/* Git notes as sets of lines. Lines are only ever added, so two versions merge into their union,
 * and the ref moves only from the version that was read. No other ref or file is written. */
#ifndef HISTORY_NOTES_H
#define HISTORY_NOTES_H

#include "base/map.h"
#include "pr/command.h"

#define NOTES_REF "refs/notes/compiler-stats"

/* The caller sets the first group, and zeroes the rest. */
typedef struct {
    /* The repository's directory, or NULL for the working directory. */
    const char *root;
    Runner *runner;

    /* The commit that they were read from, or NULL. */
    const char *tip;
    Map by_commit;
    VECTOR(struct Note *) list;
} Notes;

/* Brings them up to date with the ref. Without it they are empty. */
bool notes_read(Notes *notes, Error *error);
/* In the order of their bytes. NULL if that commit has no note. */
const Words *notes_of(const Notes *notes, const char *commit);
/* The line must outlive the notes. */
bool notes_add(Notes *notes, const char *commit, const char *line, Error *error);
/* Adds the remote's lines to ours. */
bool notes_fetch(Notes *notes, const char *remote, Error *error);
/* Fetches and pushes, until no one else has got between the two. */
bool notes_push(Notes *notes, const char *remote, Error *error);
void notes_release(Notes *notes);

#endif
