/* The repository around the working directory, and the two commits to compare. */
#ifndef PR_REVISIONS_H
#define PR_REVISIONS_H

#include "judge/comparison.h"
#include "pr/command.h"

typedef struct {
    const char *root;
    /* The working directory below it: "" or "dir/". */
    const char *prefix;
} Repository;

/* As the user named them; NULL for the default. */
typedef struct {
    const char *base, *head, *target;
} RevisionNames;

bool repository_find(Repository *repository, Runner *runner, Error *error);
/* `root` may be NULL for the working directory. */
bool repository_is_shallow(const char *root, Runner *runner);
/* Adds to an error about something that history lacks, and gives false. In a shallow clone, the
 * advice is to fetch. */
bool revision_advise(Runner *runner, const char *advice, Error *error);
/* Sets one commit's full name. */
bool revision_resolve(Runner *runner, const char *name, const char *advice, const char **commit,
                      Error *error);
/* Sets the commits' full names, and says which they are. */
bool revisions_resolve(const RevisionNames *names, const char *commits[SIDE_COUNT], Runner *runner,
                       Error *error);

#endif
