/* An archive as a directory, whose members any thread may open in any order.
 * A path here begins with the archive's own name, as "old.zip/run-1/a.json" does. */
#ifndef INPUT_BUNDLE_H
#define INPUT_BUNDLE_H

#include "base/map.h"
#include "input/members.h"

typedef struct Bundle Bundle;

/* The contents of some members, in memory. Zeroed is empty. */
typedef struct {
    Map by_place;
    Arena arena;
} Holding;

typedef struct {
    const char *path;
    /* The archive that it lies in, if any. */
    Bundle *outer;
    /* Set if it cannot be opened again, as a pipe cannot. It is then copied as it is. */
    Stream *once;
    /* If set, counts the bytes of the first reading. */
    atomic_size_t *tally;
} BundleOrigin;

/* Reads all of the archive, and so finds any damage before a member is used. NULL on failure. */
Bundle *bundle_new(const char *name, BundleOrigin origin, Error *error);
/* Before the one that it lies in. */
void bundle_free(Bundle *bundle);
const char *bundle_name(const Bundle *bundle);
const Members *bundle_members(const Bundle *bundle);
/* A path as its members have it. */
const char *bundle_inner_path(const Bundle *bundle, const char *path);
/* The regular file that a path leads to, or NULL. */
const Member *bundle_file(const Bundle *bundle, const char *path);

/* A member that is not held is reached by reading the archive up to it, which is quick only in the
 * order of their contents. `held` may be NULL. */
Stream *bundle_open(Bundle *bundle, const char *path, const Holding *held);
void bundle_hold(Bundle *bundle, const Member *member, Holding *holding);
/* Closes what it keeps open for the next member. */
void bundle_rest(Bundle *bundle);

void holding_release(Holding *holding);

#endif
