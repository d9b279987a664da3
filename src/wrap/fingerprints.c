#include "wrap/fingerprints.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/digest.h"
#include "process/child.h"

/* A line for each path: the digest in hexadecimal, a space and the path. */
#define LIST_FILE "fingerprints" KEPT_INPUT_SUFFIX
enum { DIGEST_DIGITS = 16, LONGEST_TICK = 2000000 /* microseconds */ };

uint64_t fingerprints_digest_file(Fingerprints *fingerprints, const char *path)
{
    FileStamp stamp = file_stamp(path);
    /* A second change within one tick of the file system's clock would leave the stamp as it is. */
    if (!stamp.inode || stamp.changed / 1000 > microseconds_since_1970() - LONGEST_TICK)
        return digest_file(path);
    uint64_t *digest = map_get(&fingerprints->by_stamp, MAP_KEY(stamp), sizeof *digest);
    *digest = *digest ? *digest : digest_file(path);
    return *digest;
}

static uint64_t digest_of(Fingerprints *fingerprints, Compile *compile, const char *path)
{
    bool is_directory = string_ends_with(path, "/");
    const char *patterns = is_directory && compile->compiler->interface_files
                               ? compile->compiler->interface_files
                               : "";
    size_t known = fingerprints->by_path.count;
    uint64_t *digest = map_get(
        &fingerprints->by_path,
        text_of(is_directory ? arena_format(&compile->arena, "%s%s", path, patterns) : path),
        sizeof *digest);
    if (fingerprints->by_path.count == known)
        return *digest;
    Words files = {0};
    if (is_directory)
        directory_list(path, patterns, &files, &compile->arena);
    else
        *digest = fingerprints_digest_file(fingerprints, path);
    for (size_t i = 0; i < files.count; i++)
        *digest =
            digest_add_number(*digest, fingerprints_digest_file(fingerprints, files.items[i]));
    free(files.items);
    return *digest;
}

