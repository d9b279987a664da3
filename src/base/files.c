#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"

enum { MOST_OPEN_DIRECTORIES = 32, BLOCK_SIZE = 64 * 1024 };

const char *file_read(const char *path, Arena *arena)
{
    struct stat status;
    /* A pipe could be read only once. */
    FILE *file = file_is_regular(path) ? fopen(path, "re") : NULL;
    if (!file)
        return NULL;
    char *bytes = NULL;
    if (fstat(fileno(file), &status) == 0) {
        bytes = arena_alloc(arena, (size_t)status.st_size + 1);
        if (fread(bytes, 1, (size_t)status.st_size, file) != (size_t)status.st_size)
            bytes = NULL;
    }
    fclose(file);
    return bytes;
}

void file_read_opening(const char *path, char *bytes, size_t size)
{
    FILE *file = file_is_regular(path) ? fopen(path, "re") : NULL;
    bytes[file ? fread(bytes, 1, size - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
}

bool descriptor_write(int descriptor, Text text)
{
    while (text.length) {
        ssize_t count = write(descriptor, text.bytes, text.length);
        if (count >= 0)
            text = (Text){text.bytes + count, text.length - (size_t)count};
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static int create(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}

bool file_write(const char *path, Text text)
{
    int file = create(path);
    bool ok = file >= 0 && descriptor_write(file, text);
    return file >= 0 && close(file) == 0 && ok;
}

bool file_copy(const char *from, const char *to)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return false;
    int copy = create(to);
    char block[BLOCK_SIZE];
    ssize_t count = -1;
    while (copy >= 0 && (count = read(source, block, sizeof block)) > 0 &&
           descriptor_write(copy, (Text){block, (size_t)count})) {
    }
    close(source);
    return copy >= 0 && close(copy) == 0 && count == 0;
}

bool file_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static int entry_order(const void *left, const void *right)
{
    const DirectoryEntry *a = left;
    const DirectoryEntry *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : string_order(a->suffix, b->suffix);
}

void listing_sort(Listing *listing)
{
    VECTOR_SORT(listing->entries, entry_order);
}

static int name_order(const void *name, const void *entry)
{
    return strcmp(name, ((const DirectoryEntry *)entry)->name);
}

const DirectoryEntry *listing_find(const Listing *listing, const char *name)
{
    return listing->entries.count ? bsearch(name, listing->entries.items, listing->entries.count,
                                            sizeof(DirectoryEntry), name_order)
                                  : NULL;
}

void listing_release(Listing *listing)
{
    free(listing->entries.items);
    arena_release(&listing->arena);
    *listing = (Listing){0};
}

/* Gives an errno, or 0. */
static int read_entries(DIR *directory, Listing *listing)
{
    int descriptor = dirfd(directory);
    if (descriptor < 0)
        return errno;
    for (const struct dirent *entry; (errno = 0, entry = readdir(directory));) {
        const char *name = entry->d_name;
        struct stat status;
        if (string_is(name, ".") || string_is(name, ".."))
            continue;
        int type = entry->d_type;
        /* Some file systems do not say. */
        if (type == DT_UNKNOWN) {
            if (fstatat(descriptor, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
                break;
            type = (int)IFTODT(status.st_mode);
        }
        VECTOR_PUSH(listing->entries,
                    (DirectoryEntry){.name = arena_copy(&listing->arena, name, strlen(name)),
                                     .type = type});
    }
    return errno;
}

bool directory_read(const char *directory, Listing *listing, Error *error)
{
    *listing = (Listing){0};
    DIR *opened = opendir(directory);
    int failure = opened ? read_entries(opened, listing) : errno;
    if (opened)
        closedir(opened);
    listing_sort(listing);
    if (failure)
        error_format(error, "%s: cannot read: %s", directory, strerror(failure));
    errno = failure;
    return !failure;
}

bool directory_list(const char *directory, const char *patterns, Words *paths, Arena *arena)
{
    Listing listing;
    Error ignored;
    bool ok = directory_read(directory, &listing, &ignored);
    int failure = errno;
    for (size_t i = 0; i < listing.entries.count; i++) {
        const char *name = listing.entries.items[i].name;
        if (word_matches(name, patterns))
            VECTOR_PUSH(*paths, arena_format(arena, "%s/%s", directory, name));
    }
    listing_release(&listing);
    errno = failure;
    return ok;
}

bool directories_make(const char *path)
{
    char *partial = memory_check(strdup(path));
    for (char *slash = partial; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(partial, 0777);
        *slash = '/';
    }
    free(partial);
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

int tree_walk(const char *path, int (*visit)(const char *, const struct stat *, int, struct FTW *))
{
    return nftw(path, visit, MOST_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

bool tree_remove(const char *path)
{
    return tree_walk(path, remove_entry) == 0 || errno == ENOENT;
}

const char *path_absolute(const char *directory, const char *path, Arena *arena)
{
    Buffer normal = {0};
    path_normalise(&normal,
                   text_of(*path == '/' ? path : arena_format(arena, "%s/%s", directory, path)));
    const char *copy = arena_copy(arena, normal.bytes, normal.length);
    buffer_release(&normal);
    return copy;
}

const char *program_find(const char *name, const char *search_path, Arena *arena)
{
    if (strchr(name, '/'))
        return file_is_regular(name) && access(name, X_OK) == 0 ? name : NULL;
    for (const char *at = search_path ? search_path : "/bin:/usr/bin";; at++) {
        int length = (int)strcspn(at, ":");
        const char *path =
            arena_format(arena, "%.*s/%s", length ? length : 1, length ? at : ".", name);
        if (program_find(path, NULL, arena))
            return path;
        if (!*(at += length))
            return NULL;
    }
}

const char *program_real_name(const char *path, Arena *arena)
{
    char *resolved = realpath(path, NULL);
    const char *name = arena_format(arena, "%s", path_base_name(resolved ? resolved : path));
    free(resolved);
    return name;
}
