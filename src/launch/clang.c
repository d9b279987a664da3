/* clang writes a trace of its passes. Before version 16 it cannot be told where. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "launch/cc_line.h"
#include "launch/compilers.h"
#include "launch/protocol.h"

enum { FIRST_WITH_TRACE = 9, FIRST_WITH_TRACE_PATH = 16, LONGEST_LOCK_NAME = 200 };
#define TRACE_OPENING "{\"traceEvents\""

static bool is_trace(const char *path)
{
    char opening[sizeof TRACE_OPENING] = "";
    FILE *file = file_is_regular(path) ? fopen(path, "re") : NULL;
    bool is_read = file && fread(opening, sizeof opening - 1, 1, file) == 1;
    if (file)
        fclose(file);
    return is_read && string_is(opening, TRACE_OPENING);
}

/* Takes the path where clang will write. Two outputs can share it, as u.o and u.lo do, so the
 * second waits. False if a file of the user's is there, such as config.json beside config.o. */
static bool reserve(Compile *compile, const char *path)
{
    size_t length = strlen(path);
    char *name = arena_format(&compile->arena, "%s",
                              path + (length > LONGEST_LOCK_NAME ? length - LONGEST_LOCK_NAME : 0));
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '_';
    int lock = compile_lock(compile, name);
    if (lock >= 0)
        VECTOR_PUSH(compile->locks, lock);
    struct stat status;
    if (lstat(path, &status) == 0 && !is_trace(path))
        return false;
    VECTOR_PUSH(compile->strays, path);
    compile->owns_strays = true;
    return true;
}

static bool trace_beside_outputs(Compile *compile)
{
    if (compile->links_too) {
        /* Its outputs are then temporary objects. */
        words_set_variable(&compile->environment, "TMPDIR", compile->place, &compile->arena);
        return true;
    }
    compile->note = "clang could put its trace only beside an output, and there is none";
    for (size_t i = 0; i < compile->outputs.count; i++) {
        const char *path = compile_with_extension(compile, compile->outputs.items[i], ".json");
        if (!words_have(&compile->strays, path) && !reserve(compile, path)) {
            compile->note = arena_format(&compile->arena, "clang would write its trace over %s",
                                         path_base_name(path));
            return false;
        }
    }
    if (compile->outputs.count)
        compile->note = NULL;
    return compile->outputs.count;
}

static void expect_own_trace(Compile *compile)
{
    const char *asked = compile_find(compile, "-ftime-trace=*");
    const char *path = asked ? compile_path(compile, strchr(asked, '=') + 1) : NULL;
    struct stat status;
    bool is_directory = path && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    compile->note = "the build asks for its own trace, which was not found";
    for (size_t i = 0; !compile->links_too && i < compile->outputs.count; i++) {
        const char *beside = compile_with_extension(compile, compile->outputs.items[i], ".json");
        const char *trace =
            is_directory ? arena_format(&compile->arena, "%s/%s", path, path_base_name(beside))
            : path       ? path
                         : beside;
        /* In one file, each source's trace would replace the last. */
        if (!words_have(&compile->strays, trace) && (trace != path || compile->sources.count == 1))
            VECTOR_PUSH(compile->strays, trace);
    }
}

static void ask_for_trace(Compile *compile)
{
    Arena *arena = &compile->arena;
    /* A path of ours must not get into an object that records its command line. */
    if (compile->major < FIRST_WITH_TRACE_PATH ||
        (cc_records_command(compile) && !compile->links_too)) {
        if (!trace_beside_outputs(compile))
            return;
        compile_prepend(compile, (const char *[]){"-ftime-trace", NULL});
    } else if (compile_find(compile, "-fsyntax-only")) {
        /* The driver would not pass it on. */
        compile_prepend(compile, (const char *[]){"-Xclang",
                                                  arena_format(arena, "-ftime-trace=%s/trace.json",
                                                               compile->place),
                                                  NULL});
    } else {
        compile_prepend(
            compile,
            (const char *[]){arena_format(arena, "-ftime-trace=%s/", compile->place), NULL});
    }
    const char *granularity =
        compile->granularity
            ? arena_format(arena, "-ftime-trace-granularity=%s", compile->granularity)
            : NULL;
    if (granularity)
        compile_prepend(compile, (const char *[]){"-Xclang", granularity, NULL});
    compile->instrumentation = granularity ? granularity : "-ftime-trace";
}

static void instrument(Compile *compile)
{
    if (compile->role == ROLE_LINK || compile->major < FIRST_WITH_TRACE)
        return;
    compile->owes_stats = true;
    compile->clock = "wall";
    const char *overrides = words_variable(&compile->environment, "CCC_OVERRIDE_OPTIONS");
    if (compile_find(compile, "-save-temps* --save-temps* -fembed-bitcode -fembed-bitcode=[ab]*") ||
        (compile->sources.count > 1 && compile_find(compile, "-fsyntax-only"))) {
        compile->note = "it has several steps, and each one's trace would replace the last";
    } else if (compile_find(compile, "-ftime-trace -ftime-trace=*") ||
               (overrides && strstr(overrides, "-ftime-trace"))) {
        const char *granularity = compile_find(compile, "-ftime-trace-granularity=*");
        compile->instrumentation = granularity ? granularity : "-ftime-trace";
        expect_own_trace(compile);
    } else {
        ask_for_trace(compile);
    }
}

static void gather(Compile *compile)
{
    for (size_t i = 0; i < compile->strays.count; i++) {
        const char *stray = compile->strays.items[i];
        const char *kept =
            arena_format(&compile->arena, "%s/trace-%zu.json", compile->place, i + 1);
        if (!is_trace(stray) || !compile_wrote(compile, stray))
            continue;
        if (!compile->owns_strays || rename(stray, kept) != 0)
            file_copy(stray, kept);
        if (compile->owns_strays)
            unlink(stray);
    }
}

const Compiler clang_compiler = {
    .producer = PRODUCER_CLANG,
    .names = {"clang", "clang++"},
    .languages = {"c", "c++"},
    .variables = CC_VARIABLES,
    .takes_cpu_clock = true,
    .lists_headers = true,
    .queries = {"--version"},
    .version_pattern = "clang version (\\d[\\w.]*)",
    .parse = cc_parse,
    .instrument = instrument,
    .gather = gather,
    .find_inputs = cc_find_inputs,
    .redirect = cc_redirect,
};
