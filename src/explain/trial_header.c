#include "explain/trial_header.h"

#include <errno.h>
#include <stdlib.h>

#include "base/path.h"
#include "explain/trial_time.h"

/* A few compiles may be unable to use it. It is given up when they are most. */
enum { PATIENCE = 3 };

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./"

bool header_is_plain(const char *spelling)
{
    return strlen(spelling) > 2 && strspn(spelling + 1, PLAIN) == strlen(spelling) - 2;
}

/* CMake names an object CMakeFiles/TARGET.dir/SOURCE.o. */
const char *subject_target(const BenchSubject *subject, Arena *arena)
{
    const char *output = subject->recorded->manifest.variant;
    const char *name = output ? strstr(output, "/CMakeFiles/") : NULL;
    name = name ? name + strlen("/CMakeFiles/") : "";
    Text directory = {name, strspn(name, PLAIN)};
    const char *end = memmem(directory.bytes, directory.length, ".dir/", strlen(".dir/"));
    return end ? arena_copy(arena, name, (size_t)(end - name)) : NULL;
}

static void add_for_shell(Buffer *out, const Words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        bool is_plain = *word && !word[strspn(word, PLAIN "=,:@%")];
        buffer_format(out, "%s%s", out->length ? " " : "", is_plain ? "" : "'");
        for (const char *at = word; *at; at++)
            buffer_add(out, *at == '\'' ? text_of("'\\''") : (Text){at, 1});
        buffer_add_string(out, is_plain ? "" : "'");
    }
}

static const char *keep(Buffer *text, const BenchSubject *subject, Arena *arena)
{
    const char *copy =
        arena_format(arena, "%s", secrets_mask(subject->recorded->secrets, buffer_string(text)));
    buffer_truncate(text, 0);
    return copy;
}

static void describe_flags(TriedHeader *header, Arena *arena)
{
    const BenchSubject *subject = header->stakes.items[0].subject;
    Precompiling how = {0};
    Buffer text = {0};
    Compile compile;
    recorded_compile(subject->recorded, &compile);
    subject->trial->precompile(&compile, TRIED_HEADER_NAME, &how);
    add_for_shell(&text, &how.common);
    add_for_shell(&text, &how.making);
    header->command = keep(&text, subject, arena);
    add_for_shell(&text, &how.using);
    header->flags = keep(&text, subject, arena);
    buffer_add_string(&text, compile.directory);
    header->directory = keep(&text, subject, arena);
    buffer_release(&text);
    precompiling_release(&how);
    compile_release(&compile);
}

/* As its target's CMakeLists.txt would name it, if the object's name shows that. */
static void add_cmake_source(Buffer *out, const BenchSubject *subject, Arena *arena)
{
    const Manifest *manifest = &subject->recorded->manifest;
    const char *object =
        strstr(strstr(manifest->variant, "/CMakeFiles/"), ".dir/") + strlen(".dir");
    const char *ending = strrchr(object, '.');
    const char *name = arena_copy(arena, object, ending ? (size_t)(ending - object) : 1);
    name = string_ends_with(manifest->file, name) ? name + 1 : manifest->file;
    buffer_add_string(out, " \"");
    for (const char *at = secrets_mask(subject->recorded->secrets, name); *at; at++)
        buffer_format(out, "%s%c", strchr("\\\"$;", *at) ? "\\" : "", *at);
    buffer_add_char(out, '"');
}

static bool has_stake(const Stakes *stakes, const BenchSubject *subject)
{
    for (size_t i = 0; i < stakes->count; i++)
        if (stakes->items[i].subject == subject)
            return true;
    return false;
}

