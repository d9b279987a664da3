#include "base/unpack.h"

#include <dirent.h>
#include <stdlib.h>

/* A tar file's first header, which is the most that it takes to know any of the formats. */
enum { RECORD_SIZE = 512 };

bool unpack_may_apply(Text opening)
{
    for (size_t i = 0; i < opening.length && i < RECORD_SIZE; i++)
        if ((unsigned char)opening.bytes[i] < '\t')
            /* The library takes zeros, which a crash can leave, for a tar file with no member. */
            return opening.bytes[0];
    return false;
}

#ifdef HAVE_LIBARCHIVE

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>

#include "base/gzip.h"

enum {
    /* A file can be made to decompress to itself. */
    MOST_LAYERS = 4,
    /* lz4 gives nothing until it has a whole block, of up to 8 MiB. */
    MOST_BYTES_BEFORE_OUTPUT = 9 << 20,
    LONGEST_ZIP_HEADER = 8192,
};

static const char *library_message(struct archive *library)
{
    const char *message = archive_error_string(library);
    return message && *message ? message : "it ends early";
}

/* Not all that the library has: some it reads only by running a program, some have no checksum,
 * and some it would see in text. */
static struct archive *new_decompressor(void)
{
    struct archive *library = memory_check(archive_read_new());
    archive_read_support_filter_zstd(library);
    archive_read_support_filter_xz(library);
    archive_read_support_filter_bzip2(library);
    archive_read_support_filter_lz4(library);
    archive_read_support_format_raw(library);
    return library;
}

/* A zip is read by the directory at its end: read from the front, a member whose header is damaged
 * is passed over in silence. Of the other formats, mtree would have files read from the disk. */
static struct archive *new_reader(bool has_only_opening)
{
    struct archive *library = memory_check(archive_read_new());
    archive_read_support_format_tar(library);
    archive_read_support_format_cpio(library);
    archive_read_support_format_7zip(library);
    if (has_only_opening)
        archive_read_support_format_zip_streamable(library);
    else
        archive_read_support_format_zip_seekable(library);
    /* On a Mac, it would take "._" members out of their order. */
    archive_read_set_options(library, "!mac-ext");
    return library;
}

static bool is_compressed(Stream *stream)
{
    Text opening = stream_peek(stream, RECORD_SIZE);
    if (text_starts_with(opening, GZIP_MAGIC))
        return true;
    if (!unpack_may_apply(opening))
        return false;
    struct archive *library = new_decompressor();
    /* Only a decompressor can fail, for want of the rest. */
    bool found = archive_read_open_memory(
                     library, opening.bytes,
                     opening.length < RECORD_SIZE ? opening.length : RECORD_SIZE) != ARCHIVE_OK ||
                 archive_filter_code(library, 0) != ARCHIVE_FILTER_NONE;
    archive_read_free(library);
    return found;
}

/* The stream that the library reads. */
typedef struct {
    Stream *stream;
    /* Where the last byte that is not zero ends. Zeros are padding. */
    uint64_t end_of_data;
} Supply;

static Text supply_take(Supply *supply)
{
    Text block = stream_take(supply->stream, STREAM_BLOCK_SIZE);
    size_t zeros = 0;
    while (zeros < block.length && !block.bytes[block.length - zeros - 1])
        zeros++;
    if (zeros < block.length)
        supply->end_of_data = stream_position(supply->stream) - zeros;
    return block;
}

/* The library stops at what it does not know, and calls that the end. This reads on to the real
 * end, where a checksum may be too. */
static bool supply_ends_by(Supply *supply, la_int64_t position)
{
    while (supply->end_of_data <= (uint64_t)position && supply_take(supply).length) {
    }
    return supply->end_of_data <= (uint64_t)position && !*supply->stream->failure;
}

static la_ssize_t lend_block(struct archive *library, void *context, const void **bytes)
{
    Supply *supply = context;
    Text block = supply_take(supply);
    *bytes = block.bytes;
    if (block.length || !*supply->stream->failure)
        return (la_ssize_t)block.length;
    archive_set_error(library, EIO, "%s", supply->stream->failure);
    return -1;
}

