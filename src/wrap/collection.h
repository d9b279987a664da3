/* The directory that a wrapped build is collected into. Only what we made is ever deleted. */
#ifndef WRAP_COLLECTION_H
#define WRAP_COLLECTION_H

#include "base/error.h"
#include "base/text.h"

typedef enum { COLLECT_FRESH, COLLECT_APPEND, COLLECT_REPLACE } CollectMode;

typedef struct {
    char *path; /* absolute */
    int lock;   /* held until the collection is closed */
    unsigned next_run;
} Collection;

/* Makes or takes over the directory. Close it whether or not this fails. */
bool collection_open(Collection *collection, const char *path, CollectMode mode, Error *error);
/* Makes the next run-N, and sets `directory` to its absolute path. */
bool collection_add_run(Collection *collection, Buffer *directory, Error *error);
void collection_close(Collection *collection);

/* Deletes the files below a run's directory, except its marker. Directories stay. */
bool run_directory_clear(const char *directory, Error *error);
/* Whether the build wrote any file there itself. */
bool run_directory_has_files(const char *directory);
/* Deletes whatever is there first. */
bool directory_make_afresh(const char *path, Error *error);

#endif
