/* clang writes a trace of its passes. Before version 16 it cannot be told where. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/path.h"
#include "compile/ask.h"
#include "compilers/cc/line.h"
#include "compilers/clang/clang.h"
#include "compilers/lld/lld.h"
#include "compilers/llvm/trace.h"
#include "preload/guest.h"
#include "process/installed.h"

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
    const char *asked = cc_find(compile, "-ftime-trace=*");
    const char *path = asked ? cc_path(compile, strchr(asked, '=') + 1) : NULL;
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

#define SEVERAL_STEPS "it has several steps, and each one's trace would replace the last"

static bool is_device_only(const Compile *compile)
{
    return (compile->cc.kinds & CC_OFFLOADED) &&
           cc_is_on(compile, "--cuda-device-only --offload-device-only",
                    "--cuda-*host* --offload-host-*");
}

/* Whether code for a device is compiled in steps that cannot be given a trace each. */
static bool has_device_steps(const Compile *compile)
{
    const char *targets = "--offload-arch=* --cuda-gpu-arch=* --offload=* -fopenmp-targets=*";
    bool offloads = (compile->cc.kinds & CC_OFFLOADED) || cc_find(compile, "-fsycl") ||
                    (cc_find(compile, "-fopenmp -fopenmp=*") && cc_find(compile, targets));
    if (!offloads || cc_is_on(compile, "--cuda-host-only --offload-host-only",
                              "--cuda-*device* --offload-*device*"))
        return false;
    const char *target = cc_find(compile, targets);
    return !is_device_only(compile) || compile->major < FIRST_WITH_TRACE_PATH ||
           compile->sources.count > 1 || cc_options_count(compile->cc.options, targets) > 1 ||
           (target && word_matches(target, "*,* *=native"));
}

/* A module's interface is first precompiled, and the object is made from that. */
static bool has_module_steps(const Compile *compile)
{
    enum { FIRST_WITH_REDUCED_INTERFACES = 22 };
    const char *reduced = "-fmodules-reduced-bmi -fexperimental-modules-reduced-bmi";
    const char *full = "-fno-modules-reduced-bmi";
    return (compile->cc.kinds & CC_MODULE) && !cc_find(compile, "--precompile -fsyntax-only") &&
           !cc_is_on(compile, reduced, full) &&
           (compile->major < FIRST_WITH_REDUCED_INTERFACES || cc_is_on(compile, full, reduced));
}

/* A step's trace is named after its output. */
static bool has_module_named_as_object(Compile *compile)
{
    const char *asked = cc_find(compile, "-fmodule-output=*");
    if (!asked)
        return cc_find(compile, "-fmodule-output") && !compile->links_too;
    const char *trace = compile_with_extension(compile, path_base_name(strchr(asked, '=') + 1), "");
    for (size_t i = 0; i < compile->outputs.count; i++)
        if (string_is(trace, compile_with_extension(compile,
                                                    path_base_name(compile->outputs.items[i]), "")))
            return true;
    return false;
}

/* Why the traces would not cover all of the driver's steps, or NULL. */
static const char *find_lost_step(Compile *compile, bool has_own_trace)
{
    bool has_architectures = cc_options_count(compile->cc.options, "-arch") > 1;
    bool is_checked_twice =
        cc_find(compile, "-fsyntax-only") && (compile->sources.count > 1 || has_architectures);
    if (compile->cc.kinds & CC_OTHER_LANGUAGE)
        return "clang passes this language to another compiler";
    if (has_device_steps(compile))
        return "clang gives no trace of each step that compiles for a device";
    if (is_checked_twice || cc_find(compile, "-fembed-bitcode -fembed-bitcode=[ab]* /Yc*") ||
        (has_architectures && compile->major < FIRST_WITH_TRACE_PATH))
        return SEVERAL_STEPS;
    if (cc_find(compile, "-save-temps*") ||
        (has_module_steps(compile) && (has_own_trace || has_module_named_as_object(compile))))
        return SEVERAL_STEPS CC_REPLAY_HINT;
    return NULL;
}

/* The name of a file of the command's that has the path of a trace, or NULL. */
static const char *find_file_in_the_way(Compile *compile)
{
    const CcOptions *options = compile->cc.options;
    for (const CcOption *option = options->items; option < options->items + options->count;
         option++) {
        const char *joined = strrchr(option->name, '=');
        const char *path = option->value ? option->value : joined ? joined + 1 : "";
        for (size_t i = 0; string_ends_with(path, ".json") && i < compile->outputs.count; i++)
            if (string_is(cc_path(compile, path),
                          compile_with_extension(compile, compile->outputs.items[i], ".json")))
                return path_base_name(path);
    }
    return NULL;
}

