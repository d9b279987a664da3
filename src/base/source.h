/* A file, pipe or stream, read through a window of fixed size. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/error.h"
#include "base/stream.h"

enum {
    SOURCE_CAPACITY = 128 * 1024,
    /* The window ends in a NUL, and this many bytes from there on may be loaded. */
    SOURCE_PADDING = 64,
};

/* Zeroed is closed. One Source serves many files in turn. */
typedef struct {
    const char *name; /* for messages */
    char *bytes;
    size_t length;
    size_t read_size; /* the most that one read asks for; 0 for all that fits */
    /* If set, the bytes that are read are counted there too. It stays from file to file. */
    atomic_size_t *tally;
    int descriptor;
    Stream *stream; /* in place of the descriptor */
    int read_errno;
    bool at_end;
    size_t lines_dropped, columns_dropped;
} Source;

/* Opens `path`, or standard input for "-", and loads at least its first `wanted` bytes. A
 * byte-order mark is dropped. */
bool source_open(Source *source, const char *path, size_t wanted, Error *error);
/* The same for a stream, which it takes. */
bool source_open_stream(Source *source, const char *name, Stream *stream, size_t wanted,
                        Error *error);
/* Closes the source, and gives the window and all that follows it. */
Stream *source_detach(Source *source);
/* Reads until the window holds `wanted` bytes, is full, or the input ends. */
void source_fill(Source *source, size_t wanted);
/* Forgets the first `count` bytes of the window. */
void source_drop(Source *source, size_t count);
/* Replaces the window with what follows it, for a reader that counts its own lines: after this,
 * source_error's are wrong. */
void source_next_window(Source *source);
/* Fails if a read did. Readers see a failed read as an early end, so this has the last word. */
bool source_check(const Source *source, Error *error);
/* Passes over up to `most` more bytes of a stream, whose end may show that it was damaged. */
bool source_check_rest(Source *source, uint64_t most, Error *error);
/* Words an error as "name:line:column: problem" for a byte of the window. */
void source_error(const Source *source, const char *at, const char *problem, Error *error);
void source_close(Source *source);
void source_release(Source *source);

static inline Text source_window(const Source *source)
{
    return (Text){source->bytes, source->length};
}

#endif
