#include "store/secrets.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/path.h"
#include "model/stored.h"

#define SECRET_NAMES                                                                        \
    "*SECRET* *PASSW* *PASSPHRASE* *CREDENTIAL* *TOKEN *TOKEN[!I]* *KEY *KEYS *KEY[!A-Z]* " \
    "*AUTH *AUTH[!A-Z]* *AUTHORIZATION* PASS *_PASS *_PWD *_PAT *_DSN *WEBHOOK* *BEARER*"
/* These describe a secret, and their values are ordinary words. */
#define PLAIN_NAMES "*_TYPE *_FORMAT *_NAME *_METHOD"
#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
/* A shorter value turns up in other words by chance, so it is replaced only after its name. */
enum { SHORTEST_ALONE = 6 };

static bool name_matches(const char *name, const char *patterns)
{
    char upper[128];
    size_t length = strlen(name);
    name += length >= sizeof upper ? length - sizeof upper + 1 : 0;
    for (size_t i = 0; !i || name[i - 1]; i++)
        upper[i] = (char)(name[i] == '-' ? '_' : toupper((unsigned char)name[i]));
    return word_matches(upper, patterns);
}

bool secret_is_name(const char *name)
{
    return name_matches(name, SECRET_NAMES);
}

static bool has_placeholder(const Secrets *secrets, const char *placeholder)
{
    for (size_t i = 0; i < secrets->list.count; i++)
        if (string_is(secrets->list.items[i].placeholder, placeholder))
            return true;
    return false;
}

/* A placeholder goes by the name, so that two builds with different secrets still match. */
static void add(Secrets *secrets, const char *value, const char *placeholder)
{
    for (size_t i = 0; i < secrets->list.count; i++)
        if (string_is(secrets->list.items[i].value, value))
            return;
    const char *unique = placeholder;
    for (unsigned count = 2; has_placeholder(secrets, unique); count++)
        unique = arena_format(&secrets->arena, "%.*s-%u}", (int)strlen(placeholder) - 1,
                              placeholder, count);
    VECTOR_PUSH(secrets->list, (Secret){value, unique, false});
}

void secrets_add_all(Secrets *secrets, const Secrets *others)
{
    for (size_t i = 0; i < others->list.count; i++)
        add(secrets, others->list.items[i].value, others->list.items[i].placeholder);
}

/* The path of a file that holds a secret is not one itself. */
static void add_alone(Secrets *secrets, const char *name, const char *value)
{
    if (strlen(value) >= SHORTEST_ALONE && !name_matches(name, PLAIN_NAMES) &&
        !(*value == '/' && access(value, F_OK) == 0))
        add(secrets, value, arena_format(&secrets->arena, "{secret-%s}", name));
}

void secrets_add_variables(Secrets *secrets, const char *const *environment)
{
    for (; *environment; environment++) {
        size_t length = strspn(*environment, NAME_CHARACTERS);
        const char *name = arena_copy(&secrets->arena, *environment, length);
        if ((*environment)[length] != '=' || !secret_is_name(name))
            continue;
        const char *value = *environment + length + 1;
        add_alone(secrets, name, arena_copy(&secrets->arena, value, strlen(value)));
    }
}

static void add_definition(Secrets *secrets, const char *word, const char *equals,
                           const char *directory)
{
    Arena *arena = &secrets->arena;
    const char *start = equals;
    while (start > word && strchr(NAME_CHARACTERS, start[-1]))
        start--;
    bool is_macro = string_starts_with(start, "-D") || (start == word + 1 && *word == '/');
    start += strspn(start, "-");
    start += is_macro && *start == 'D';
    const char *name = arena_copy(arena, start, (size_t)(equals - start));
    if (!equals[1] || !secret_is_name(name))
        return;
    add(secrets, arena_format(arena, "%s", start), arena_format(arena, "%s={secret}", name));
    const char *value = equals + 1 + strspn(equals + 1, "\\\"'");
    value = arena_copy(arena, value, strcspn(value, value > equals + 1 ? "\\\"'" : ", "));
    if (!strstr(directory, value))
        add_alone(secrets, name, value);
}

void secrets_add_arguments(Secrets *secrets, const Words *arguments, const char *directory)
{
    for (size_t i = 0; i < arguments->count; i++)
        for (const char *at = arguments->items[i]; (at = strchr(at, '=')); at++)
            add_definition(secrets, arguments->items[i], at, directory);
}

void secrets_release(Secrets *secrets)
{
    free(secrets->list.items);
    arena_release(&secrets->arena);
    *secrets = (Secrets){0};
}

