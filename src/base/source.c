#include "base/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void read_once(Source *source, size_t most)
{
    if (source->read_size && most > source->read_size)
        most = source->read_size;
    ssize_t count = read(source->descriptor, source->bytes + source->length, most);
    if (count > 0) {
        source->length += (size_t)count;
    } else if (count == 0 || errno != EINTR) {
        source->at_end = true;
        source->read_errno = count ? errno : 0;
    }
    source->bytes[source->length] = '\0';
}

bool source_open(Source *source, const char *path, size_t wanted, Error *error)
{
    bool is_stdin = string_is(path, "-");
    *source = (Source){
        .name = is_stdin ? "standard input" : path,
        .bytes = source->bytes ? source->bytes : memory_zeroed(SOURCE_CAPACITY + SOURCE_PADDING, 1),
        .read_size = source->read_size,
        .descriptor = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC),
    };
    source->bytes[0] = '\0';
    if (source->descriptor < 0)
        return FAIL(error, "%s: cannot open: %s", source->name, strerror(errno));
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

bool source_check(const Source *source, Error *error)
{
    return !source->read_errno ||
           FAIL(error, "%s: cannot read: %s", source->name, strerror(source->read_errno));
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
    source->descriptor = -1;
}

void source_release(Source *source)
{
    source_close(source);
    free(source->bytes);
    *source = (Source){0};
}
