/* The temporary directory that holds a run's checkouts, each two levels down. */
#ifndef PR_WORKSPACE_H
#define PR_WORKSPACE_H

#include "base/error.h"
#include "base/text.h"

/* Zeroed is not open. */
typedef struct {
    /* Absolute, and without links. */
    const char *path;
    /* The file that names it, for the run that follows a killed one. NULL if that run is to look
     * for it in TMPDIR. */
    const char *record;
    int lock;
    bool is_kept;
} Workspace;

/* Close it whether or not this fails. */
bool workspace_open(Workspace *workspace, const char *record, bool is_kept, Arena *arena,
                    Error *error);
/* Deletes it, or says where it is kept. Its path stays valid. */
void workspace_close(Workspace *workspace);
/* Deletes the one that a killed run left, once that run's commands have ended. */
void workspace_clear_abandoned(const char *record);

/* Adds `text`, with each path into a checkout made relative to that checkout. */
void workspace_hide(const Workspace *workspace, const char *text, Buffer *out);

/* As tree_remove. Some builds leave directories that may not be written. */
bool tree_remove_by_force(const char *path);
/* False if another process still holds the lock after so long. */
bool lock_take(int descriptor, unsigned milliseconds);

#endif