/* In a report, a figure may have the digits of a secret by chance. */
static bool is_figure(const char *text, const char *at, const char *value)
{
    const char *start = at;
    while (start > text && strchr("0123456789.", start[-1]))
        start--;
    return !value[strspn(value, "0123456789")] && (start == text || strchr(": ,\n", start[-1]));
}

typedef enum { MASK, MASK_REPORT, UNMASK } Change;

static const char *find_next(const Secret *secret, const char *text, const char *from,
                             Change change)
{
    const char *at = strstr(from, change == UNMASK ? secret->placeholder : secret->value);
    while (at && change == MASK_REPORT && is_figure(text, at, secret->value))
        at = strstr(at + 1, secret->value);
    return at;
}

/* In one pass, the first and longest first, so that nothing is replaced within a replacement.
 * Leaves `out` empty if there is nothing to replace. */
static void replace(Secrets *secrets, const char *text, Change change, Buffer *out)
{
    Secret *list = secrets->list.items;
    const char **found = memory_zeroed(secrets->list.count, sizeof *found);
    const char *done = text;
    for (;;) {
        const char *first = NULL;
        Secret *chosen = NULL;
        for (size_t i = 0; i < secrets->list.count; i++) {
            if (done == text || (found[i] && found[i] < done))
                found[i] = find_next(&list[i], text, done, change);
            if (found[i] &&
                (!first || found[i] < first ||
                 (found[i] == first && strlen(list[i].value) > strlen(chosen->value)))) {
                first = found[i];
                chosen = &list[i];
            }
        }
        if (!first)
            break;
        buffer_add(out, (Text){done, (size_t)(first - done)});
        buffer_add_string(out, change == UNMASK ? chosen->value : chosen->placeholder);
        done = first + strlen(change == UNMASK ? chosen->placeholder : chosen->value);
        chosen->is_used = true;
    }
    if (done != text)
        buffer_add_string(out, done);
    free(found);
}

static const char *changed(Secrets *secrets, const char *text, Change change)
{
    Buffer out = {0};
    if (secrets->list.count)
        replace(secrets, text, change, &out);
    text = out.bytes ? arena_copy(&secrets->arena, out.bytes, out.length) : text;
    buffer_release(&out);
    return text;
}

const char *secrets_mask(Secrets *secrets, const char *text)
{
    return changed(secrets, text, MASK);
}

const char *secrets_unmask(Secrets *secrets, const char *text)
{
    return changed(secrets, text, UNMASK);
}

static const char *mask_string(void *secrets, const char *text)
{
    return secrets_mask(secrets, text);
}

static const char *unmask_string(void *secrets, const char *text)
{
    return secrets_unmask(secrets, text);
}

void secrets_unmask_manifest(Secrets *secrets, Manifest *manifest)
{
    manifest_change_strings(manifest, unmask_string, secrets);
}

bool secrets_write_manifest(Secrets *secrets, const char *place, const Manifest *manifest,
                            Error *error)
{
    Manifest copy;
    manifest_copy(&copy, manifest);
    manifest_change_strings(&copy, mask_string, secrets);
    bool ok = manifest_write(place, &copy, error);
    manifest_release(&copy);
    return ok;
}

/* One that cannot be written again is better lost than leaked. */
static void mask_file(Secrets *secrets, const char *path, size_t size)
{
    Arena arena = {0};
    Buffer masked = {0};
    const char *text = file_read(path, &arena);
    if (text && strlen(text) == size)
        replace(secrets, text, MASK_REPORT, &masked);
    if (masked.length && !file_write(path, buffer_text(&masked)))
        unlink(path);
    buffer_release(&masked);
    arena_release(&arena);
}

void secrets_mask_files(Secrets *secrets, const char *directory, bool descends)
{
    Words paths = {0};
    if (secrets->list.count)
        directory_list(directory, "*", &paths, &secrets->arena);
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = path_base_name(paths.items[i]);
        struct stat status;
        if (word_matches(name, JOB_MANIFEST " " JOB_SECRETS " " JOBS_DIRECTORY " " RUN_MARKER) ||
            lstat(paths.items[i], &status) != 0)
            continue;
        if (S_ISREG(status.st_mode))
            mask_file(secrets, paths.items[i], (size_t)status.st_size);
        else if (S_ISDIR(status.st_mode) && descends)
            secrets_mask_files(secrets, paths.items[i], true);
        const char *masked = changed(secrets, name, MASK_REPORT);
        if (masked != name)
            rename(paths.items[i], arena_format(&secrets->arena, "%s/%s", directory, masked));
    }
    free(paths.items);
}
