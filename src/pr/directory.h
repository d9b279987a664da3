/* The output directory, and the comment in it. One run has it at a time. */
#ifndef PR_DIRECTORY_H
#define PR_DIRECTORY_H

#include "judge/comparison.h"

#define RESULTS_MARKER "stats-pr.txt"
#define COMMENT_FILE "comment.md"
#define DATA_DIRECTORY "data"
/* While a run lasts, this names its workspace. */
#define WORKSPACE_RECORD "checkouts.txt"

typedef struct {
    /* As the user gave it. */
    const char *name;
    /* Absolute. NULL unless it is ours to write. */
    const char *path;
    int lock;
    Arena arena;
} Directory;

/* Makes or takes over the directory, puts "did not finish" in place of any earlier verdict, and
 * clears up after a killed run. Close it whether or not this fails. */
bool directory_open(Directory *directory, const char *name, Error *error);
void directory_close(Directory *directory);
/* Whether an earlier run made it. */
bool directory_is_ours(const char *name);
const char *directory_file(Directory *directory, const char *name);

/* Fails if an earlier run left measurements. */
bool directory_check_unused(Directory *directory, Error *error);
/* Deletes what an earlier run measured, and records this one's commits. */
bool directory_start_afresh(Directory *directory, const char *const commits[SIDE_COUNT],
                            Error *error);

/* If this fails, it leaves no comment at all. */
bool directory_write_comment(Directory *directory, Text text, Error *error);
/* A comment for a head that does not build, or else for trouble. */
bool directory_write_failure(Directory *directory, bool is_regression, const char *reason,
                             Error *error);

#endif
