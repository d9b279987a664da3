#include "compilers/table.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "base/pattern.h"
#include "base/symbol_name.h"
#include "preload/protocol.h"
#include "process/child.h"
#include "process/installed.h"

/* Among those that share a language, the first whose version is recognised is the one. */
static const Compiler *const compilers[] = {
    &clang_compiler, &gcc_compiler,   &swift_compiler,
    &ocaml_compiler, &rustc_compiler, &other_compiler,
};

CompilerName compiler_by_name(const char *path)
{
    for (size_t row = 0; row < COUNT_OF(compilers); row++) {
        for (size_t i = 0; i < PROGRAM_COUNT && compilers[row]->names[i]; i++) {
            const char *name = compilers[row]->names[i];
            const char *at = program_name_find(path_base_name(path), name, strlen(name));
            if (at)
                return (CompilerName){compilers[row], i, at};
        }
    }
    return (CompilerName){.compiler = &other_compiler};
}

const Compiler *compiler_of_producer(const char *producer)
{
    for (size_t row = 0; row < COUNT_OF(compilers); row++)
        if (string_is(compilers[row]->producer,
                      string_is(producer, PRODUCER_OXCAML) ? PRODUCER_OCAML : producer))
            return compilers[row];
    return &other_compiler;
}

void compilers_list_names(Buffer *out, char separator)
{
    for (size_t row = 0; row < COUNT_OF(compilers); row++)
        for (size_t i = 0; i < PROGRAM_COUNT && compilers[row]->names[i]; i++)
            buffer_format(out, "%s%c", compilers[row]->names[i], separator);
}

const char *compilers_symbol_family(Arena *arena, const char *name)
{
    Buffer whole = {0};
    Buffer plain = {0};
    bool is_known = false;
    buffer_add(&whole, symbol_without_suffix(name));
    for (size_t i = 0; !is_known && i < COUNT_OF(compilers); i++) {
        buffer_truncate(&plain, 0);
        is_known = compilers[i]->demangle && compilers[i]->demangle(whole.bytes, &plain);
    }
    const char *family = symbol_family(arena, buffer_string(is_known ? &plain : &whole));
    buffer_release(&whole);
    buffer_release(&plain);
    return family;
}

void compilers_list_languages(Buffer *out)
{
    Words listed = {0};
    for (size_t row = 0; row < COUNT_OF(compilers); row++) {
        for (size_t i = 0; i < PROGRAM_COUNT && compilers[row]->names[i]; i++) {
            const char *language = compilers[row]->languages[i];
            if (!words_have(&listed, language))
                buffer_format(out, "%s%s=", listed.count ? ", " : "", language);
            VECTOR_PUSH(listed, language);
        }
    }
    free(listed.items);
}

const char *compiler_language_of(const char **value)
{
    for (size_t row = 0; row < COUNT_OF(compilers); row++) {
        for (size_t i = 0; i < PROGRAM_COUNT && compilers[row]->names[i]; i++) {
            const char *language = compilers[row]->languages[i];
            if (string_starts_with(*value, language) && (*value)[strlen(language)] == '=') {
                *value += strlen(language) + 1;
                return language;
            }
        }
    }
    return NULL;
}

/* An unknown program may take the query for a file to compile, so it runs out of harm's way. */
static void ask(Compile *compile, const Question *question, int answer)
{
    Words environment = words_copy(&compile->environment);
    words_set_variable(&environment, VARIABLE_STATS_DIR, compile->shared, &compile->arena);
    words_set_variable(&environment, VARIABLE_NAMES, NULL, &compile->arena);
    words_set_variable(&environment, "LC_ALL", "C", &compile->arena);
    words_set_variable(&environment, "OCAMLPARAM", NULL, &compile->arena);
    if (question->guest_variable)
        environment_ask_guest(&environment, question->guest_variable, question->guest_value,
                              &compile->arena);
    const char *program = compile_path(compile, compile->program);
    Words arguments = {0};
    Words command = {0};
    VECTOR_PUSH(arguments, compile->interpreter.count ? program : compile->arguments.items[0]);
    words_split_at(&arguments, question->arguments, ' ', &compile->arena);
    Child child = {.program = compile_command(compile, program, &arguments, &command),
                   .environment = words_terminated(&environment),
                   .directory =
                       compiler_by_name(program).at && !question->writes ? NULL : compile->shared,
                   .has_no_input = true,
                   .output = answer,
                   .errors = answer};
    child.arguments = words_terminated(&command);
    if (child_start(&child))
        child_wait(&child);
    free(arguments.items);
    free(command.items);
    free(environment.items);
}

const char *compile_ask(Compile *compile, const Question *question)
{
    FileStamp stamp = file_stamp(compile->program);
    const char *path = compile_shared_path(
        compile, arena_format(&compile->arena, "%jx-%jx-%jx-%jx-%x-%.100s", (uintmax_t)stamp.device,
                              (uintmax_t)stamp.inode, (uintmax_t)stamp.size,
                              (uintmax_t)stamp.changed, map_hash(text_of(question->arguments)),
                              path_base_name(compile->arguments.items[0])));
    const char *known = file_read(path, &compile->arena);
    if (known)
        return known;
    char *draft = arena_format(&compile->arena, "%s.XXXXXX", path);
    int answer = mkstemp(draft);
    if (answer < 0)
        return "";
    ask(compile, question, answer);
    close(answer);
    rename(draft, path);
    known = file_read(path, &compile->arena);
    return known ? known : "";
}

void compile_set_version(Compile *compile, const char *version)
{
    const char *number = version ? strrchr(version, ' ') : NULL;
    compile->version = version;
    compile->major = number ? (unsigned)strtoul(number, NULL, 10) : 0;
}

static bool recognise(Compile *compile, const Compiler *compiler)
{
    Pattern *pattern = pattern_new_builtin(compiler->version_pattern);
    Text number;
    bool is_known = pattern_capture(pattern, text_of(compile->banner), &number, 1);
    pattern_free(pattern);
    if (!is_known)
        return false;
    const char *name =
        compiler == &other_compiler ? path_base_name(compile->program) : compiler->producer;
    compile->compiler = compiler;
    compile_set_version(compile,
                        arena_format(&compile->arena, "%s%s%.*s", name, number.length ? " " : "",
                                     (int)number.length, number.bytes));
    return true;
}

void compile_identify(Compile *compile)
{
    const Compiler *named = compile->compiler;
    compile->banner = "";
    for (size_t i = 0; i < COUNT_OF(named->queries) && named->queries[i]; i++)
        compile->banner =
            arena_format(&compile->arena, "%s%s", compile->banner,
                         compile_ask(compile, &(Question){.arguments = named->queries[i]}));
    for (size_t row = 0; row < COUNT_OF(compilers); row++)
        if (string_is(compilers[row]->languages[0], named->languages[0]) &&
            recognise(compile, compilers[row]))
            return;
    compile_set_version(compile, named->producer);
}
