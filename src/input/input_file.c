#include "input/input_file.h"

#include <stdlib.h>

#include "base/path.h"

/* Enough to identify a file, and little enough to pass over an object file cheaply. */
enum { OPENING_SIZE = 4096 };

size_t input_plain_length(const char *name)
{
    static const char *const suffixes[] = {".gz", ".zst", ".xz", ".bz2", ".lz4"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && dot > name && i < COUNT_OF(suffixes); i++)
        if (dot[1] == suffixes[i][1] && string_is(dot, suffixes[i]))
            return (size_t)(dot - name);
    return strlen(name);
}

static bool is_litter(const char *name)
{
    return (name[0] == '.' && name[1] == '_') || (name[0] == '_' && string_is(name, "__MACOSX"));
}

static bool shorten_name(DirectoryEntry *entry, Arena *arena)
{
    size_t length = input_plain_length(entry->name);
    if (!entry->name[length] || entry->type == DT_DIR)
        return false;
    const char *plain = arena_copy(arena, entry->name, length);
    if (string_ends_with(plain, ".tar"))
        return false;
    entry->suffix = entry->name + length;
    entry->name = plain;
    return true;
}

bool input_directory_read(const Bundle *bundle, const char *directory, Listing *listing,
                          Error *error)
{
    if (bundle)
        members_list(bundle_members(bundle), bundle_inner_path(bundle, directory), listing);
    else if (!directory_read(directory, listing, error))
        return false;
    DirectoryEntry *entries = listing->entries.items;
    bool has_compressed = false;
    for (size_t i = 0; i < listing->entries.count; i++)
        has_compressed |= shorten_name(&entries[i], &listing->arena);
    if (has_compressed)
        listing_sort(listing);
    size_t kept = 0;
    for (size_t i = 0; i < listing->entries.count; i++) {
        bool is_copy = entries[i].suffix && kept && entries[kept - 1].type != DT_DIR &&
                       string_is(entries[kept - 1].name, entries[i].name);
        if (!is_copy && !is_litter(entries[i].name))
            entries[kept++] = entries[i];
    }
    listing->entries.count = kept;
    return true;
}

Text input_stem(const char *path)
{
    const char *name = path_base_name(path);
    size_t length = input_plain_length(name);
    const char *dot = memrchr(name, '.', length);
    return (Text){name, dot && dot > name ? (size_t)(dot - name) : length};
}

void input_enter_bundle(const Bundle *bundle, Text stem, bool is_one_run, Buffer *path)
{
    const Members *members = bundle_members(bundle);
    /* The directory that was named is the first that is a member itself. */
    for (bool goes_down = true;
         goes_down && !members_find(members, bundle_inner_path(bundle, path->bytes));) {
        Listing listing;
        Error impossible;
        unsigned number;
        input_directory_read(bundle, path->bytes, &listing, &impossible);
        const DirectoryEntry *only = listing.entries.count == 1 ? listing.entries.items : NULL;
        /* Where none is a member, only the archive's own name can tell. */
        goes_down = only && only->type == DT_DIR &&
                    (is_one_run || !run_number(text_of(only->name), &number)) &&
                    (members->lists_directories || text_is(stem, only->name));
        if (goes_down)
            path_append(path, only->name);
        stem.length = 0;
        listing_release(&listing);
    }
}

bool input_needs_naming(const InputFile *file)
{
    return word_matches(path_base_name(file->path),
                        "*.csv *.tsv *.zip *.tar *.tar.* *.tgz *.tzst *.txz *.7z *.cpio");
}

const char *input_file_name(const InputFile *file)
{
    return file->compressed_path ? file->compressed_path : file->path;
}

size_t input_opening_size(const InputFile *file)
{
    return string_ends_with(file->path, ".json") ? SOURCE_CAPACITY : OPENING_SIZE;
}

bool input_file_open(const InputFile *file, Source *source, size_t wanted, Error *error)
{
    const char *name = input_file_name(file);
    if (!file->bundle && !file->compressed_path)
        return source_open(source, name, wanted, error);
    Stream *stream =
        file->bundle ? bundle_open(file->bundle, name, file->held) : stream_of_file(name);
    return source_open_stream(
        source, name, file->compressed_path ? unpack_decompress(stream) : stream, wanted, error);
}

static bool is_regular(const InputFile *file, int type)
{
    const char *name = input_file_name(file);
    return type != DT_LNK ? type == DT_REG
           : file->bundle ? bundle_file(file->bundle, name) != NULL
                          : file_is_regular(name);
}

static const char *joined(Arena *arena, Buffer *path, const char *last)
{
    buffer_add_string(path, last);
    return arena_copy(arena, path->bytes, path->length);
}

bool input_file_parts(const InputFile *file, bool (*accepts)(const char *name), Parts *parts,
                      Error *error)
{
    *parts = (Parts){0};
    Buffer path = {0};
    Listing listing;
    buffer_add(&path, path_directory(file->path));
    bool ok = input_directory_read(file->bundle, path.bytes, &listing, error);
    path_append(&path, "");
    size_t directory_length = path.length;
    for (size_t i = 0; ok && i < listing.entries.count; i++) {
        const DirectoryEntry *entry = &listing.entries.items[i];
        if (!accepts(entry->name))
            continue;
        InputFile part = {.run = file->run, .bundle = file->bundle, .held = file->held};
        buffer_truncate(&path, directory_length);
        part.path = joined(&parts->arena, &path, entry->name);
        part.relative = part.path + directory_length;
        part.compressed_path = entry->suffix ? joined(&parts->arena, &path, entry->suffix) : NULL;
        if (is_regular(&part, entry->type))
            VECTOR_PUSH(parts->files, part);
    }
    listing_release(&listing);
    buffer_release(&path);
    return ok;
}