typedef struct {
    Stream stream;
    Supply compressed;
    struct archive *library;
} LibraryStream;

static Text fail_decompressing(LibraryStream *own, const char *problem)
{
    const char *cause = own->compressed.stream->failure;
    return *cause ? stream_fail(&own->stream, "%s", cause)
                  : stream_fail(&own->stream, CUT_OR_DAMAGED "%s", problem);
}

static Text fetch_decompressed(Stream *stream)
{
    LibraryStream *own = (LibraryStream *)stream;
    const void *bytes;
    size_t length = 0;
    la_int64_t offset;
    int status = archive_read_data_block(own->library, &bytes, &length, &offset);
    if (status == ARCHIVE_OK)
        return (Text){bytes, length};
    if (status != ARCHIVE_EOF)
        return fail_decompressing(own, library_message(own->library));
    return supply_ends_by(&own->compressed, archive_filter_bytes(own->library, -1))
               ? text_of("")
               : fail_decompressing(own, "something else follows the compressed data");
}

static void release_decompressor(Stream *stream)
{
    LibraryStream *own = (LibraryStream *)stream;
    archive_read_free(own->library);
    stream_free(own->compressed.stream);
}

static Stream *decompress_layer(Stream *compressed)
{
    if (text_starts_with(stream_peek(compressed, RECORD_SIZE), GZIP_MAGIC))
        return gzip_decompress(compressed);
    LibraryStream *own = stream_new(sizeof *own, fetch_decompressed, release_decompressor);
    struct archive_entry *entry;
    own->compressed.stream = compressed;
    own->library = new_decompressor();
    if (archive_read_open(own->library, &own->compressed, NULL, lend_block, NULL) != ARCHIVE_OK ||
        archive_read_next_header(own->library, &entry) != ARCHIVE_OK)
        fail_decompressing(own, library_message(own->library));
    return &own->stream;
}

static Stream *decompress_layers(Stream *stream)
{
    for (int layer = 0; layer < MOST_LAYERS && is_compressed(stream); layer++)
        stream = decompress_layer(stream);
    return stream;
}

Stream *unpack_decompress(Stream *stream)
{
    Stream *plain = decompress_layers(stream);
    if (plain == stream) {
        stream_fail(stream, CUT_OR_DAMAGED "it does not begin as a compressed file does");
        stream->unread.length = 0;
    }
    return plain;
}

Packing unpack_identify(Stream *stream)
{
    bool has_layer = is_compressed(stream);
    Stream *plain = decompress_layers(
        stream_of_bytes(stream_peek(stream, has_layer ? MOST_BYTES_BEFORE_OUTPUT : RECORD_SIZE)));
    Text opening = stream_peek(plain, RECORD_SIZE);
    struct archive *library = new_reader(true);
    bool is_archive =
        unpack_may_apply(opening) &&
        archive_read_open_memory(library, opening.bytes, opening.length) == ARCHIVE_OK;
    archive_read_free(library);
    stream_free(plain);
    return is_archive ? PACKING_ARCHIVE : has_layer ? PACKING_COMPRESSED : PACKING_NONE;
}

struct ArchiveCursor {
    Supply supply; /* first, because the library's callbacks share one context */
    ArchiveOrigin origin;
    struct archive *library;
    /* Where the first header ends, if the archive is read from its front; otherwise 0. */
    la_int64_t first_header_end;
    /* How much of the member was given, and the block that comes after any hole. */
    uint64_t given, block_offset;
    Text block;
    bool has_last_block;
    Buffer failure;
};

static bool cursor_fail(ArchiveCursor *cursor, const char *kind, const char *problem)
{
    const char *cause = cursor->supply.stream->failure;
    if (!cursor->failure.length)
        buffer_format(&cursor->failure, "%s%s", *cause ? cause : kind, *cause ? "" : problem);
    return false;
}