/* The prerequisites of a makefile's first rule. */
static void add_dependencies(Compile *compile, const char *rule)
{
    Buffer word = {0};
    bool is_target = true;
    for (const char *at = rule;; at++) {
        bool continues = at[0] == '\\' && at[1] == '\n';
        if ((at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$')) {
            buffer_add_char(&word, *++at);
        } else if (!continues && !strchr(" \t\n", *at)) {
            buffer_add_char(&word, *at);
        } else if (word.length) {
            if (!is_target)
                compile_add_input(
                    compile,
                    *word.bytes == '/'
                        ? arena_copy(&compile->arena, word.bytes, word.length)
                        : arena_format(&compile->arena, "%s/%s", compile->directory, word.bytes));
            is_target &= word.bytes[word.length - 1] != ':';
            buffer_truncate(&word, 0);
        }
        if (!*at || *at == '\n')
            break;
        at += continues;
    }
    buffer_release(&word);
}

/* One that is younger than the compile is more likely its output than its input. */
static void add_if_older(Compile *compile, const char *path, int64_t start)
{
    if (!file_is_written_since(compile_path(compile, path), start))
        compile_add_file(compile, path);
}

/* The libraries of -l in the directories of -L. */
static void add_libraries(Compile *compile, int64_t start)
{
    static const char *const forms[][2] = {{"lib", ".a"}, {"lib", ".so"}, {"lib", ".dylib"}};
    const char *kinds = compile->compiler->library_kinds;
    Words lists[2] = {0};
    compile_values(compile, "-L", &lists[0]);
    compile_values(compile, "-l", &lists[1]);
    for (Words *list = lists; list < lists + COUNT_OF(lists); list++)
        for (size_t i = 0; i < list->count; i++)
            if (kinds && word_matches(list->items[i], kinds))
                list->items[i] = strchr(list->items[i], '=') + 1;
    for (size_t i = 0; i < lists[0].count * lists[1].count; i++)
        for (size_t k = 0; k < COUNT_OF(forms); k++)
            add_if_older(compile,
                         arena_format(&compile->arena, "%s/%s%s%s",
                                      lists[0].items[i / lists[1].count], forms[k][0],
                                      lists[1].items[i % lists[1].count], forms[k][1]),
                         start);
    free(lists[0].items);
    free(lists[1].items);
}

/* Once its outputs are turned away, any file that a command names is one that it reads: a plugin,
 * a profile, a linker script or a bridging header. */
static void add_named_files(Compile *compile, int64_t start)
{
    if ((compile->role != ROLE_COMPILE && compile->role != ROLE_LINK) ||
        compile_redirect(compile, "/dev/null"))
        return;
    for (size_t i = 1; i < compile->arguments.count; i++) {
        for (const char *at = compile->arguments.items[i]; *at; at += *at != '\0') {
            size_t length = strcspn(at, ",=#");
            if (*at != '-')
                add_if_older(compile, arena_copy(&compile->arena, at, length), start);
            at += length;
        }
    }
}

static void list_inputs(Compile *compile, const char *rule, int64_t start)
{
    for (size_t i = 0; i < compile->sources.count; i++)
        compile_add_input(compile, compile->sources.items[i]);
    if (compile->compiler->find_inputs)
        compile->compiler->find_inputs(compile, rule);
    for (size_t i = 0; i < compile->objects.count; i++)
        compile_add_input(compile, compile->objects.items[i]);
    compile_add_input(compile, compile_path(compile, compile->program));
    if (compile->interpreter.count)
        compile_add_input(compile, compile->interpreter.items[0]);
    for (size_t i = 0; i < compile->interface_directories.count; i++)
        compile_add_input(
            compile, arena_format(&compile->arena, "%s/", compile->interface_directories.items[i]));
    add_libraries(compile, start);
    add_named_files(compile, start);
    if (rule)
        add_dependencies(compile, rule);
}

bool fingerprints_record(Fingerprints *fingerprints, Compile *compile, int64_t start, Error *error)
{
    const char *dependencies = compile_in_place(compile, DEPENDENCIES_FILE);
    const char *rule = file_read(dependencies, &compile->arena);
    list_inputs(compile, rule ? secrets_unmask(compile->secrets, rule) : NULL, start);
    Buffer list = {0};
    for (size_t i = 0; i < compile->inputs.count; i++) {
        const char *input = compile->inputs.items[i];
        /* CMake precompiles a header by including it, which makes the output look like an input. */
        if (words_have(&compile->outputs, input))
            continue;
        uint64_t digest = digest_of(fingerprints, compile, input);
        /* If the build went on to rewrite it, what the compile read is lost, and nothing matches.
         */
        bool is_lost = file_is_written_since(input, start) &&
                       string_order(input, compile->input_for_replay) != 0;
        buffer_format(&list, "%0*" PRIx64 " %s\n", DIGEST_DIGITS, is_lost ? ~digest : digest,
                      secrets_mask(compile->secrets, input));
    }
    const char *path = compile_in_place(compile, LIST_FILE);
    bool ok = file_write(path, buffer_text(&list)) ||
              FAIL(error, "%s: cannot write: %s", path, strerror(errno));
    unlink(dependencies);
    buffer_release(&list);
    return ok;
}

void fingerprints_list(Compile *compile, Words *paths)
{
    Words lines = {0};
    const char *list = file_read(compile_in_place(compile, LIST_FILE), &compile->arena);
    words_split_at(&lines, list ? secrets_unmask(compile->secrets, list) : "", '\n',
                   &compile->arena);
    for (size_t i = 0; i < lines.count; i++)
        if (strlen(lines.items[i]) > DIGEST_DIGITS + 1)
            VECTOR_PUSH(*paths, lines.items[i] + DIGEST_DIGITS + 1);
    free(lines.items);
}

const char *fingerprints_find_change(Fingerprints *fingerprints, Compile *compile)
{
    Words paths = {0};
    fingerprints_list(compile, &paths);
    const char *changed = paths.count ? NULL : compile_in_place(compile, LIST_FILE);
    for (size_t i = 0; !changed && i < paths.count; i++)
        if (strtoull(paths.items[i] - DIGEST_DIGITS - 1, NULL, 16) !=
            digest_of(fingerprints, compile, paths.items[i]))
            changed = paths.items[i];
    free(paths.items);
    return changed;
}

const char *fingerprints_find_newcomer(Compile *compile, const char *list, int64_t start)
{
    Words known = {0};
    const char *newcomer = NULL;
    const char *rule = file_read(list, &compile->arena);
    fingerprints_list(compile, &known);
    for (size_t i = 0; i < known.count; i++)
        compile_add_input(compile, known.items[i]);
    size_t first = compile->inputs.count;
    add_dependencies(compile, rule ? rule : "");
    for (size_t i = first; !newcomer && i < compile->inputs.count; i++)
        if (file_stamp(compile->inputs.items[i]).changed / 1000 > start)
            newcomer = compile->inputs.items[i];
    free(known.items);
    return newcomer;
}

void fingerprints_look_again(Fingerprints *fingerprints)
{
    map_release(&fingerprints->by_path);
    fingerprints->by_path = (Map){0};
}

void fingerprints_release(Fingerprints *fingerprints)
{
    map_release(&fingerprints->by_path);
    map_release(&fingerprints->by_stamp);
}
