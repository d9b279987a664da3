/* Bytes that come block by block: from a file, from memory, or out of another stream. */
#ifndef BASE_STREAM_H
#define BASE_STREAM_H

#include <stdatomic.h>

#include "base/spool.h"

enum { STREAM_BLOCK_SIZE = 64 * 1024 };

/* A kind of stream is a struct that begins with this one. */
typedef struct Stream {
    /* Gives the block at `fetched`, which lasts until the next call. Empty at the end. */
    Text (*fetch)(struct Stream *stream);
    void (*release)(struct Stream *stream);
    /* It can fetch from anywhere, and has a `size`. */
    bool can_seek;
    uint64_t size, fetched;
    /* If set, what is fetched is counted there too. */
    atomic_size_t *tally;

    Text unread;
    Buffer gathered;
    bool at_end;
    /* Why it ended early; otherwise empty. */
    char failure[512];
} Stream;

/* `size` is that of the kind's struct. */
void *stream_new(size_t size, Text (*fetch)(Stream *), void (*release)(Stream *));
void stream_free(Stream *stream);
/* Ends the stream, and gives an empty block. The first failure is the one that is kept. */
Text stream_fail(Stream *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Gives up to `most` bytes, which last until the next call. Empty at the end. */
Text stream_take(Stream *stream, size_t most);
/* Shows at least `wanted` bytes, or all that are left, and consumes none. */
Text stream_peek(Stream *stream, size_t wanted);
/* Puts back what was last read from the same input. */
void stream_put_back(Stream *stream, Text bytes);
/* Passes over up to `most` bytes. */
void stream_skip(Stream *stream, uint64_t most);
/* For one that can seek. */
void stream_seek(Stream *stream, uint64_t position);
uint64_t stream_position(const Stream *stream);

/* Opens a file to read, or standard input for "-". -1 on failure, with errno set. */
int descriptor_open(const char *path);

/* The bytes are borrowed. */
Stream *stream_of_bytes(Text bytes);
/* Takes the descriptor, and reads on from where it is. */
Stream *stream_of_descriptor(int descriptor);
/* A regular file, or standard input for "-" if it is one, from its start. */
Stream *stream_of_file(const char *path);

/* All of a stream that can be read only once, kept in a spool to be read many times. */
typedef struct {
    Spool *spool;
    VECTOR(SpoolSpan) blocks;
    uint64_t size;
} StreamCopy;

/* Release the copy whether or not this fails. */
bool stream_copy(StreamCopy *copy, Stream *stream, Error *error);
Stream *stream_of_copy(const StreamCopy *copy);
void stream_copy_release(StreamCopy *copy);

#endif
