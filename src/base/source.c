#include "base/source.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static ssize_t read_stream(Stream *stream, char *bytes, size_t most)
{
    Text block = stream_take(stream, most);
    memcpy(bytes, block.bytes, block.length);
    if (block.length || !*stream->failure)
        return (ssize_t)block.length;
    errno = EIO;
    return -1;
}

static void read_once(Source *source, size_t most)
{
    if (source->read_size && most > source->read_size)
        most = source->read_size;
    char *end = source->bytes + source->length;
    ssize_t count = source->stream ? read_stream(source->stream, end, most)
                                   : read(source->descriptor, end, most);
    if (count > 0) {
        source->length += (size_t)count;
        if (source->tally)
            atomic_fetch_add(source->tally, (size_t)count);
    } else if (count == 0 || errno != EINTR) {
        source->at_end = true;
        source->read_errno = count ? errno : 0;
    }
    source->bytes[source->length] = '\0';
}

static void reset(Source *source, const char *name)
{
    *source = (Source){
        .name = string_is(name, "-") ? "standard input" : name,
        .bytes = source->bytes ? source->bytes : memory_zeroed(SOURCE_CAPACITY + SOURCE_PADDING, 1),
        .read_size = source->read_size,
        .tally = source->tally,
        .descriptor = -1,
    };
    source->bytes[0] = '\0';
}

static bool load_opening(Source *source, size_t wanted, Error *error)
{
    while (source->length < wanted && !source->at_end)
        read_once(source, wanted - source->length);
    if (text_starts_with(source_window(source), BYTE_ORDER_MARK)) {
        source_drop(source, strlen(BYTE_ORDER_MARK));
        source->columns_dropped = 0;
    }
    if (source_check(source, error))
        return true;
    source_close(source);
    return false;
}

bool source_open(Source *source, const char *path, size_t wanted, Error *error)
{
    reset(source, path);
    source->descriptor = descriptor_open(path);
    if (source->descriptor < 0)
        return FAIL(error, "%s: cannot open: %s", source->name, strerror(errno));
    return load_opening(source, wanted, error);
}

bool source_open_stream(Source *source, const char *name, Stream *stream, size_t wanted,
                        Error *error)
{
    reset(source, name);
    source->stream = stream;
    return load_opening(source, wanted, error);
}

Stream *source_detach(Source *source)
{
    Stream *stream = source->stream ? source->stream : stream_of_descriptor(source->descriptor);
    if (!source->stream)
        stream->fetched = source->length;
    stream_put_back(stream, source_window(source));
    source->stream = NULL;
    source->descriptor = -1;
    return stream;
}

void source_fill(Source *source, size_t wanted)
{
    while (source->length < wanted && source->length < SOURCE_CAPACITY && !source->at_end)
        read_once(source, SOURCE_CAPACITY - source->length);
}

/* How many lines end before `at`, and how many bytes of its own line precede it. */
static void locate(const Source *source, const char *at, size_t *lines, size_t *columns)
{
    const char *line = source->bytes;
    size_t ended = 0;
    for (const char *end; (end = memchr(line, '\n', (size_t)(at - line))); line = end + 1)
        ended++;
    *lines = source->lines_dropped + ended;
    *columns = (ended ? 0 : source->columns_dropped) + (size_t)(at - line);
}

void source_drop(Source *source, size_t count)
{
    locate(source, source->bytes + count, &source->lines_dropped, &source->columns_dropped);
    source->length -= count;
    memmove(source->bytes, source->bytes + count, source->length + 1);
}

void source_next_window(Source *source)
{
    source->length = 0;
    source->bytes[0] = '\0';
    source_fill(source, 1);
}

bool source_check(const Source *source, Error *error)
{
    if (!source->read_errno)
        return true;
    return source->stream
               ? FAIL(error, "%s: %s", source->name, source->stream->failure)
               : FAIL(error, "%s: cannot read: %s", source->name, strerror(source->read_errno));
}

bool source_check_rest(Source *source, uint64_t most, Error *error)
{
    if (!source->stream)
        return true;
    stream_skip(source->stream, most);
    source->read_errno = *source->stream->failure ? EIO : 0;
    return source_check(source, error);
}

void source_error(const Source *source, const char *at, const char *problem, Error *error)
{
    size_t lines;
    size_t columns;
    locate(source, at, &lines, &columns);
    if (source_check(source, error))
        error_format(error, "%s:%zu:%zu: %s", source->name, lines + 1, columns + 1, problem);
}

void source_close(Source *source)
{
    if (source->name && source->descriptor >= 0)
        close(source->descriptor);
    stream_free(source->stream);
    source->descriptor = -1;
    source->stream = NULL;
}

void source_release(Source *source)
{
    source_close(source);
    free(source->bytes);
    *source = (Source){0};
}
