/* clang writes a trace of its passes. Before version 16 it cannot be told where. */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "launch/cc_line.h"
#include "launch/compilers.h"

enum { FIRST_WITH_TRACE = 9, FIRST_WITH_TRACE_PATH = 16 };
#define TRACE_OPENING "{\"traceEvents\""

/* Takes the path where an old clang will write. Two outputs can share it, so the second waits.
 * False if a file of the user's is there, such as config.json beside config.o. */
static bool reserve(Compile *compile, const char *path)
{
    for (;;) {
        struct stat held;
        struct stat named;
        char opening[sizeof TRACE_OPENING] = "";
        int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (lock < 0)
            return false;
        flock(lock, LOCK_EX);
        if (fstat(lock, &held) == 0 && (stat(path, &named) != 0 || held.st_ino != named.st_ino)) {
            close(lock);
            continue;
        }
        VECTOR_PUSH(compile->locks, lock);
        if (read(lock, opening, sizeof opening - 1) != 0 && !string_is(opening, TRACE_OPENING))
            return false;
        VECTOR_PUSH(compile->strays, path);
        return true;
    }
}

static bool trace_beside_outputs(Compile *compile)
{
    if (compile->links_too) {
        /* Its outputs are then temporary objects. */
        words_set_variable(&compile->environment, "TMPDIR", compile->place, &compile->arena);
        return true;
    }
    compile->note = "before version 16, clang cannot trace a compile that writes no file";
    for (size_t i = 0; i < compile->outputs.count; i++) {
        const char *path = compile_with_extension(compile, compile->outputs.items[i], ".json");
        if (!words_have(&compile->strays, path) && !reserve(compile, path)) {
            compile->note = arena_format(&compile->arena,
                                         "before version 16, clang would write its trace over %s",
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
        VECTOR_PUSH(compile->strays, is_directory ? arena_format(&compile->arena, "%s/%s", path,
                                                                 path_base_name(beside))
                                     : path       ? path
                                                  : beside);
    }
}

static void ask_for_trace(Compile *compile)
{
    Arena *arena = &compile->arena;
    if (compile->major < FIRST_WITH_TRACE_PATH) {
        if (!trace_beside_outputs(compile))
            return;
        compile_prepend(compile, (const char *[]){"-ftime-trace", NULL});
    } else if (compile->sources.count > 1) {
        compile_prepend(
            compile,
            (const char *[]){arena_format(arena, "-ftime-trace=%s/", compile->place), NULL});
    } else {
        /* The driver would not pass it on under -fsyntax-only. */
        compile_prepend(compile, (const char *[]){"-Xclang",
                                                  arena_format(arena, "-ftime-trace=%s/trace.json",
                                                               compile->place),
                                                  NULL});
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
    compile->has_own_stats =
        compile_find(compile, "-ftime-trace -ftime-trace=* -save-stats* -stats-file=*");
    if (compile->role == ROLE_LINK || compile->major < FIRST_WITH_TRACE)
        return;
    compile->owes_stats = true;
    compile->clock = "wall";
    if (compile_find(compile, "-ftime-trace -ftime-trace=*")) {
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
        bool is_ours = compile->locks.count;
        struct stat status;
        if (stat(stray, &status) == 0 && status.st_size && !(is_ours && rename(stray, kept) == 0))
            file_copy(stray, kept);
        if (is_ours)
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
    .redirect = cc_redirect,
};
