/* The names in an archive, as a tree. Paths here are below the archive, with "" for its top. */
#ifndef INPUT_MEMBERS_H
#define INPUT_MEMBERS_H

#include "base/files.h"
#include "base/unpack.h"

typedef struct {
    const char *path, *target;
    uint64_t size;
    /* Its place in the archive, and that of its contents, which differs for a hard link. */
    uint32_t place, contents;
    int type;
} Member;

/* Zeroed is empty. */
typedef struct {
    VECTOR(Member) all;
    /* Most programs give each directory a member. GitHub's gives none. */
    bool lists_directories;
    Arena arena;
    Buffer scratch;
} Members;

/* Adds the next in the archive. The pointer lasts until another is added. */
Member *members_add(Members *members, const MemberHeader *header);
/* Call it after the last. Gives a hard link whose file is missing, or NULL. */
const Member *members_settle(Members *members);
void members_release(Members *members);

/* As directory_read. */
void members_list(const Members *members, const char *directory, Listing *listing);
/* NULL if it is not a member, as a directory need not be. */
const Member *members_find(const Members *members, const char *path);
/* The type of what a path leads to through any links, or DT_UNKNOWN. `file` gets it if it is a
 * regular file, and otherwise NULL. */
int members_follow(const Members *members, const char *path, const Member **file);

#endif
