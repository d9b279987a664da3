/* The lines of the notes, as compiler-stats(5) describes them. */
#ifndef HISTORY_ENTRY_H
#define HISTORY_ENTRY_H

#include "history/chronicle.h"
#include "history/notes.h"
#include "history/series.h"

/* Each gives a line for the note of the newer commit, or of the one that failed. */
const char *entry_of_batch(const HistorySeries *series, const char *base, const Batch *batch,
                           Arena *arena);
const char *entry_of_failure(const HistorySeries *series, const char *failure, Arena *arena);

typedef struct {
    HistorySeries series;
    Chronicle chronicle;
} Track;

typedef VECTOR(Track) Tracks;

/* Reads all that the notes say of some commits. A line that cannot be read gets a warning. */
void tracks_read(Tracks *tracks, const Notes *notes, const Commits *commits);
/* Adds an empty one if there is none. The others may move. */
Track *tracks_get(Tracks *tracks, const HistorySeries *series, const Commits *commits);
void tracks_release(Tracks *tracks);

#endif
