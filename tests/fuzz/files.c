/* One input as several files, and those as an archive. */
#include "base/files.h"

#include <ftw.h>
#include <sys/stat.h>

#include "fuzz.h"

#ifdef HAVE_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

/* A name that the system refuses is left out, as is one that could lead out of the directory. */
static void write_file(Text name, Text content, Arena *arena)
{
    char *path = arena_format(arena, INPUT_DIRECTORY "/%.*s", (int)name.length, name.bytes);
    if (strstr(path, ".."))
        return;
    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
    file_write(path, content);
}

const char *files_lay_out(Text input, const char *name, Arena *arena)
{
    static const char opening[] = "==> ";
    static const char closing[] = " <==\n";
    CHECK(tree_remove(INPUT_DIRECTORY));
    const char *end = input.bytes + input.length;
    Text path = text_of(name);
    for (const char *at = input.bytes;;) {
        const char *mark = memmem(at, (size_t)(end - at), opening, strlen(opening));
        const char *next = mark ? mark + strlen(opening) : NULL;
        const char *next_end = next ? strstr(next, closing) : NULL;
        if (!next_end || mark > input.bytes)
            write_file(path, (Text){at, (size_t)((next_end ? mark : end) - at)}, arena);
        if (!next_end)
            return at > input.bytes ? INPUT_DIRECTORY
                                    : arena_format(arena, INPUT_DIRECTORY "/%s", name);
        path = (Text){next, (size_t)(next_end - next)};
        at = next_end + strlen(closing);
    }
}

#ifdef HAVE_LIBARCHIVE
static struct archive *packing;

static int pack_file(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)place;
    Arena arena = {0};
    struct archive_entry *entry = archive_entry_new();
    archive_entry_copy_stat(entry, status);
    archive_entry_copy_pathname(entry, path);
    bool ok = archive_write_header(packing, entry) == ARCHIVE_OK &&
              (kind != FTW_F || archive_write_data(packing, file_read(path, &arena),
                                                   (size_t)status->st_size) == status->st_size);
    archive_entry_free(entry);
    arena_release(&arena);
    return !ok;
}

bool files_pack(const char *name)
{
    packing = archive_write_new();
    (string_ends_with(name, ".zip") ? archive_write_set_format_zip
                                    : archive_write_set_format_gnutar)(packing);
    bool ok = archive_write_open_filename(packing, name) == ARCHIVE_OK &&
              nftw(INPUT_DIRECTORY, pack_file, 8, FTW_PHYS) == 0;
    return archive_write_free(packing) == ARCHIVE_OK && ok;
}
#else
bool files_pack(const char *name)
{
    (void)name;
    return false;
}
#endif
