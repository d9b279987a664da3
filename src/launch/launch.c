#include "launch/launch.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/path.h"
#include "launch/cc_line.h"
#include "launch/choices.h"
#include "launch/measure.h"
#include "launch/protocol.h"
#include "run/signals.h"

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
    words_set_variable(&compile->environment, VARIABLE_PASSED, compile->program, &compile->arena);
    return program_become(compile->program, words_terminated(&compile->arguments),
                          words_terminated(&compile->environment));
}

static int leave_alone(Compile *compile)
{
    stop_catching(compile);
    return become(compile);
}

/* Whether it only leads to a compiler, which is caught then. A script with a prefix to its name
 * could be anything, such as run-gcc. */
static bool is_front(Compile *compile, CompilerName name, bool is_chosen)
{
    const char *program = compile->program;
    if (word_matches(program_real_name(program, &compile->arena), FRONTS))
        return true;
    if (is_chosen || !name.at || name.at == path_base_name(program))
        return false;
    char opening[2] = "";
    FILE *file = fopen(program, "re");
    bool is_script =
        file && fread(opening, 1, sizeof opening, file) == sizeof opening && *opening == '#';
    if (file)
        fclose(file);
    return is_script;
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

static bool make_place(Compile *compile, const char *jobs, Error *error)
{
    /* A process id can come again in a long build, and in another container at once. */
    for (unsigned attempt = 0;; attempt++) {
        compile->place =
            arena_format(&compile->arena, "%s/%jd-%u", jobs, (intmax_t)getpid(), attempt);
        if (mkdir(compile->place, 0777) == 0)
            return true;
        if (errno != EEXIST)
            return FAIL(error, "%s: cannot make the directory: %s", compile->place,
                        strerror(errno));
    }
}

static void instrument(Compile *compile)
{
    const Compiler *compiler = compile->compiler;
    compile->granularity = getenv(VARIABLE_GRANULARITY);
    compile->is_oxcaml = compiler == &ocaml_compiler && getenv(VARIABLE_OXCAML);
    if (compiler->steady && getenv(VARIABLE_STEADY))
        compiler->steady(compile);
    if (compiler->lists_headers)
        cc_ask_for_headers(compile);
    if (compiler->instrument && (!getenv(VARIABLE_JOBS_ONLY) || compile->is_oxcaml))
        compiler->instrument(compile);
}

static int measure(Compile *compile, const char *jobs)
{
    Manifest manifest;
    Child child = {0};
    Error error;
    measure_describe(compile, &manifest);
    /* Written first too, so that a compile that is killed with us is known to be missing. */
    bool ok =
        make_place(compile, jobs, &error) && manifest_write(compile->place, &manifest, &error);
    if (ok) {
        instrument(compile);
        signals_hold(NULL);
        ok = measure_run(compile, &child, &manifest, &error);
        if (compile->compiler->lists_headers)
            cc_gather_headers(compile);
        signals_restore();
        ok = ok && manifest_write(compile->place, &manifest, &error);
    }
    manifest_release(&manifest);
    if (ok)
        return end_as(&child);
    message_print("%s", error.text);
    return STATUS_TROUBLE;
}

static int handle(Compile *compile, CompilerName name, const char *jobs, bool is_chosen)
{
    const char *language = name.compiler->languages[name.index];
    const char *program = compile->program;
    compile->compiler = name.compiler;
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
        return become(compile);
    }
    stop_catching(compile);
    if (compile->is_foreign)
        compile_set_version(compile, path_base_name(compile->program));
    else
        compile_identify(compile, arena_format(&compile->arena, "%s/" BANNERS_DIRECTORY, jobs));
    /* So far it was read by its name alone, and as the build gave it. */
    if (compile->compiler->parse != name.compiler->parse || compile->program != program)
        compile_parse(compile);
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

static int route(Compile *compile, bool was_caught)
{
    const char *jobs = getenv(VARIABLE_JOBS);
    /* A server that the build started can outlive the collection. */
    if (!jobs || !compile->directory ||
        access(arena_format(&compile->arena, "%s/" BANNERS_DIRECTORY, jobs), F_OK) != 0)
        return leave_alone(compile);
    step_past_cache(compile);
    CompilerName name = compiler_by_name(compile->program);
    bool is_measured = choices_name_program(compile, VARIABLE_MEASURE);
    bool is_chosen = is_measured || choices_name_program(compile, VARIABLE_COMPILER);
    if ((getenv(VARIABLE_MEASURE) && !is_measured) || (was_caught && !name.at && !is_chosen) ||
        is_front(compile, name, is_chosen))
        return become(compile);
    return handle(compile, name, jobs, is_chosen);
}

int launch(const char *program, char *const *arguments, bool was_caught)
{
    char *directory = realpath(".", NULL);
    Compile compile = {.directory = directory};
    const char *found =
        was_caught ? program : program_find(program, getenv("PATH"), &compile.arena);
    compile.program = !found               ? program
                      : strchr(found, '/') ? found
                                           : arena_format(&compile.arena, "./%s", found);
    words_add_all(&compile.arguments, (const char *const *)arguments);
    words_add_all(&compile.environment, (const char *const *)environ);
    int status = found ? route(&compile, was_caught) : leave_alone(&compile);
    compile_release(&compile);
    free(directory);
    return status;
}
