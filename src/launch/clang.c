/* clang writes a trace of its passes. Before version 16 it cannot be told where. */
#include <sys/stat.h>

#include "base/path.h"
#include "guest/guest.h"
#include "launch/cc_line.h"
#include "launch/compilers.h"
#include "run/installed.h"

enum { FIRST_WITH_TRACE = 9, FIRST_WITH_TRACE_PATH = 16 };
#define TRACE_OPENING "{\"traceEvents\""

static bool is_trace(const char *path)
{
    char opening[sizeof TRACE_OPENING];
    file_read_opening(path, opening, sizeof opening);
    return string_is(opening, TRACE_OPENING);
}

/* A static clang, for one, would not load the library that sends its trace elsewhere. */
static bool can_divert(Compile *compile)
{
    const char *to_answer = arena_format(&compile->arena, "probe.json%c/dev/stdout%c",
                                         DIVERT_SEPARATOR, DIVERT_SEPARATOR);
    return compile->is_replay ||
           strstr(compile_ask(compile, &(Question){"-ftime-trace -S -xc /dev/null -o probe.s",
                                                   GUEST_DIVERT, to_answer, true}),
                  TRACE_OPENING);
}

/* The trace is named after the output, and the build may have a file of that name, such as
 * config.json beside config.o. So it never gets there. */
static bool divert_traces(Compile *compile)
{
    if (compile->links_too) {
        /* Its outputs are then temporary objects. */
        words_set_variable(&compile->environment, "TMPDIR", compile->place, &compile->arena);
        return true;
    }
    if (!compile->outputs.count || !can_divert(compile)) {
        compile->note = compile->outputs.count
                            ? "this clang would write its trace into the build tree"
                            : "clang could put its trace only beside an output, and there is none";
        return false;
    }
    Buffer pairs = {0};
    for (size_t i = 0; i < compile->outputs.count; i++)
        buffer_format(
            &pairs, "%s%c%s/trace-%zu.json%c",
            compile_with_extension(compile, path_base_name(compile->outputs.items[i]), ".json"),
            DIVERT_SEPARATOR, compile->place, i + 1, DIVERT_SEPARATOR);
    bool is_asked =
        environment_ask_guest(&compile->environment, GUEST_DIVERT, pairs.bytes, &compile->arena);
    buffer_release(&pairs);
    return is_asked;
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
        if (!divert_traces(compile))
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
        if (is_trace(stray) && compile_wrote(compile, stray))
            file_copy(stray, kept);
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
