#include "wrap/temporaries.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "model/unread.h"

/* Stands for the system's directory of temporary files, and for the random part of a name. */
#define TEMPORARY_DIRECTORY "(temporary)"
#define RANDOM_PART "*"

static void search(Temporaries *temporaries, Text directory)
{
    Arena *arena = &temporaries->arena;
    bool *is_searched = map_get(&temporaries->searched, directory, sizeof *is_searched);
    Words files = {0};
    if (!*is_searched)
        directory_list(arena_copy(arena, directory.bytes, directory.length), "*", &files, arena);
    *is_searched = true;
    for (size_t i = 0; i < files.count; i++) {
        FileStamp stamp = file_stamp(files.items[i]);
        const intmax_t key[] = {stamp.inode, stamp.size, stamp.written};
        const char **path = map_get(&temporaries->paths, MAP_KEY(key), sizeof *path);
        *path = *path ? *path : files.items[i];
    }
    free(files.items);
}

const char *temporaries_find(Temporaries *temporaries, const Product *product)
{
    if (access(product->path, F_OK) == 0)
        return product->path;
    search(temporaries, path_directory(product->path));
    const intmax_t key[] = {product->inode, product->size, product->written};
    const char *const *path = map_find(&temporaries->paths, MAP_KEY(key));
    return path ? *path : NULL;
}

/* A process id has digits, and nearly all that mktemp makes have one or a capital inside. */
static void add_without_random_words(Buffer *out, Text name)
{
    for (size_t start = 0, end; start < name.length; start = end) {
        bool is_random = false;
        for (end = start; end < name.length && isalnum((unsigned char)name.bytes[end]); end++)
            is_random |= isdigit((unsigned char)name.bytes[end]) ||
                         (end > start && isupper((unsigned char)name.bytes[end]));
        end += end == start;
        buffer_add(out, is_random ? text_of(RANDOM_PART) : (Text){name.bytes + start, end - start});
    }
}

/* The rest of a path that lies in a directory of temporary files, and apart from the build. */
static const char *below_temporary_directory(const Temporaries *temporaries, const char *path)
{
    const char *directories[] = {getenv("TMPDIR"), "/tmp", "/var/tmp"};
    for (size_t i = 0; i < COUNT_OF(directories); i++) {
        const char *rest = directories[i] ? path_below(path, directories[i]) : NULL;
        const char *root = rest ? path_below(temporaries->root, directories[i]) : NULL;
        size_t length = rest ? strcspn(rest, "/") : 0;
        if (rest && !(root && (!*root || text_equals((Text){rest, length},
                                                     (Text){root, strcspn(root, "/")}))))
            return rest;
    }
    return NULL;
}

/* Where the first part of a path that is no longer there begins; NULL if all are. */
static const char *first_gone(const char *path, Arena *arena)
{
    for (const char *part = path + 1;; part += strcspn(part, "/") + 1) {
        size_t length = (size_t)(part - path) + strcspn(part, "/");
        if (access(arena_copy(arena, path, length), F_OK) != 0)
            return part;
        if (!path[length])
            return NULL;
    }
}

/* Only the first part that is gone was named by chance. What lay inside it keeps its name. */
static const char *lasting_name(Temporaries *temporaries, const char *path, bool was_there)
{
    Arena *arena = &temporaries->arena;
    const char *gone = was_there ? first_gone(path, arena) : NULL;
    const char *rest = below_temporary_directory(temporaries, path);
    if (rest && (rest == gone || word_matches(rest, "tmp*/*"))) {
        const char *kept = strchr(rest, '/');
        kept = kept ? kept
               : word_matches(rest, "*.[!0-9] *.[a-z][a-z] *.[a-z][a-z+][a-z+]") ||
                       unread_is_source(rest)
                   ? strrchr(rest, '.')
                   : "";
        return arena_format(arena, TEMPORARY_DIRECTORY "/" RANDOM_PART "%s", kept);
    }
    if (!gone)
        return path;
    Buffer name = {0};
    buffer_add(&name, (Text){path, (size_t)(gone - path)});
    add_without_random_words(&name, (Text){gone, strcspn(gone, "/")});
    path = arena_format(arena, "%s%s", name.bytes, gone + strcspn(gone, "/"));
    buffer_release(&name);
    return path;
}

static const char *name_of(Temporaries *temporaries, const Manifest *manifest, const char *path)
{
    if (!path || *path != '/')
        return path;
    for (size_t i = 0; i < manifest->products.count; i++) {
        if (string_is(manifest->products.items[i].path, path)) {
            const char *found = temporaries_find(temporaries, &manifest->products.items[i]);
            return lasting_name(temporaries, found ? found : path, true);
        }
    }
    return lasting_name(temporaries, path, manifest->is_temporary);
}

void temporaries_name_job(Temporaries *temporaries, const Compile *compile, Manifest *manifest)
{
    manifest->is_temporary = compile_count_inputs(compile) < manifest->inputs_found;
    manifest->file = name_of(temporaries, manifest, manifest->file);
    manifest->variant = name_of(temporaries, manifest, manifest->variant);
}

bool temporaries_is_probe(const Compile *compile, const Manifest *manifest)
{
    bool is_rewritten = false;
    for (size_t i = 0; i < compile->sources.count; i++)
        is_rewritten |= file_is_written_since(compile->sources.items[i], manifest->start);
    return is_rewritten || compile_count_inputs(compile) < manifest->inputs_found;
}

void temporaries_release(Temporaries *temporaries)
{
    map_release(&temporaries->searched);
    map_release(&temporaries->paths);
    arena_release(&temporaries->arena);
}