static bool cursor_fail_as_library(ArchiveCursor *cursor)
{
    return cursor_fail(cursor, CUT_OR_DAMAGED, library_message(cursor->library));
}

/* A stream that cannot seek is read on, or read again. */
static la_int64_t seek(struct archive *library, void *context, la_int64_t offset, int whence)
{
    (void)library;
    ArchiveCursor *cursor = context;
    Stream **stream = &cursor->supply.stream;
    if (whence == SEEK_END && (*stream)->can_seek)
        stream_seek(*stream, (*stream)->size);
    else if (whence == SEEK_END)
        stream_skip(*stream, UINT64_MAX);
    uint64_t target = (whence == SEEK_SET ? 0 : stream_position(*stream)) + (uint64_t)offset;
    if (*(*stream)->failure || target > INT64_MAX)
        return ARCHIVE_FATAL;
    if (!(*stream)->can_seek && target < stream_position(*stream)) {
        stream_free(*stream);
        *stream = decompress_layers(cursor->origin.open(cursor->origin.context));
    }
    if ((*stream)->can_seek)
        stream_seek(*stream, target);
    else
        stream_skip(*stream, target - stream_position(*stream));
    return (la_int64_t)stream_position(*stream);
}

static la_int64_t find_first_header_end(Stream *stream)
{
    Text opening = stream_peek(stream, LONGEST_ZIP_HEADER);
    struct archive *library = new_reader(true);
    struct archive_entry *entry;
    bool found = archive_read_open_memory(library, opening.bytes, opening.length) == ARCHIVE_OK &&
                 archive_read_next_header(library, &entry) >= ARCHIVE_WARN;
    la_int64_t end = found ? archive_filter_bytes(library, 0) : 0;
    archive_read_free(library);
    return end;
}

ArchiveCursor *cursor_new(ArchiveOrigin origin)
{
    ArchiveCursor *cursor = memory_zeroed(1, sizeof *cursor);
    cursor->origin = origin;
    cursor->supply.stream = decompress_layers(origin.open(origin.context));
    cursor->first_header_end = find_first_header_end(cursor->supply.stream);
    cursor->library = new_reader(false);
    archive_read_set_seek_callback(cursor->library, seek);
    if (archive_read_open(cursor->library, cursor, NULL, lend_block, NULL) != ARCHIVE_OK)
        cursor_fail(cursor, CUT_OR_DAMAGED, "the list of its members is not at its end");
    return cursor;
}

void cursor_free(ArchiveCursor *cursor)
{
    archive_read_free(cursor->library);
    stream_free(cursor->supply.stream);
    buffer_release(&cursor->failure);
    free(cursor);
}

static bool has_format(const ArchiveCursor *cursor, int format)
{
    return (archive_format(cursor->library) & ARCHIVE_FORMAT_BASE_MASK) == format;
}

#define SEVERAL_ARCHIVES \
    "cut short, damaged, or several archives in a row, which must each be named"

/* To the library, a tar file may end between any two members, and at any block of zeros. */
static void check_end(ArchiveCursor *cursor)
{
    Stream *stream = cursor->supply.stream;
    la_int64_t end = archive_read_header_position(cursor->library);
    bool is_tar = has_format(cursor, ARCHIVE_FORMAT_TAR);
    if (has_format(cursor, ARCHIVE_FORMAT_CPIO))
        end = archive_filter_bytes(cursor->library, 0);
    else if (!is_tar)
        end = INT64_MAX;
    if (!supply_ends_by(&cursor->supply, end))
        cursor_fail(cursor, "", SEVERAL_ARCHIVES);
    else if (is_tar && stream_position(stream) < (uint64_t)end + RECORD_SIZE)
        cursor_fail(cursor, CUT_OR_DAMAGED, "it has no end mark");
}

