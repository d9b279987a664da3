#include "base/gzip.h"

#ifdef HAVE_LIBARCHIVE

#define ZLIB_CONST
#include <zlib.h>

/* Added to the window's size, this asks for gzip's header and trailer. */
enum { AS_GZIP = 16 };

typedef struct {
    Stream stream;
    Stream *compressed;
    z_stream zlib;
    bool is_between_files;
    unsigned char block[STREAM_BLOCK_SIZE];
} GzipStream;

static bool has_input(GzipStream *own)
{
    z_stream *zlib = &own->zlib;
    for (;; zlib->next_in++, zlib->avail_in--) {
        if (!zlib->avail_in) {
            Text input = stream_take(own->compressed, STREAM_BLOCK_SIZE);
            zlib->next_in = (const unsigned char *)input.bytes;
            zlib->avail_in = (unsigned)input.length;
        }
        /* bsdtar pads what it writes to a pipe with zeros. */
        if (!zlib->avail_in || !own->is_between_files || *zlib->next_in)
            return zlib->avail_in;
    }
}

static Text fetch(Stream *stream)
{
    GzipStream *own = (GzipStream *)stream;
    z_stream *zlib = &own->zlib;
    zlib->next_out = own->block;
    zlib->avail_out = sizeof own->block;
    while (zlib->avail_out == sizeof own->block) {
        bool is_starved = !has_input(own);
        if (is_starved && *own->compressed->failure)
            return stream_fail(stream, "%s", own->compressed->failure);
        if (is_starved && own->is_between_files)
            break;
        int status = inflate(zlib, Z_NO_FLUSH);
        own->is_between_files = status == Z_STREAM_END;
        if (own->is_between_files)
            inflateReset(zlib);
        else if (status == Z_BUF_ERROR)
            return stream_fail(stream, CUT_OR_DAMAGED "the gzip data ends early");
        else if (status != Z_OK)
            return stream_fail(stream, CUT_OR_DAMAGED "gzip: %s",
                               zlib->msg ? zlib->msg : zError(status));
    }
    return (Text){(const char *)own->block, sizeof own->block - zlib->avail_out};
}

static void release(Stream *stream)
{
    GzipStream *own = (GzipStream *)stream;
    inflateEnd(&own->zlib);
    stream_free(own->compressed);
}

Stream *gzip_decompress(Stream *compressed)
{
    GzipStream *own = stream_new(sizeof *own, fetch, release);
    own->compressed = compressed;
    memory_check(inflateInit2(&own->zlib, MAX_WBITS + AS_GZIP) == Z_OK ? own : NULL);
    return &own->stream;
}

bool gzip_write_file(const char *path, Text text)
{
    gzFile file = gzopen(path, "wbe");
    bool ok = file && gzfwrite(text.bytes, 1, text.length, file) == text.length;
    return file && gzclose(file) == Z_OK && ok;
}
#endif
