#include "launch/launch.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/path.h"
#include "compile/ask.h"
#include "launch/choices.h"
#include "launch/measure.h"
#include "preload/protocol.h"
#include "process/signals.h"
#include "store/seal.h"

/* A process keeps its CPU time when it becomes another program, as a shell's does. */
static Amount cpu_at_start;

static void unset(Compile *compile, const char *name)
{
    words_set_variable(&compile->environment, name, NULL, &compile->arena);
}

/* What a compiler starts, such as its linker, is part of its own cost. */
static void stop_catching(Compile *compile)
{
    const char *ours = getenv(VARIABLE_LIBRARY);
    const char *preloaded = getenv("LD_PRELOAD");
    const char *at = ours && preloaded ? strstr(preloaded, ours) : NULL;
    if (at) {
        int before = (int)(at - preloaded);
        const char *after = at + strlen(ours);
        const char *rest = arena_format(&compile->arena, "%.*s%s", before ? before - 1 : 0,
                                        preloaded, after + (!before && *after));
        words_set_variable(&compile->environment, "LD_PRELOAD", *rest ? rest : NULL,
                           &compile->arena);
    }
    unset(compile, VARIABLE_NAMES);
    unset(compile, VARIABLE_JOBS);
}

static int become(Compile *compile)
{
    Words command = {0};
    const char *program = compile_command(compile, compile->program, &compile->arguments, &command);
    words_set_variable(&compile->environment, VARIABLE_PASSED,
                       compile->interpreter.count ? compile->arguments.items[0] : program,
                       &compile->arena);
    int status = program_become(program, words_terminated(&command),
                                words_terminated(&compile->environment));
    free(command.items);
    return status;
}

static void after_reach(Compile *compile)
{
    if (compile->compiler && compile->compiler->after_reach && getenv(VARIABLE_REACH))
        compile->compiler->after_reach(compile);
}

static int leave_alone(Compile *compile)
{
    stop_catching(compile);
    after_reach(compile);
    return become(compile);
}

/* Whether it only leads to a compiler, which is caught then. A script with a prefix to its name
 * could be anything, such as run-gcc. */
static bool is_front(Compile *compile, CompilerName name, bool is_chosen)
{
    const char *program = compile->program;
    if (program_is_front(program, &compile->arena))
        return true;
    if (is_chosen || !name.at || name.at == path_base_name(program))
        return false;
    char opening[2];
    file_read_opening(program, opening, sizeof opening);
    return *opening == '#';
}

static int end_as(const Child *child)
{
    if (child->signal) {
        /* The compiler's core is the one worth having. */
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(child->signal, SIG_DFL);
        raise(child->signal);
    }
    return child->status;
}

static bool make_place(Compile *compile, const char *jobs)
{
    /* A process id can come again in a long build, and in another container at once. */
    for (unsigned attempt = 0;; attempt++) {
        const char *place =
            arena_format(&compile->arena, "%s/%jd-%u", jobs, (intmax_t)getpid(), attempt);
        if (mkdir(place, 0777) == 0)
            compile->place = place;
        if (compile->place || errno != EEXIST)
            return compile->place;
    }
}

static void instrument(Compile *compile)
{
    const Compiler *compiler = compile->compiler;
    compile->granularity = getenv(VARIABLE_GRANULARITY);
    if (compiler->steady && getenv(VARIABLE_STEADY))
        compiler->steady(compile);
    if (compiler->ask_for_inputs)
        compiler->ask_for_inputs(compile);
    if (compiler->instrument && (!getenv(VARIABLE_JOBS_ONLY) || compile->must_report))
        compiler->instrument(compile);
    else if (compile->role == ROLE_COMPILE)
        compile->instrumentation = NO_REPORT;
}

/* Of this process and of all that it has waited for. */
static Amount cpu_so_far(void)
{
    struct rusage own;
    struct rusage children;
    getrusage(RUSAGE_SELF, &own);
    getrusage(RUSAGE_CHILDREN, &children);
    return usage_cpu(&own) + usage_cpu(&children);
}

/* If this fails, the first manifest stays, which says that the job is missing. */
static void keep_results(Compile *compile, Manifest *manifest)
{
    Error ignored;
    if (compile->compiler->gather_inputs)
        compile->compiler->gather_inputs(compile);
    secrets_mask_files(compile->secrets, compile->place, true);
    manifest->overhead = cpu_so_far() - cpu_at_start - manifest->metrics[JOB_METRIC_CPU];
    secrets_write_manifest(compile->secrets, compile->place, manifest, &ignored);
    seal_secrets(compile->secrets, compile->place, getenv(VARIABLE_PAD));
}

/* False if the compiler has not been run. */
static bool run_measured(Compile *compile, Child *child, const char *jobs)
{
    Manifest manifest;
    Error ignored;
    measure_describe(compile, &manifest);
    secrets_add_variables(compile->secrets, (const char *const *)environ);
    secrets_add_arguments(compile->secrets, &manifest.arguments, compile->directory);
    secrets_add_arguments(compile->secrets, &manifest.environment, compile->directory);
    /* Written first too, so that a compile that is killed with us is known to be missing. */
    if (make_place(compile, jobs) &&
        secrets_write_manifest(compile->secrets, compile->place, &manifest, &ignored)) {
        instrument(compile);
        signals_hold(NULL);
        if (measure_run(compile, child, &manifest, &ignored))
            keep_results(compile, &manifest);
        signals_restore();
    }
    manifest_release(&manifest);
    return child->pid > 0;
}

