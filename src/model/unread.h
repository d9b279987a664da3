/* Which of a project's source files no compile of a build read. That tells a source that was
 * deleted, renamed or taken into another compile from one that was merely not compiled. */
#ifndef MODEL_UNREAD_H
#define MODEL_UNREAD_H

#include "base/words.h"

/* In records, the list is the note of a job with this variant and the status JOB_RUN_COMMAND. */
#define UNREAD_VARIANT "unread"

/* A list has digests of names, which are as manifest_relative gives them. The root's is "". */
typedef enum {
    /* All that lies below this directory was looked at. */
    UNREAD_SEARCHED = 'd',
    /* A source that was not read, or a directory that was not entered. */
    UNREAD_PRESENT = 'f',
    /* A source that was read. */
    UNREAD_READ = 'r',
} UnreadMark;

bool unread_is_source(const char *name);
void unread_add(Buffer *list, UnreadMark mark, Text name);
/* Whether the list shows that a source is gone, or that some compile read it. */
bool unread_accounts_for(const char *list, const char *name);
/* How many sources one build read that another left unread. Each has a list for each shard. */
size_t unread_count_dropped(const Words *earlier, const Words *later);

#endif
