#include "compilers/lld/lld.h"

#include <stdlib.h>

#include "base/path.h"
#include "compile/ask.h"
#include "compilers/cc/line.h"
#include "compilers/llvm/trace.h"

#define TRACE_FILE "link-trace.json"
#define BANNER_ENDING "(compatible with GNU linkers)"
#define QUERIES "-v -V -version --version -help --help"
#define WITH_VALUE \
    "-[oTLlmezuhyR] -Map --Map -soname --soname -rpath* --rpath* -dynamic-linker --dynamic-linker"
/* With these it writes files that a replay could not turn away. */
#define WRITES_ELSEWHERE \
    "-*Map -*Map=* -*dependency-file* -*thinlto-cache-dir* -*reproduce* -*thinlto-index-only*"

enum { FIRST_WITH_TRACE = 11, FIRST_WITH_TRACE_PATH = 15 };

/* Where the build itself has the trace written; NULL if it asks for none. */
static const char *own_trace(Compile *compile)
{
    const char *trace = NULL;
    for (size_t i = 1; i < compile->words.count; i++) {
        const char *word = compile->words.items[i];
        const char *path = strstr(word, "-time-trace-file=");
        path = path ? path : strstr(word, "-time-trace=");
        if (path && (path = strchr(path, '=') + 1))
            return compile_path(compile, arena_copy(&compile->arena, path, strcspn(path, ",")));
        if (word_matches(word, "--time-trace -Wl,*-time-trace -Wl,*-time-trace,*"))
            trace = arena_format(&compile->arena, "%s.time-trace", compile->outputs.items[0]);
    }
    return trace;
}

/* Gives the options to add. A replay cannot ask for the version, but its output is its own, so the
 * trace may go beside that. */
static Words ask_for_trace(Compile *compile, unsigned major)
{
    Arena *arena = &compile->arena;
    Words options = {0};
    if (!compile->outputs.count || (!compile->is_replay && major < FIRST_WITH_TRACE))
        return options;
    const char *own = compile->is_replay ? NULL : own_trace(compile);
    const char *path = compile_in_place(compile, TRACE_FILE);
    if (own) {
        VECTOR_PUSH(compile->strays, own);
    } else if (compile->is_replay) {
        VECTOR_PUSH(options, "--time-trace");
        VECTOR_PUSH(compile->strays,
                    arena_format(arena, "%s.time-trace", compile->outputs.items[0]));
    } else if (major < FIRST_WITH_TRACE_PATH) {
        VECTOR_PUSH(options, "--time-trace");
        VECTOR_PUSH(options, arena_format(arena, "--time-trace-file=%s", path));
    } else {
        VECTOR_PUSH(options, arena_format(arena, "--time-trace=%s", path));
    }
    if (!own && compile->granularity)
        VECTOR_PUSH(options,
                    arena_format(arena, "--time-trace-granularity=%s", compile->granularity));
    if (compile->role == ROLE_LINK) {
        compile->instrumentation = "--time-trace";
        compile->clock = BY_WALL_CLOCK;
    }
    return options;
}

/* Any other linker would refuse the option, so the driver is asked which one it runs. */
static unsigned version_behind_driver(Compile *compile)
{
    const char *question = "-Wl,--version";
    const CcOptions *options = compile->cc.options;
    for (const CcOption *option = options->items; option < options->items + options->count;
         option++)
        if (word_matches(option->name, "-fuse-ld=* --ld-path=* -B* -target --target*"))
            question = arena_format(&compile->arena, "%s %s %s", question, option->name,
                                    option->value ? option->value : "");
    const char *answer = compile_ask(compile, &(Question){.arguments = question});
    const char *name = strstr(answer, "LLD ");
    return name && strstr(name, BANNER_ENDING) ? (unsigned)strtoul(name + strlen("LLD "), NULL, 10)
                                               : 0;
}

void lld_instrument_driver(Compile *compile)
{
    const char *linker = cc_find(compile, "-fuse-ld=* --ld-path=*");
    if ((compile->role != ROLE_LINK && (!compile->links_too || cc_recorder(compile))) ||
        cc_reader(compile) != CC_DRIVER || !linker || !strstr(path_base_name(linker), "lld"))
        return;
    Words options = ask_for_trace(compile, compile->is_replay ? 0 : version_behind_driver(compile));
    for (size_t i = 0; i < options.count; i++)
        compile_append(compile, (const char *[]){"-Xlinker", options.items[i], NULL});
    free(options.items);
}

void lld_gather(Compile *compile)
{
    for (size_t i = 0; i < compile->strays.count; i++)
        if ((compile->role == ROLE_LINK || compile->links_too) &&
            compile_wrote(compile, compile->strays.items[i]))
            file_copy(compile->strays.items[i], compile_in_place(compile, TRACE_FILE));
}

/* For a build that runs lld itself. */
static void parse(Compile *compile)
{
    compile_expand(compile, false);
    const Words *words = &compile->words;
    for (size_t i = 1; i < words->count; i++)
        if (*words->items[i] != '-' && !word_matches(words->items[i - 1], WITH_VALUE))
            VECTOR_PUSH(compile->objects, compile_path(compile, words->items[i]));
    const char *output = compile_value(compile, "-o");
    output = output ? output : compile_value(compile, "--output");
    if (!output || string_starts_with(output, "/dev/") || compile_find(compile, QUERIES))
        return;
    VECTOR_PUSH(compile->outputs, compile_path(compile, output));
    compile->role = compile_is_probe(compile) ? ROLE_UNTOUCHED : ROLE_LINK;
    compile->file = compile->variant = compile->outputs.items[0];
}

static void instrument(Compile *compile)
{
    Words options = ask_for_trace(compile, compile->major);
    compile_append(compile, (const char *const *)words_terminated(&options));
    free(options.items);
}

static const char *redirect(Compile *compile, const char *scratch)
{
    if (compile_find(compile, WRITES_ELSEWHERE))
        return "it writes more than its output into the build tree";
    const char *output =
        arena_format(&compile->arena, "%s/%s", scratch, path_base_name(compile->outputs.items[0]));
    compile_drop(compile, "--output=* --time-trace*", "-o --output");
    compile_append(compile, (const char *[]){"-o", output, NULL});
    return NULL;
}

/* Elsewhere than in a job's directory, lld's trace is read as any other of LLVM's. */
static bool identify(Reader *reader)
{
    return reader->is_reading_part && string_is(path_base_name(reader->file->path), TRACE_FILE);
}

/* The job stays that of the driver, so that it matches a run of it that has no trace. */
static ReadResult read_file(Reader *reader)
{
    TraceState *trace = trace_new(reader->jobs.items->producer);
    ReadResult result = trace_read(trace, reader);
    trace_free(trace);
    return result;
}

static const Format format = {
    .description = "lld's --time-trace", .state_size = 1, .identify = identify, .read = read_file};

static const Producer producer = {.name = "lld", .shared_rules = &trace_rules};

const Compiler lld_compiler = {
    .producers = LIST_OF(Producer, &producer),
    .formats = LIST_OF(Format, &format),
    .names = {"ld.lld"},
    .languages = {"ld"},
    .queries = {"--version"},
    .version_pattern = "LLD (\\d[\\d.]*)",
    .parse = parse,
    .is_linker = true,
    .instrument = instrument,
    .gather = lld_gather,
    .redirect = redirect,
    .takes_cpu_clock = true,
};