/* What cannot be measured, as in a sandbox that may not write our directory, runs as it is. */
static int measure(Compile *compile, const char *jobs)
{
    Words plain[] = {words_copy(&compile->arguments), words_copy(&compile->environment)};
    Child child = {0};
    bool has_run = run_measured(compile, &child, jobs);
    free(compile->arguments.items);
    free(compile->environment.items);
    compile->arguments = plain[0];
    compile->environment = plain[1];
    if (has_run)
        return end_as(&child);
    if (compile->place)
        tree_remove(compile->place);
    return become(compile);
}

static int handle(Compile *compile, CompilerName name, const char *jobs, bool is_chosen)
{
    const char *language = name.compiler->languages[name.index];
    const char *program = compile->program;
    compile_parse(compile);
    bool is_untouched = compile->role == ROLE_UNTOUCHED;
    bool may_swap = !is_chosen && (!is_untouched || name.compiler->swaps_queries);
    if ((may_swap && !choices_swap_compiler(compile, name)) || is_untouched)
        return leave_alone(compile);
    if (compile->role == ROLE_DRIVER) {
        choices_add_flags(compile, language);
        const char *const applied[] = {VARIABLE_FLAGS, VARIABLE_COMPILER, VARIABLE_MEASURE};
        for (size_t i = 0; i < COUNT_OF(applied); i++)
            unset(compile, applied[i]);
        if (compile->compiler->drive)
            compile->compiler->drive(compile);
        return become(compile);
    }
    stop_catching(compile);
    if (compile->is_foreign)
        compile_set_version(compile, path_base_name(compile->program));
    else
        compile_identify(compile);
    /* So far it was read by its name alone, and as the build gave it. */
    if (compile->compiler->parse != name.compiler->parse || compile->program != program)
        compile_parse(compile);
    after_reach(compile);
    choices_add_flags(compile, language);
    return compile->role == ROLE_UNTOUCHED ? become(compile) : measure(compile, jobs);
}

/* A cache would answer from its store, or compile in a server that we cannot see. */
static void step_past_cache(Compile *compile)
{
    Words *arguments = &compile->arguments;
    if (arguments->count < 2 || !word_matches(path_base_name(compile->program), CACHES))
        return;
    const char *compiler = program_find(arguments->items[1], getenv("PATH"), &compile->arena);
    if (compiler) {
        words_remove(arguments, 0, 1);
        compile->program = compiler;
    }
}

/* A compiler that an interpreter runs is that compiler. */
static void step_past_interpreter(Compile *compile)
{
    Words *arguments = &compile->arguments;
    const char *interpreter = compile->program;
    const char *runtimes = compilers_list_runtimes(&compile->arena);
    size_t index = program_interpreted(interpreter,
                                       (const char *const *)words_terminated(arguments), runtimes);
    if (!index)
        return;
    bool is_bytecode = program_has_name(interpreter, runtimes);
    const char *name = arguments->items[index];
    const char *found = is_bytecode ? program_find(name, getenv("PATH"), &compile->arena) : NULL;
    found = found ? found : name;
    if (!file_is_regular(found) ||
        (!is_bytecode && !program_has_name(found, getenv(VARIABLE_NAMES))))
        return;
    VECTOR_PUSH(compile->interpreter, compile_path(compile, interpreter));
    for (size_t i = 1; i < index; i++)
        VECTOR_PUSH(compile->interpreter, arguments->items[i]);
    words_remove(arguments, 0, index);
    compile->program = strchr(found, '/') ? found : arena_format(&compile->arena, "./%s", found);
}

static int route(Compile *compile, bool was_caught)
{
    const char *jobs = getenv(VARIABLE_JOBS);
    compile->shared = getenv(VARIABLE_SHARED);
    /* A server that the build started can outlive the collection. */
    if (!jobs || !compile->directory || !compile->shared || access(compile->shared, F_OK) != 0)
        return leave_alone(compile);
    step_past_cache(compile);
    step_past_interpreter(compile);
    CompilerName name = compiler_by_name(compile->program);
    compile->compiler = name.compiler;
    bool is_measured = choices_name_program(compile, VARIABLE_MEASURE);
    bool is_chosen = is_measured || choices_name_program(compile, VARIABLE_COMPILER);
    if ((getenv(VARIABLE_MEASURE) && !is_measured) || (was_caught && !name.at && !is_chosen) ||
        is_front(compile, name, is_chosen)) {
        after_reach(compile);
        return become(compile);
    }
    return handle(compile, name, jobs, is_chosen);
}

int launch(const char *program, char *const *arguments, bool was_caught)
{
    char *directory = realpath(".", NULL);
    Secrets secrets = {0};
    Compile compile = {.directory = directory, .secrets = &secrets};
    cpu_at_start = cpu_so_far();
    const char *found =
        was_caught ? program : program_find(program, getenv("PATH"), &compile.arena);
    compile.program = !found               ? program
                      : strchr(found, '/') ? found
                                           : arena_format(&compile.arena, "./%s", found);
    words_add_all(&compile.arguments, (const char *const *)arguments);
    words_add_all(&compile.environment, (const char *const *)environ);
    int status = found ? route(&compile, was_caught) : leave_alone(&compile);
    compile_release(&compile);
    secrets_release(&secrets);
    free(directory);
    return status;
}