/* Of several zips in a row, the library reads the last. A link's target is read with its header. */
static bool check_front(ArchiveCursor *cursor, const MemberHeader *header)
{
    la_int64_t expected = cursor->first_header_end;
    cursor->first_header_end = 0;
    return !expected || !has_format(cursor, ARCHIVE_FORMAT_ZIP) ||
           archive_filter_bytes(cursor->library, 0) <=
               expected + (header->target ? LONGEST_ZIP_HEADER : 0) ||
           cursor_fail(cursor, "", SEVERAL_ARCHIVES);
}

static bool describe(ArchiveCursor *cursor, struct archive_entry *entry, MemberHeader *header)
{
    const char *same_file = archive_entry_hardlink(entry);
    *header = (MemberHeader){
        .path = archive_entry_pathname(entry),
        .target = same_file ? same_file : archive_entry_symlink(entry),
        .type = same_file ? DT_REG : (int)IFTODT(archive_entry_filetype(entry)),
    };
    if (!header->path)
        return cursor_fail(cursor, "", "a member's name is not in the encoding that it claims");
    return !archive_entry_is_encrypted(entry) ||
           cursor_fail(cursor, "", "it is encrypted; unpack it with its password first");
}

/* The library gives names in the thread's locale, and none that it cannot spell there. */
static locale_t utf8_locale;

static void load_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

bool cursor_next(ArchiveCursor *cursor, MemberHeader *header)
{
    *header = (MemberHeader){0};
    if (cursor->failure.length)
        return false;
    cursor->given = cursor->block_offset = cursor->block.length = 0;
    cursor->has_last_block = false;
    struct archive_entry *entry;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_locale);
    locale_t saved = uselocale(utf8_locale);
    int status = archive_read_next_header(cursor->library, &entry);
    /* A name that is not UTF-8 keeps its bytes. Any other warning is of something that is lost. */
    if (status == ARCHIVE_WARN && strstr(library_message(cursor->library), "be converted from"))
        status = ARCHIVE_OK;
    bool ok = status == ARCHIVE_OK && describe(cursor, entry, header);
    uselocale(saved);
    if (status == ARCHIVE_EOF)
        check_end(cursor);
    else if (status != ARCHIVE_OK)
        cursor_fail_as_library(cursor);
    return ok && check_front(cursor, header);
}

/* A zip's wrong checksum is only a warning. The end of a tar's member says where its last hole
 * ends. */
static void load_block(ArchiveCursor *cursor)
{
    const void *bytes = NULL;
    size_t length = 0;
    la_int64_t offset = 0;
    int status = archive_read_data_block(cursor->library, &bytes, &length, &offset);
    if (status != ARCHIVE_OK && status != ARCHIVE_EOF)
        cursor_fail_as_library(cursor);
    bool may_have_holes = status >= ARCHIVE_OK && has_format(cursor, ARCHIVE_FORMAT_TAR);
    cursor->has_last_block = status != ARCHIVE_OK;
    cursor->block = (Text){bytes, status == ARCHIVE_OK ? length : 0};
    cursor->block_offset =
        may_have_holes && (uint64_t)offset > cursor->given ? (uint64_t)offset : cursor->given;
}

Text cursor_read(ArchiveCursor *cursor)
{
    static const char zeros[4096];
    while (cursor->given >= cursor->block_offset && !cursor->block.length) {
        if (cursor->has_last_block)
            return text_of("");
        load_block(cursor);
    }
    uint64_t hole = cursor->block_offset - cursor->given;
    Text block = hole ? (Text){zeros, hole < sizeof zeros ? hole : sizeof zeros} : cursor->block;
    cursor->given += block.length;
    if (!hole)
        cursor->block.length = 0;
    return block;
}

uint64_t cursor_check(ArchiveCursor *cursor)
{
    while (!cursor->has_last_block) {
        load_block(cursor);
        cursor->given = cursor->block_offset + cursor->block.length;
    }
    return cursor->given;
}

const char *cursor_failure(const ArchiveCursor *cursor)
{
    return cursor->failure.bytes;
}

#endif
