#include "base/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void *stream_new(size_t size, Text (*fetch)(Stream *), void (*release)(Stream *))
{
    Stream *stream = memory_zeroed(1, size);
    stream->fetch = fetch;
    stream->release = release;
    stream->unread = text_of("");
    return stream;
}

void stream_free(Stream *stream)
{
    if (!stream)
        return;
    if (stream->release)
        stream->release(stream);
    buffer_release(&stream->gathered);
    free(stream);
}

Text stream_fail(Stream *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!*stream->failure)
        vsnprintf(stream->failure, sizeof stream->failure, format, arguments);
    va_end(arguments);
    stream->at_end = true;
    return text_of("");
}

static Text fetch_block(Stream *stream)
{
    Text block = stream->at_end ? text_of("") : stream->fetch(stream);
    stream->at_end |= !block.length;
    stream->fetched += block.length;
    if (stream->tally)
        atomic_fetch_add(stream->tally, block.length);
    return block;
}

Text stream_take(Stream *stream, size_t most)
{
    Text *unread = &stream->unread;
    if (!unread->length) {
        buffer_release(&stream->gathered);
        *unread = fetch_block(stream);
    }
    Text taken = {unread->bytes, unread->length < most ? unread->length : most};
    *unread = (Text){unread->bytes + taken.length, unread->length - taken.length};
    return taken;
}

void stream_put_back(Stream *stream, Text bytes)
{
    Buffer joined = {0};
    buffer_add(&joined, bytes);
    buffer_add(&joined, stream->unread);
    buffer_release(&stream->gathered);
    stream->gathered = joined;
    stream->unread = buffer_text(&joined);
}

Text stream_peek(Stream *stream, size_t wanted)
{
    if (stream->unread.length >= wanted || stream->at_end)
        return stream->unread;
    stream_put_back(stream, text_of(""));
    while (stream->gathered.length < wanted && !stream->at_end)
        buffer_add(&stream->gathered, fetch_block(stream));
    return stream->unread = buffer_text(&stream->gathered);
}

void stream_skip(Stream *stream, uint64_t most)
{
    for (size_t taken; most && (taken = stream_take(stream, most).length);)
        most -= taken;
}

uint64_t stream_position(const Stream *stream)
{
    return stream->fetched - stream->unread.length;
}

void stream_seek(Stream *stream, uint64_t position)
{
    stream->fetched = position < stream->size ? position : stream->size;
    stream->unread.length = 0;
    stream->at_end = *stream->failure;
}

typedef struct {
    Stream stream;
    const char *bytes;
} BytesStream;

static Text fetch_bytes(Stream *stream)
{
    return (Text){((BytesStream *)stream)->bytes + stream->fetched, stream->size - stream->fetched};
}

Stream *stream_of_bytes(Text bytes)
{
    BytesStream *own = stream_new(sizeof *own, fetch_bytes, NULL);
    own->bytes = bytes.bytes;
    own->stream.size = bytes.length;
    return &own->stream;
}

typedef struct {
    Stream stream;
    int descriptor;
    char block[STREAM_BLOCK_SIZE];
} FileStream;

static Text fetch_from_file(Stream *stream)
{
    FileStream *own = (FileStream *)stream;
    ssize_t count;
    do
        count = stream->can_seek
                    ? pread(own->descriptor, own->block, sizeof own->block, (off_t)stream->fetched)
                    : read(own->descriptor, own->block, sizeof own->block);
    while (count < 0 && errno == EINTR);
    return count < 0 ? stream_fail(stream, "cannot read: %s", strerror(errno))
                     : (Text){own->block, (size_t)count};
}

static void close_file(Stream *stream)
{
    int descriptor = ((FileStream *)stream)->descriptor;
    if (descriptor >= 0)
        close(descriptor);
}

Stream *stream_of_descriptor(int descriptor)
{
    FileStream *own = stream_new(sizeof *own, fetch_from_file, close_file);
    own->descriptor = descriptor;
    return &own->stream;
}

int descriptor_open(const char *path)
{
    return string_is(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
}

Stream *stream_of_file(const char *path)
{
    struct stat status = {0};
    int descriptor = descriptor_open(path);
    int failure = descriptor < 0 || fstat(descriptor, &status) != 0 ? errno : 0;
    Stream *stream = stream_of_descriptor(descriptor);
    stream->can_seek = true;
    stream->size = (uint64_t)status.st_size;
    if (failure)
        stream_fail(stream, "cannot open: %s", strerror(failure));
    return stream;
}

bool stream_copy(StreamCopy *copy, Stream *stream, Error *error)
{
    *copy = (StreamCopy){.spool = spool_new()};
    /* Every block but the last is whole, so that a position gives its block. */
    while (spool_check(copy->spool, error)) {
        if (!stream_peek(stream, STREAM_BLOCK_SIZE).length)
            return !*stream->failure || FAIL(error, "%s", stream->failure);
        Text block = stream_take(stream, STREAM_BLOCK_SIZE);
        VECTOR_PUSH(copy->blocks, spool_append(copy->spool, block));
        copy->size += block.length;
    }
    return false;
}

typedef struct {
    Stream stream;
    const StreamCopy *copy;
    char block[STREAM_BLOCK_SIZE];
} CopyStream;

static Text fetch_from_copy(Stream *stream)
{
    CopyStream *own = (CopyStream *)stream;
    if (stream->fetched == stream->size)
        return text_of("");
    SpoolSpan span = own->copy->blocks.items[stream->fetched / STREAM_BLOCK_SIZE];
    size_t offset = stream->fetched % STREAM_BLOCK_SIZE;
    Error error;
    return spool_read(own->copy->spool, span, own->block, &error)
               ? (Text){own->block + offset, span.length - offset}
               : stream_fail(stream, "%s", error.text);
}

Stream *stream_of_copy(const StreamCopy *copy)
{
    CopyStream *own = stream_new(sizeof *own, fetch_from_copy, NULL);
    own->copy = copy;
    own->stream.can_seek = true;
    own->stream.size = copy->size;
    return &own->stream;
}

void stream_copy_release(StreamCopy *copy)
{
    spool_free(copy->spool);
    free(copy->blocks.items);
}
