#include "compile/compile.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "compile/ask.h"
#include "compile/table.h"
#include "process/child.h"

/* As many as gcc takes. */
enum { MOST_RESPONSE_FILES = 2000 };

void compile_release(Compile *compile)
{
    Words *lists[] = {&compile->arguments,   &compile->environment,
                      &compile->interpreter, &compile->words,
                      &compile->sources,     &compile->outputs,
                      &compile->objects,     &compile->interface_directories,
                      &compile->strays,      &compile->earlier_modules,
                      &compile->inputs};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]->items);
    map_release(&compile->earlier);
    map_release(&compile->known_inputs);
    arena_release(&compile->arena);
    *compile = (Compile){0};
}

void compile_parse(Compile *compile)
{
    compile->words.count = compile->sources.count = compile->outputs.count = 0;
    compile->objects.count = compile->interface_directories.count = compile->earlier_modules.count =
        0;
    compile->module = compile->file = compile->variant = NULL;
    compile->role = ROLE_UNTOUCHED;
    compile->compiler->parse(compile);
}

void compile_from_manifest(Compile *compile, const Manifest *manifest, const char *place,
                           Secrets *secrets)
{
    *compile = (Compile){.compiler = compiler_of_producer(manifest->producer),
                         .program = manifest->program ? manifest->program : "",
                         .directory = manifest->directory ? manifest->directory : "",
                         .banner = "",
                         .arguments = words_copy(&manifest->arguments),
                         .environment = words_copy(&manifest->environment),
                         .interpreter = words_copy(&manifest->interpreter),
                         .place = place,
                         .secrets = secrets,
                         .producer = manifest->producer};
    compile_set_version(compile, manifest->settings[SETTING_COMPILER]);
    if (compile->arguments.count)
        compile_parse(compile);
}

const char *compile_command(const Compile *compile, const char *program, const Words *arguments,
                            Words *command)
{
    const Words *lists[] = {&compile->interpreter, arguments};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            VECTOR_PUSH(*command, lists[list]->items[i]);
    return compile->interpreter.count ? compile->interpreter.items[0] : program;
}

unsigned compile_count_inputs(const Compile *compile)
{
    const Words *lists[] = {&compile->sources, &compile->objects};
    unsigned count = 0;
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            count += file_is_regular(lists[list]->items[i]);
    return count;
}

static intmax_t nanoseconds_of(struct timespec time)
{
    /* Unsigned, because a file can be dated centuries away. */
    return (intmax_t)((uintmax_t)time.tv_sec * 1000000000 + (uintmax_t)time.tv_nsec);
}

FileStamp file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (FileStamp){0};
#ifdef __APPLE__
    struct timespec times[] = {status.st_ctimespec, status.st_mtimespec};
#else
    struct timespec times[] = {status.st_ctim, status.st_mtim};
#endif
    return (FileStamp){(intmax_t)status.st_dev, (intmax_t)status.st_ino, status.st_size,
                       nanoseconds_of(times[0]), nanoseconds_of(times[1])};
}

/* A time still to come is a wrong clock's. */
bool file_is_written_since(const char *path, int64_t start)
{
    int64_t written = file_stamp(path).written / 1000;
    return written > start && written <= microseconds_since_1970();
}

void compile_note_files(Compile *compile)
{
    const Words *lists[] = {&compile->outputs, &compile->strays};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            *(FileStamp *)map_get(&compile->earlier, text_of(lists[list]->items[i]),
                                  sizeof(FileStamp)) = file_stamp(lists[list]->items[i]);
}

const char *compile_redirect(Compile *compile, const char *scratch)
{
    return compile->compiler->redirect ? compile->compiler->redirect(compile, scratch)
                                       : "its compiler cannot be kept out of the build tree";
}

bool compile_wrote(const Compile *compile, const char *path)
{
    FileStamp now = file_stamp(path);
    const FileStamp *earlier = map_find(&compile->earlier, text_of(path));
    return now.inode && (!earlier || memcmp(earlier, &now, sizeof now) != 0);
}

const char *compile_path(Compile *compile, const char *path)
{
    return path_absolute(compile->directory, path, &compile->arena);
}

const char *compile_in_place(Compile *compile, const char *name)
{
    return arena_format(&compile->arena, "%s/%s", compile->place, name);
}

const char *compile_shared_path(Compile *compile, const char *name)
{
    return arena_format(&compile->arena, "%s/%s", compile->shared, name);
}

