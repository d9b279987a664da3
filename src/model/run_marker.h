/* The file in a run-N directory that says how that repetition ended. */
#ifndef MODEL_RUN_MARKER_H
#define MODEL_RUN_MARKER_H

#include "base/source.h"
#include "model/account.h"
#include "model/job.h"

/* A repetition is unfinished until its marker is rewritten, so a kill needs no handler. */
typedef enum { RUN_UNFINISHED, RUN_COMPLETE, RUN_FAILED, RUN_STATE_COUNT } RunState;

typedef struct {
    RunState state;
    int exit_status;  /* of a failed build */
    const char *root; /* where the build ran */
    /* Those that hold for all its jobs; otherwise NULL. */
    const char *settings[SETTING_COUNT];
    Account account;
    /* The list of model/unread.h, or NULL. */
    const char *unread;
} RunMarker;

/* Reads N from a name "run-N". */
bool run_number(Text name, unsigned *number);
bool run_marker_write(const char *directory, const RunMarker *marker, Error *error);
/* `path` is the marker itself. Its root is copied into the arena. */
bool run_marker_read(const char *path, RunMarker *marker, Arena *arena, Error *error);
bool run_marker_read_source(Source *source, RunMarker *marker, Arena *arena, Error *error);

#endif
