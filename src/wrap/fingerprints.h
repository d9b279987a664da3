/* What each compile read, and digests of it, so that a replay can tell when it has changed. */
#ifndef WRAP_FINGERPRINTS_H
#define WRAP_FINGERPRINTS_H

#include "base/map.h"
#include "compile/compiler.h"

/* Remembers each path's digest, since compiles share most of what they read. Zeroed is empty. */
typedef struct {
    Map by_path, by_stamp;
} Fingerprints;

/* Writes the list into the compile's place, in place of the compiler's own. `start` is as a
 * manifest has it. The compile's arguments are not kept. */
bool fingerprints_record(Fingerprints *fingerprints, Compile *compile, int64_t start, Error *error);
/* The first path of the list in the compile's place that is no longer as it was, which is the
 * list's own if that is lacking; NULL if all are. */
const char *fingerprints_find_change(Fingerprints *fingerprints, Compile *compile);
/* Adds the paths of that list. Those of directories end in a slash. */
void fingerprints_list(Compile *compile, Words *paths);
/* A file in a replay's own list of dependencies that the place's list lacks, and that has appeared
 * since `start`, such as a header that hides another; or NULL. */
const char *fingerprints_find_newcomer(Compile *compile, const char *list, int64_t start);
uint64_t fingerprints_digest_file(Fingerprints *fingerprints, const char *path);
/* Makes later calls look at each path again. They read only the files that have changed. */
void fingerprints_look_again(Fingerprints *fingerprints);
void fingerprints_release(Fingerprints *fingerprints);

#endif
