/* The Swift jobs of some stats directories, read as one build. */
#ifndef SWIFT_SCRIPT_DIRECTORY_H
#define SWIFT_SCRIPT_DIRECTORY_H

#include "merge/repetitions.h"
#include "swift-script/request.h"

/* It must not move once loaded. Release it whether or not loading fails. */
typedef struct {
    const char *name;
    Build build;
    Repetitions repetitions;
    Measurements measurements;
    Buffer scratch;
} Directory;

bool directory_load(Directory *directory, const Request *request, Strings paths, Error *error);
/* Decides which jobs count, and warns of the others. Fails if no repetition is complete. */
bool directory_settle(Directory *directory, const Request *request, Error *error);
/* Loads, checks that there are jobs of the selected modules, and settles. */
bool directory_load_settled(Directory *directory, const Request *request, Strings paths,
                            Error *error);
/* Sets the directory's `measurements` to a job's. */
bool directory_fetch(Directory *directory, const Job *job, Error *error);
void directory_release(Directory *directory);

static inline Strings directory_at(const Request *request, size_t index)
{
    return (Strings){&request->directories.items[index], 1};
}

/* The key that Swift wrote; "" for what the wrapper measured. */
static inline const char *measurement_key(const Measurement *measurement)
{
    return measurement->series->stack;
}

/* Whether it is the wall time of its whole job. */
bool measurement_is_duration(const Measurement *measurement);

#endif