/* CMake gives the header to all of a target's sources, so the others must be named. */
static void describe_cmake(Trial *trial, TriedHeader *header)
{
    Buffer text = {0};
    Buffer others = {0};
    Arena scratch = {0};
    buffer_format(&text, "target_precompile_headers(%s PRIVATE", header->target);
    for (size_t i = 0; i < header->headers.count; i++)
        buffer_format(&text, " %s", header->headers.items[i]);
    buffer_add_string(&text, ")\n");
    for (size_t i = 0; i < trial->bench.subjects.count; i++) {
        const BenchSubject *subject = &trial->bench.subjects.items[i];
        if (string_order(subject_target(subject, &scratch), header->target) == 0 &&
            !has_stake(&header->stakes, subject))
            add_cmake_source(&others, subject, &scratch);
    }
    if (others.length)
        buffer_format(&text,
                      "set_source_files_properties(%s PROPERTIES SKIP_PRECOMPILE_HEADERS ON)\n",
                      others.bytes + 1);
    header->cmake = arena_format(&trial->arena, "%s", text.bytes);
    buffer_release(&text);
    buffer_release(&others);
    arena_release(&scratch);
}

/* `path` gets the header's. */
static bool write_text(Trial *trial, TriedHeader *header, const char **path, Error *error)
{
    const char *directory = bench_new_directory(&trial->bench, error);
    if (!directory)
        return false;
    Buffer text = {0};
    for (size_t i = 0; i < header->headers.count; i++)
        buffer_format(&text, "#include %s\n", header->headers.items[i]);
    header->text = arena_format(&trial->arena, "%s", buffer_string(&text));
    buffer_release(&text);
    *path = arena_format(&trial->arena, "%s/" TRIED_HEADER_NAME, directory);
    return file_write(*path, text_of(header->text)) ||
           FAIL(error, "%s: cannot write: %s", *path, strerror(errno));
}

/* It keeps some effects of the flags that it was made with, so the checks need one of their own. */
static bool precompile(Bench *bench, TriedHeader *header, const char *path, bool is_for_checks,
                       Error *error)
{
    Attempt making = {header->stakes.items[0].subject,
                      {.header = path, .makes_header = true},
                      .is_comparable = is_for_checks};
    bool ok = bench_run(bench, &making, 1, false, error);
    if (making.failure)
        header->flaw = (Flaw){FLAW_FAILS, TRIED_HEADER_NAME, diagnostic_message(making.failure)};
    return ok;
}

/* It comes before a source's own #defines, and shows it names that it did not ask for. So only the
 * compiles whose code stays the same may use it. */
static bool choose_users(Checker *checker, TriedHeader *header, const Variant *before,
                         const Variant *after, Error *error)
{
    Stakes *stakes = &header->stakes;
    Checks checks = {0};
    for (size_t i = 0; i < stakes->count; i++)
        VECTOR_PUSH(checks, (Check){.subject = stakes->items[i].subject});
    bool ok = checks_run(checker, &checks, before, after, PATIENCE, error);
    size_t kept = 0;
    for (size_t i = 0; i < checks.count; i++) {
        if (checks.items[i].flaw.kind)
            VECTOR_PUSH(header->skipped, checks.items[i].flaw);
        else
            stakes->items[kept++] = stakes->items[i];
    }
    if (checks.count < stakes->count || !kept)
        header->flaw = checks_flaw(&checks);
    stakes->count = kept;
    free(checks.items);
    return ok;
}

bool trial_try_header(Trial *trial, Checker *checker, TriedHeader *header, const Variant *patched,
                      Error *error)
{
    Variant after = *patched;
    bool ok =
        write_text(trial, header, &after.header, error) &&
        precompile(&trial->bench, header, after.header, true, error) &&
        (header->flaw.kind || choose_users(checker, header, patched, &after, error)) &&
        (header->flaw.kind || precompile(&trial->bench, header, after.header, false, error)) &&
        (header->flaw.kind || saving_measure(&trial->bench, &header->stakes, patched, &after,
                                             &header->saving, &header->flaw, error));
    if (after.header)
        tree_remove(path_absolute(after.header, "..", &trial->arena));
    if (!ok || header->flaw.kind)
        return ok;
    for (size_t i = 0; i < header->stakes.count; i++)
        VECTOR_PUSH(header->users, header->stakes.items[i].subject->recorded->file);
    words_sort(&header->users);
    describe_flags(header, &trial->arena);
    if (header->target)
        describe_cmake(trial, header);
    return true;
}

void tried_header_release(TriedHeader *header)
{
    free(header->headers.items);
    free(header->stakes.items);
    free(header->users.items);
    free(header->skipped.items);
}