int compile_lock(Compile *compile, const char *name)
{
    int lock = open(compile_shared_path(compile, arena_format(&compile->arena, "lock-%s", name)),
                    O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    return lock;
}

const char *compile_value(const Compile *compile, const char *option)
{
    const Words *words = &compile->words;
    for (size_t i = words->count; i-- > 1;) {
        const char *word = words->items[i];
        if (string_is(word, option) && i + 1 < words->count)
            return words->items[i + 1];
        if (string_starts_with(word, option) && word[strlen(option)] == '=')
            return word + strlen(option) + 1;
    }
    return NULL;
}

void compile_values(const Compile *compile, const char *option, Words *values)
{
    const Words *words = &compile->words;
    for (size_t i = 1; i < words->count; i++) {
        if (!string_starts_with(words->items[i], option))
            continue;
        const char *joined = words->items[i] + strlen(option);
        size_t next = i + 1;
        next += next < words->count && string_is(words->items[next], "-Xclang");
        if (*joined || next < words->count)
            VECTOR_PUSH(*values, *joined ? joined : words->items[next]);
    }
}

void compile_add_input(Compile *compile, const char *path)
{
    bool *is_known = map_get(&compile->known_inputs, text_of(path), sizeof *is_known);
    if (!*is_known)
        VECTOR_PUSH(compile->inputs, path);
    *is_known = true;
}

void compile_add_file(Compile *compile, const char *path)
{
    path = compile_path(compile, path);
    if (!map_find(&compile->known_inputs, text_of(path)) && file_is_regular(path))
        compile_add_input(compile, path);
}

const char *compile_find(const Compile *compile, const char *patterns)
{
    for (size_t i = compile->words.count; i-- > 1;)
        if (word_matches(compile->words.items[i], patterns))
            return compile->words.items[i];
    return NULL;
}

static void insert_all(Words *words, size_t position, const char *const *list)
{
    for (; *list; list++)
        words_insert(words, position++, *list);
}

void compile_prepend(Compile *compile, const char *const *arguments)
{
    insert_all(&compile->arguments, 1, arguments);
}

void compile_append(Compile *compile, const char *const *arguments)
{
    size_t end = 1;
    while (end < compile->arguments.count && !string_is(compile->arguments.items[end], "--"))
        end++;
    insert_all(&compile->arguments, end, arguments);
}

void compile_drop(Compile *compile, const char *alone, const char *with_value)
{
    arguments_drop(&compile->arguments, alone, with_value);
}

void arguments_drop(Words *arguments, const char *alone, const char *with_value)
{
    for (size_t i = 1; i < arguments->count;) {
        size_t left = arguments->count - i;
        size_t width = left > 1 && word_matches(arguments->items[i], "-X*[a-z0-9] -mllvm") ? 2 : 1;
        const char *option = arguments->items[i + width - 1];
        /* What other programs are handed means something else, as does -opaque-pointers. */
        bool is_ours = width == 1 || (word_matches(arguments->items[i], "-Xclang -Xpreprocessor") &&
                                      !string_starts_with(option, "-o"));
        if (is_ours && word_matches(option, with_value) && left >= 2 * width)
            words_remove(arguments, i, 2 * width);
        else if (is_ours && word_matches(option, alone))
            words_remove(arguments, i, width);
        else
            i += width;
    }
}

typedef struct {
    bool has_lines;
    unsigned count;
    /* The files that are being read. One that names itself stays as it is. */
    Words open;
} Expansion;

static void add_expanded(Compile *compile, const char *word, Expansion *expansion)
{
    const char *path = *word == '@' ? compile_path(compile, word + 1) : NULL;
    bool may_read =
        path && expansion->count < MOST_RESPONSE_FILES && !words_have(&expansion->open, path);
    const char *text = may_read ? file_read(path, &compile->arena) : NULL;
    if (!text) {
        VECTOR_PUSH(compile->words, word);
        return;
    }
    Words held = {0};
    if (expansion->has_lines)
        words_split_at(&held, text, '\n', &compile->arena);
    else
        words_split(&held, text, &compile->arena);
    expansion->count++;
    VECTOR_PUSH(expansion->open, path);
    for (size_t i = 0; i < held.count; i++)
        add_expanded(compile, held.items[i], expansion);
    expansion->open.count--;
    free(held.items);
}

void compile_expand(Compile *compile, bool has_lines)
{
    Expansion expansion = {.has_lines = has_lines};
    VECTOR_PUSH(compile->words, compile->arguments.items[0]);
    for (size_t i = 1; i < compile->arguments.count; i++)
        add_expanded(compile, compile->arguments.items[i], &expansion);
    free(expansion.open.items);
}

bool compile_is_probe(const Compile *compile)
{
    static const char *const places =
        "*/conftest */conftest.* */conftest[0-9]* */CMakeFiles/CMakeScratch/* "
        "*/CMakeFiles/CMakeTmp "
        "*/CMakeFiles/CMakeTmp/* */CMakeFiles/*/CompilerId* */CMakeFiles/_CMakeLTOTest-* "
        "*/meson-private/* */ocaml-configurator*/* */out/flag_check* */ztest[0-9]* */ffconf.* "
        "/dev/null /dev/stdin";
    for (size_t i = 0; i < compile->sources.count; i++)
        if (word_matches(compile->sources.items[i], places))
            return true;
    return word_matches(compile->directory, places) ||
           (compile->outputs.count && word_matches(path_base_name(compile->outputs.items[0]),
                                                   "conftest conftest.* libconftest.* cmTC_*"));
}

const char *compile_with_extension(Compile *compile, const char *path, const char *extension)
{
    const char *dot = strrchr(path_base_name(path), '.');
    return arena_format(&compile->arena, "%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)),
                        path, extension);
}
