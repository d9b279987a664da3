/* What the user asked for. Strings are NULL where they did not say. */
#ifndef PR_REQUEST_H
#define PR_REQUEST_H

#include "pr/revisions.h"

typedef struct {
    /* Both may be empty. */
    const char *name, *flags;
} Config;

/* How to build and measure any two commits. */
typedef struct {
    const char *const *build;
    const char *prepare, *toolchain, *workload;
    bool wants_submodules, replays;
    unsigned repeats;
    Words collect_options, replay_options;
} Recipe;

typedef struct {
    const char *directory, *artifact_url;
    /* For the history. */
    const char *fetch_remote, *push_remote;
    bool replaces, keeps, records;
    RevisionNames revisions;
    Recipe recipe;
    /* At least one, once the request is settled. */
    VECTOR(Config) configs;
    Words compare_options;
    Arena arena;
} Request;

/* Reads NAME=FLAGS. */
bool request_add_config(Request *request, const char *text, Error *error);
/* Checks that its parts agree, and adds the default configuration. */
bool request_settle(Request *request, Error *error);
void request_release(Request *request);

#endif
