#include "compile/ask.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "base/pattern.h"
#include "compile/table.h"
#include "preload/protocol.h"
#include "process/child.h"
#include "process/installed.h"

/* An unknown program may take the query for a file to compile, so it runs out of harm's way. */
static void ask(Compile *compile, const Question *question, int answer)
{
    Words environment = words_copy(&compile->environment);
    words_set_variable(&environment, VARIABLE_STATS_DIR, compile->shared, &compile->arena);
    words_set_variable(&environment, VARIABLE_NAMES, NULL, &compile->arena);
    words_set_variable(&environment, "LC_ALL", "C", &compile->arena);
    if (compile->compiler->unset_for_queries)
        words_set_variable(&environment, compile->compiler->unset_for_queries, NULL,
                           &compile->arena);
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
        compiler->is_unknown ? path_base_name(compile->program) : compiler_name(compiler);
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
    const Compiler *const *compilers = compilers_all();
    for (size_t row = 0; compilers[row]; row++)
        if (string_order(compilers[row]->languages[0], named->languages[0]) == 0 &&
            recognise(compile, compilers[row]))
            return;
    compile_set_version(compile, compiler_name(named));
}
