#include "base/spool.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"

/* scripts/fuzz makes it small, which is quicker there and reaches the file. */
#ifndef SPOOL_RESIDENT_SIZE
#define SPOOL_RESIDENT_SIZE (8 << 20)
#endif

enum { RESIDENT_SIZE = SPOOL_RESIDENT_SIZE, TAIL_SIZE = RESIDENT_SIZE / 32 };

/* Offsets below RESIDENT_SIZE are in memory. The file holds the rest, less that much, but for a
 * tail that waits until it is worth a system call. */
struct Spool {
    pthread_mutex_t lock;
    char *resident, *tail;
    uint64_t resident_length, file_length, tail_length;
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
    spool->resident = memory_check(malloc(RESIDENT_SIZE + TAIL_SIZE));
    spool->tail = spool->resident + RESIDENT_SIZE;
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

static void write_out(Spool *spool, Text bytes)
{
    if (!spool->file_length && bytes.length)
        open_file(spool);
    for (size_t done = 0; done < bytes.length && !spool->failure;) {
        ssize_t count = write(spool->descriptor, bytes.bytes + done, bytes.length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            spool->failure = errno;
    }
    spool->file_length += bytes.length;
}

static uint64_t append_to_file(Spool *spool, Text bytes)
{
    uint64_t offset = RESIDENT_SIZE + spool->file_length + spool->tail_length;
    if (bytes.length > TAIL_SIZE - spool->tail_length) {
        write_out(spool, (Text){spool->tail, spool->tail_length});
        spool->tail_length = 0;
    }
    if (bytes.length > TAIL_SIZE) {
        write_out(spool, bytes);
    } else {
        memcpy(spool->tail + spool->tail_length, bytes.bytes, bytes.length);
        spool->tail_length += bytes.length;
    }
    return offset;
}

SpoolSpan spool_append(Spool *spool, Text bytes)
{
    pthread_mutex_lock(&spool->lock);
    SpoolSpan span = {spool->resident_length, bytes.length};
    bool is_resident = bytes.length <= RESIDENT_SIZE - spool->resident_length;
    if (is_resident)
        spool->resident_length += bytes.length;
    else
        span.offset = append_to_file(spool, bytes);
    pthread_mutex_unlock(&spool->lock);
    if (is_resident)
        memcpy(spool->resident + span.offset, bytes.bytes, bytes.length);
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
    if (span.offset >= RESIDENT_SIZE + spool->file_length) {
        memcpy(bytes, spool->tail + (span.offset - RESIDENT_SIZE - spool->file_length),
               span.length);
        return true;
    }
    ssize_t count =
        pread(spool->descriptor, bytes, span.length, (off_t)(span.offset - RESIDENT_SIZE));
    return (uint64_t)count == span.length ||
           FAIL(error, "cannot read back a temporary file in %s: %s", temporary_directory(),
                strerror(count < 0 ? errno : EIO));
}
