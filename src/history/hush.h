/* Keeping the output of dozens of builds from burying a search's progress. */
#ifndef HISTORY_HUSH_H
#define HISTORY_HUSH_H

#include "base/map.h"

/* The caller sets the path, or leaves it NULL to let everything through, and zeroes the rest. */
typedef struct {
    const char *path;
    /* While it is open: where standard error was. */
    int saved;
    Map warnings;
} Hush;

/* Sends standard error, ours and our commands', to the file. */
void hush_begin(Hush *hush);
/* Gives it back, and passes on our tools' new warnings, and the end of the output if asked. */
void hush_end(Hush *hush, bool shows_end);
void hush_release(Hush *hush);

#endif
