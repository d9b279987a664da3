/* Compressed streams and archives, through libarchive. Nothing here writes a file. Without the
 * library, nothing is identified, and all the rest fails. */
#ifndef BASE_UNPACK_H
#define BASE_UNPACK_H

#include "base/stream.h"

#define UNPACK_LEFT_OUT \
    "archives and compressed files are left out of this build, which was made without libarchive"

typedef enum { PACKING_NONE, PACKING_COMPRESSED, PACKING_ARCHIVE } Packing;

/* False for the opening of a text, which need not be shown to the library. */
bool unpack_may_apply(Text opening);
/* Consumes nothing. An archive may be compressed too. */
Packing unpack_identify(Stream *stream);
/* Takes a stream, and gives what it was before it was compressed. That fails if it never was. */
Stream *unpack_decompress(Stream *stream);

/* Where an archive's bytes come from. Each call gives them from the start. */
typedef struct {
    Stream *(*open)(void *context);
    void *context;
} ArchiveOrigin;

typedef struct {
    /* These last until the cursor moves. A link has a target, and anything else NULL. */
    const char *path, *target;
    /* As in a DirectoryEntry. A hard link is DT_REG. */
    int type;
} MemberHeader;

/* A place in an archive, which moves only forward. Threads may each have their own. */
typedef struct ArchiveCursor ArchiveCursor;

/* It stands before the first member. */
ArchiveCursor *cursor_new(ArchiveOrigin origin);
void cursor_free(ArchiveCursor *cursor);
/* False after the last member, and on failure, when `header` has a path if a member is at fault. */
bool cursor_next(ArchiveCursor *cursor, MemberHeader *header);
/* The next block of the member's contents. Empty at their end, and on failure. */
Text cursor_read(ArchiveCursor *cursor);
/* Passes over the rest of the contents, which checks them, and gives their whole size. */
uint64_t cursor_check(ArchiveCursor *cursor);
/* What went wrong, or NULL. */
const char *cursor_failure(const ArchiveCursor *cursor);

#endif
