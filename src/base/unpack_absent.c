/* What stands in for unpack.c where there is no libarchive. */
#include "base/unpack.h"

#ifndef HAVE_LIBARCHIVE

Packing unpack_identify(Stream *stream)
{
    (void)stream;
    return PACKING_NONE;
}

Stream *unpack_decompress(Stream *stream)
{
    stream->unread = stream_fail(stream, UNPACK_LEFT_OUT);
    return stream;
}

ArchiveCursor *cursor_new(ArchiveOrigin origin)
{
    (void)origin;
    return NULL;
}

void cursor_free(ArchiveCursor *cursor)
{
    (void)cursor;
}

bool cursor_next(ArchiveCursor *cursor, MemberHeader *header)
{
    (void)cursor;
    *header = (MemberHeader){0};
    return false;
}

Text cursor_read(ArchiveCursor *cursor)
{
    (void)cursor;
    return text_of("");
}

uint64_t cursor_check(ArchiveCursor *cursor)
{
    (void)cursor;
    return 0;
}

const char *cursor_failure(const ArchiveCursor *cursor)
{
    (void)cursor;
    return UNPACK_LEFT_OUT;
}

#endif
