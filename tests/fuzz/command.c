/* A compiler's command line, with the files that it names and the output that it gives. The first
 * line is the command, and the rest is both its environment and its output. Nothing is run. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/path.h"
#include "compile/ask.h"
#include "compile/table.h"
#include "compilers/gcc/gcc.h"
#include "compilers/list.h"
#include "fuzz.h"

/* No path may lead out of the directory, so a slash must follow "src". */
static bool stays_inside(Text input)
{
    for (size_t i = 0; i < input.length; i++)
        if (input.bytes[i] == '/' && (i < 3 || memcmp(input.bytes + i - 3, "src", 3) != 0))
            return false;
    const char *end = input.bytes + input.length;
    for (const char *dot = input.bytes; (dot = memchr(dot, '.', (size_t)(end - dot)));)
        if (dot++, dot[strspn(dot, "\\\"'")] == '.')
            return false;
    return true;
}

/* Words that are written with a backslash before each byte are read back as they were. */
static void check_quoting(const Words *words, Arena *arena)
{
    Buffer quoted = {0};
    Words again = {0};
    for (size_t i = 0; i < words->count; i++) {
        buffer_add_string(&quoted, " ''");
        for (const char *at = words->items[i]; *at; at++)
            buffer_add(&quoted, (Text){(char[]){'\\', *at}, 2});
    }
    CHECK(words_split(&again, buffer_string(&quoted), arena) && again.count == words->count);
    for (size_t i = 0; i < words->count; i++)
        CHECK(string_is(again.items[i], words->items[i]));
    free(again.items);
    buffer_release(&quoted);
}

static void read_output(Compile *compile, const char *output)
{
    Words lines = {0};
    int state = 0;
    words_split_at(&lines, output, '\n', &compile->arena);
    for (size_t i = 0; compile->compiler->take_line && i < lines.count; i++)
        compile->compiler->take_line(compile, lines.items[i], &state);
    free(lines.items);
    /* The others only move files, to wherever the command says. */
    if (compile->compiler == &gcc_compiler && compile->report_name) {
        file_write(compile_in_place(compile, compile->report_name), text_of(output));
        gcc_compiler.gather(compile);
    }
}

static void find_inputs(Compile *compile)
{
    for (size_t i = 0; i < compile->sources.count; i++)
        compile_add_input(compile, compile->sources.items[i]);
    bool has_list = compile->sources.count == 1 && compile->words.count % 2;
    if (compile->compiler->find_inputs)
        compile->compiler->find_inputs(compile, has_list);
}

/* As a replay does. */
static void redirect(Compile *compile)
{
    compile->arguments.count = 0;
    words_add_all(&compile->arguments, (const char *const *)words_terminated(&compile->words));
    compile->compiler->redirect(compile, compile->place);
}

static bool try_command(Compile *compile, const char *output)
{
    compile->program = compile->arguments.items[0];
    compile->compiler = compiler_by_name(compile->program).compiler;
    compile_set_version(compile, strlen(output) % 2 ? "any 19.80.0" : "any 14.60.0");
    compile_parse(compile);
    if (compile->role != ROLE_COMPILE && compile->role != ROLE_LINK)
        return false;
    CHECK(compile->file);
    if (compile->compiler->ask_for_inputs)
        compile->compiler->ask_for_inputs(compile);
    compile->compiler->instrument(compile);
    read_output(compile, output);
    find_inputs(compile);
    redirect(compile);
    return true;
}

bool fuzz_command(Text input, const char *name)
{
    if (!stays_inside(input))
        return false;
    compilers_init();
    Compile compile = {.banner = "", .place = "place"};
    Arena *arena = &compile.arena;
    files_lay_out(input, name, arena);
    mkdir(compile.place, 0777);
    char *directory = realpath(INPUT_DIRECTORY, NULL);
    const char *rest = input.bytes + strcspn(input.bytes, "\n");
    compile.directory = directory;
    words_split(&compile.arguments, arena_copy(arena, input.bytes, (size_t)(rest - input.bytes)),
                arena);
    words_split_at(&compile.environment, rest, '\n', arena);
    check_quoting(&compile.arguments, arena);
    bool ok = directory && compile.arguments.count && try_command(&compile, rest);
    compile_release(&compile);
    free(directory);
    return ok;
}
