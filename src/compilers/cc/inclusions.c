/* Only the preprocessor knows which #include lines a compile obeys. No option makes both gcc and
 * clang tell that while they compile, so it is run by itself. */
#include <fcntl.h>
#include <stdlib.h>

#include "compilers/cc/line.h"
#include "compilers/cc/preprocessed.h"
#include "process/child.h"

/* These would change what it prints, or where. */
#define SHAPES_OUTPUT                                                                           \
    "-o -c -S -P -C -CC -H -d[DIMNU] -fdirectives-only -fuse-line-directives -fpch-preprocess " \
    "-fsyntax-only -fdebug-cpp -fminimize-whitespace"

static void ask_for_text(Compile *compile)
{
    CcOptions *options = cc_options_read(&compile->arguments, &compile->arena);
    for (CcOption *option = options->items; option < options->items + options->count; option++)
        option->is_dropped = word_matches(option->name, SHAPES_OUTPUT);
    compile->arguments.count = 1;
    cc_options_write(options, &compile->arguments, &compile->arena);
    compile_prepend(compile, (const char *[]){"-E", "-dI", "-v", "-w", NULL});
    words_set_variable(&compile->environment, "LC_ALL", "C", &compile->arena);
}

static bool preprocess(Compile *compile, const char *messages, const char *output)
{
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
    Words command = {0};
    Child child = {.program =
                       compile_command(compile, compile->program, &compile->arguments, &command),
                   .directory = compile->directory,
                   .environment = words_terminated(&compile->environment),
                   .has_no_input = true,
                   .output = open(output, flags, 0600),
                   .errors = open(messages, flags, 0600)};
    child.arguments = words_terminated(&command);
    bool has_run = child.output > 0 && child.errors > 0 && child_start(&child);
    if (has_run)
        child_wait(&child);
    close(child.output);
    close(child.errors);
    free(command.items);
    return has_run && !child.status;
}

bool cc_list_inclusions(Compile *compile, const char *scratch, Inclusions *inclusions)
{
    if (compile->sources.count != 1 || cc_reader(compile) != CC_DRIVER ||
        (compile->cc.kinds & (CC_PREPROCESSED | CC_OFFLOADED)) ||
        compile_redirect(compile, scratch))
        return false;
    ask_for_text(compile);
    const char *paths[] = {arena_format(&compile->arena, "%s/messages", scratch),
                           arena_format(&compile->arena, "%s/output", scratch)};
    Source sources[COUNT_OF(paths)] = {0};
    Lines lines[COUNT_OF(paths)];
    Error ignored;
    bool ok = preprocess(compile, paths[0], paths[1]);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        ok = ok && source_open(&sources[i], paths[i], 1, &ignored);
        lines_init(&lines[i], &sources[i], &ignored);
    }
    if (ok)
        cc_read_preprocessed(compile, &lines[0], &lines[1], inclusions);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        ok = lines_finish(&lines[i]) && ok;
        source_release(&sources[i]);
    }
    return ok && inclusions->files.count;
}
