#include "base/spool.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"

enum { RESIDENT_SIZE = 8 << 20 };

/* Offsets below RESIDENT_SIZE are in memory. The file holds the rest, less that much. */
struct Spool {
    pthread_mutex_t lock;
    char *resident;
    uint64_t resident_length, file_length;
    int descriptor;
    int failure; /* an errno */
};

static const char *temporary_directory(void)
{
    const char *directory = getenv("TMPDIR");
    return directory && *directory ? directory : "/tmp";
}

Spool *spool_new(void)
{
    Spool *spool = memory_zeroed(1, sizeof *spool);
    pthread_mutex_init(&spool->lock, NULL);
    spool->resident = memory_check(malloc(RESIDENT_SIZE));
    spool->descriptor = -1;
    return spool;
}

void spool_free(Spool *spool)
{
    if (!spool)
        return;
    if (spool->descriptor >= 0)
        close(spool->descriptor);
    pthread_mutex_destroy(&spool->lock);
    free(spool->resident);
    free(spool);
}

static void open_file(Spool *spool)
{
    Buffer path = {0};
    buffer_format(&path, "%s/" PACKAGE ".XXXXXX", temporary_directory());
    spool->descriptor = mkstemp(path.bytes);
    if (spool->descriptor < 0)
        spool->failure = errno;
    else
        unlink(path.bytes);
    buffer_release(&path);
}

static SpoolSpan reserve(Spool *spool, size_t length)
{
    pthread_mutex_lock(&spool->lock);
    SpoolSpan span = {spool->resident_length, length};
    if (length <= RESIDENT_SIZE - spool->resident_length) {
        spool->resident_length += length;
    } else {
        if (!spool->file_length)
            open_file(spool);
        span.offset = RESIDENT_SIZE + spool->file_length;
        spool->file_length += length;
    }
    pthread_mutex_unlock(&spool->lock);
    return span;
}

SpoolSpan spool_append(Spool *spool, Text bytes)
{
    SpoolSpan span = reserve(spool, bytes.length);
    if (span.offset < RESIDENT_SIZE) {
        memcpy(spool->resident + span.offset, bytes.bytes, bytes.length);
        return span;
    }
    for (size_t done = 0; done < bytes.length && spool->descriptor >= 0;) {
        ssize_t count = pwrite(spool->descriptor, bytes.bytes + done, bytes.length - done,
                               (off_t)(span.offset - RESIDENT_SIZE + done));
        if (count < 0) {
            int failure = errno;
            pthread_mutex_lock(&spool->lock);
            spool->failure = failure;
            pthread_mutex_unlock(&spool->lock);
            break;
        }
        done += (size_t)count;
    }
    return span;
}

bool spool_check(const Spool *spool, Error *error)
{
    return !spool->failure ||
           FAIL(error,
                "cannot write a temporary file in %s: %s; set TMPDIR to a directory with room",
                temporary_directory(), strerror(spool->failure));
}

bool spool_read(const Spool *spool, SpoolSpan span, void *bytes, Error *error)
{
    if (span.offset < RESIDENT_SIZE) {
        memcpy(bytes, spool->resident + span.offset, span.length);
        return true;
    }
    ssize_t count =
        pread(spool->descriptor, bytes, span.length, (off_t)(span.offset - RESIDENT_SIZE));
    return (uint64_t)count == span.length ||
           FAIL(error, "cannot read back a temporary file in %s: %s", temporary_directory(),
                strerror(count < 0 ? errno : EIO));
}