static bool ask_old_clang(Compile *compile)
{
    const char *in_the_way = compile->links_too ? NULL : find_file_in_the_way(compile);
    if (in_the_way) {
        compile->note =
            arena_format(&compile->arena, "clang would write its trace over %s", in_the_way);
        return false;
    }
    if (!divert_traces(compile))
        return false;
    /* The first step's output is a temporary file, and its trace goes beside that. */
    if (has_module_steps(compile) || cc_find(compile, "-f*no-integrated-as -no-integrated-*"))
        words_set_variable(&compile->environment, "TMPDIR", compile->place, &compile->arena);
    cc_add(compile, (const char *[]){"-ftime-trace", NULL});
    return true;
}

static void add_for_frontend(Compile *compile, const char *option)
{
    const char *handed_on[] = {"-Xclang", option, NULL};
    cc_add(compile, handed_on + (cc_reader(compile) == CC_FRONTEND));
}

static void ask_for_trace(Compile *compile)
{
    Arena *arena = &compile->arena;
    if (compile->major < FIRST_WITH_TRACE_PATH) {
        if (!ask_old_clang(compile))
            return;
    } else if (cc_reader(compile) == CC_FRONTEND || cc_find(compile, "-fsyntax-only") ||
               is_device_only(compile)) {
        /* No driver would pass it on. */
        add_for_frontend(compile,
                         arena_format(arena, "-ftime-trace=%s/trace.json", compile->place));
    } else {
        cc_add(compile,
               (const char *[]){arena_format(arena, "-ftime-trace=%s/", compile->place), NULL});
    }
    const char *granularity =
        compile->granularity
            ? arena_format(arena, "-ftime-trace-granularity=%s", compile->granularity)
            : NULL;
    if (granularity)
        add_for_frontend(compile, granularity);
    compile->instrumentation = granularity ? granularity : "-ftime-trace";
}

static void instrument(Compile *compile)
{
    lld_instrument_driver(compile);
    if (compile->role == ROLE_LINK || compile->major < FIRST_WITH_TRACE)
        return;
    compile->owes_stats = true;
    compile->clock = BY_WALL_CLOCK;
    const char *overrides = words_variable(&compile->environment, "CCC_OVERRIDE_OPTIONS");
    bool has_own_trace = cc_find(compile, "-ftime-trace -ftime-trace=*") ||
                         (overrides && strstr(overrides, "-ftime-trace"));
    compile->note =
        cc_reader(compile) == CC_FRONTEND ? NULL : find_lost_step(compile, has_own_trace);
    if (compile->note)
        return;
    const char *recorder = cc_recorder(compile);
    if (has_own_trace) {
        const char *granularity = cc_find(compile, "-ftime-trace-granularity=*");
        compile->instrumentation = granularity ? granularity : "-ftime-trace";
        expect_own_trace(compile);
    } else if (recorder) {
        compile->note = arena_format(&compile->arena, CC_RECORDED_NOTE, recorder);
    } else {
        ask_for_trace(compile);
    }
}

static void gather(Compile *compile)
{
    lld_gather(compile);
    for (size_t i = 0; i < compile->strays.count; i++) {
        const char *stray = compile->strays.items[i];
        const char *kept =
            arena_format(&compile->arena, "%s/trace-%zu.json", compile->place, i + 1);
        if (compile->role != ROLE_LINK && !compile->links_too && is_trace(stray) &&
            compile_wrote(compile, stray))
            file_copy(stray, kept);
    }
}

void clang_add_module_caches(Compile *compile, Words *paths)
{
    const char *home = getenv("HOME");
    const char *caches = getenv("XDG_CACHE_HOME");
    caches = caches ? caches : arena_format(&compile->arena, "%s/.cache", home ? home : "");
    const char *places[] = {arena_format(&compile->arena, "%s/clang", caches),
                            compile_value(compile, "-module-cache-path"),
                            compile_value(compile, "-fmodules-cache-path"),
                            words_variable(&compile->environment, "CLANG_MODULE_CACHE_PATH")};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (places[i])
            VECTOR_PUSH(*paths, places[i]);
}

static const Producer producer = {.name = PRODUCER_CLANG, .shared_rules = &trace_rules};

const Compiler clang_compiler = {
    .producers = LIST_OF(Producer, &producer),
    .formats = LIST_OF(Format, &clang_trace_format),
    .names = {"clang", "clang++"},
    .languages = {"c", "c++"},
    .name_options = {"--driver-mode=gcc", "--driver-mode=g++"},
    .variables = CC_VARIABLES,
    .takes_cpu_clock = true,
    .ask_for_inputs = cc_ask_for_headers,
    .gather_inputs = cc_gather_headers,
    .queries = {"--version"},
    .version_pattern = "clang version (\\d[\\w.]*)",
    .dialect = CC_CLANG,
    .hand_over = cc_hand_over,
    .add_flags = cc_add_flags,
    .parse = cc_parse,
    .instrument = instrument,
    .gather = gather,
    .find_inputs = cc_find_inputs,
    .redirect = cc_redirect,
    .list_inclusions = cc_list_inclusions,
    .trial = &clang_trial,
    .add_writable = clang_add_module_caches,
};
