#include "store/seal.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/path.h"
#include "model/stored.h"

/* Stands between the pad and its secrets, so that a wrong pad shows. */
#define OPENING "secrets"

static const char *pad_directory(Arena *arena)
{
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    return state && *state == '/' ? arena_format(arena, "%s/" PACKAGE, state)
           : home && *home == '/' ? arena_format(arena, "%s/.local/state/" PACKAGE, home)
                                  : NULL;
}

static bool fill_randomly(void *bytes, size_t size)
{
    int source = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return false;
    bool ok = read(source, bytes, size) == (ssize_t)size;
    close(source);
    return ok;
}

const char *seal_choose_pad(Arena *arena)
{
    uint64_t name;
    const char *directory = pad_directory(arena);
    return directory && fill_randomly(&name, sizeof name)
               ? arena_format(arena, "%s/pad-%016" PRIx64, directory, name)
               : NULL;
}

/* Gives where in the file the new bytes begin, or -1. Compiles append at the same time. */
static off_t extend_pad(const char *path, unsigned char *bytes, size_t size, Arena *arena)
{
    Text directory = path_directory(path);
    directories_make(arena_copy(arena, directory.bytes, directory.length));
    int pad = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (pad < 0)
        return -1;
    bool ok = fill_randomly(bytes, size) && write(pad, bytes, size) == (ssize_t)size;
    off_t end = lseek(pad, 0, SEEK_CUR);
    return close(pad) == 0 && ok ? end - (off_t)size : -1;
}

static void add_terminated(Buffer *buffer, const char *string)
{
    buffer_add(buffer, (Text){string, strlen(string) + 1});
}

/* The file has the pad's name, the offset in it, and the sealed bytes in hexadecimal. */
void seal_secrets(const Secrets *secrets, const char *place, const char *pad)
{
    Buffer plain = {0};
    add_terminated(&plain, OPENING);
    for (size_t i = 0; i < secrets->list.count; i++) {
        if (secrets->list.items[i].is_used) {
            add_terminated(&plain, secrets->list.items[i].value);
            add_terminated(&plain, secrets->list.items[i].placeholder);
        }
    }
    Arena arena = {0};
    Buffer sealed = {0};
    if (plain.length > sizeof OPENING) {
        unsigned char *bytes = arena_alloc(&arena, plain.length);
        off_t offset = pad ? extend_pad(pad, bytes, plain.length, &arena) : -1;
        if (offset >= 0)
            buffer_format(&sealed, "%s %jd ", path_base_name(pad), (intmax_t)offset);
        for (size_t i = 0; offset >= 0 && i < plain.length; i++)
            buffer_format(&sealed, "%02x", bytes[i] ^ (unsigned char)plain.bytes[i]);
        file_write(arena_format(&arena, "%s/" JOB_SECRETS, place), buffer_text(&sealed));
    }
    buffer_release(&plain);
    buffer_release(&sealed);
    arena_release(&arena);
}

/* Terminated twice; NULL without the pad. */
static char *decipher(const Words *fields, size_t size, Arena *arena)
{
    const char *directory = pad_directory(arena);
    int pad = directory
                  ? open(arena_format(arena, "%s/%s", directory, path_base_name(fields->items[0])),
                         O_RDONLY | O_CLOEXEC)
                  : -1;
    if (pad < 0)
        return NULL;
    char *bytes = arena_alloc(arena, size + 2);
    bool ok = pread(pad, bytes, size, strtoll(fields->items[1], NULL, 10)) == (ssize_t)size;
    close(pad);
    for (size_t i = 0; i < size; i++) {
        const char digits[] = {fields->items[2][2 * i], fields->items[2][2 * i + 1], '\0'};
        bytes[i] = (char)(bytes[i] ^ (char)strtoul(digits, NULL, 16));
    }
    return ok && string_is(bytes, OPENING) ? bytes : NULL;
}

bool seal_open(Secrets *secrets, const char *place)
{
    Arena *arena = &secrets->arena;
    const char *sealed = file_read(arena_format(arena, "%s/" JOB_SECRETS, place), arena);
    if (!sealed)
        return true;
    Words fields = {0};
    words_split_at(&fields, sealed, ' ', arena);
    size_t size = fields.count == 3 ? strlen(fields.items[2]) / 2 : 0;
    const char *plain = size ? decipher(&fields, size, arena) : NULL;
    free(fields.items);
    if (!plain)
        return false;
    for (const char *at = plain + sizeof OPENING; at < plain + size && *at;) {
        const char *placeholder = at + strlen(at) + 1;
        if (*placeholder)
            VECTOR_PUSH(secrets->list, (Secret){at, placeholder, true});
        at = placeholder + strlen(placeholder) + 1;
    }
    return true;
}
