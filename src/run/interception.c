#include "run/interception.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/path.h"
#include "launch/child.h"
#include "launch/compilers.h"
#include "launch/protocol.h"
#include "run/installed.h"

static void set(Interception *interception, const char *name, const char *value)
{
    words_set_variable(&interception->environment, name, value, &interception->arena);
}

static void add_value(Buffer *list, const char *language, const char *value)
{
    buffer_format(list, "%s%s%s%c", language ? language : "", language ? "=" : "", value,
                  VALUE_SEPARATOR);
}

static bool pass_flags(Interception *interception, const Words *flags, Error *error)
{
    Buffer list = {0};
    Words split = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < flags->count; i++) {
        const char *value = flags->items[i];
        const char *language = compiler_language_of(&value);
        split.count = 0;
        ok = words_split(&split, value, &interception->arena) ||
             FAIL(error, "--flags: a quote is left open in: %s", value);
        if (ok && split.count && !strchr("-@", *split.items[0]))
            ok = FAIL(
                error,
                "--flags: '%s' begins with neither an option nor c=, c++=, swift=, ocaml= or rust=",
                value);
        add_value(&list, language, value);
    }
    set(interception, VARIABLE_FLAGS, list.bytes);
    buffer_release(&list);
    free(split.items);
    return ok;
}

/* A path need not exist yet, since the build may make it. */
static bool pass_programs(Interception *interception, const char *variable, const Words *programs,
                          Buffer *names, Error *error)
{
    Arena *arena = &interception->arena;
    char *directory = realpath(".", NULL);
    Buffer list = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < programs->count; i++) {
        const char *name = programs->items[i];
        const char *language = compiler_language_of(&name);
        const char *path = strchr(name, '/') ? name : program_find(name, getenv("PATH"), arena);
        ok = path || FAIL(error, "there is no compiler '%s' on the PATH", name);
        if (!ok)
            break;
        path = path_absolute(directory ? directory : "", path, arena);
        add_value(&list, language, path);
        buffer_format(names, "%s/", path_base_name(path));
        interception->chosen = interception->chosen ? interception->chosen : path;
    }
    set(interception, variable, list.bytes);
    buffer_release(&list);
    free(directory);
    return ok;
}

static void catch_compilers(Interception *interception, const char *names)
{
    Arena *arena = &interception->arena;
    const char *launcher = installed_file("stats-launch", arena);
    const char *library = installed_library("stats-catch.so", arena);
    const char *first = program_find(interception->command.items[0], getenv("PATH"), arena);
    interception->catches = launcher && library;
    set(interception, VARIABLE_PASSED, NULL);
    if (interception->catches) {
        set(interception, VARIABLE_LAUNCHER, launcher);
        set(interception, VARIABLE_NAMES, names);
        /* A collection within a collection has the library already. */
        if (!getenv(VARIABLE_NAMES)) {
            set(interception, VARIABLE_LIBRARY, library);
            environment_preload(&interception->environment, library, arena);
        }
    }
    /* The build may be a compiler itself. */
    const char *opening[] = {launcher, CAUGHT_OPTION, first};
    for (size_t i = 0; launcher && first && i < COUNT_OF(opening); i++)
        words_insert(&interception->command, i, opening[i]);
}

bool interception_init(Interception *interception, const CompileOptions *options,
                       char *const *command, Error *error)
{
    *interception = (Interception){0};
    words_add_all(&interception->environment, (const char *const *)environ);
    words_add_all(&interception->command, (const char *const *)command);
    /* A cache would answer with no stats, or with those of an earlier compile. */
    set(interception, "CCACHE_DISABLE", "1");
    set(interception, "DUNE_CACHE", "disabled");
    set(interception, VARIABLE_GRANULARITY, options->granularity);
    set(interception, VARIABLE_JOBS_ONLY, options->is_jobs_only ? "1" : NULL);
    set(interception, VARIABLE_OXCAML, options->reaches_oxcaml ? "1" : NULL);
    Buffer names = {0};
    buffer_add_string(&names, "sccache/");
    compilers_list_names(&names, '/');
    bool ok = pass_flags(interception, &options->flags, error) &&
              pass_programs(interception, VARIABLE_COMPILER, &options->compilers, &names, error) &&
              pass_programs(interception, VARIABLE_MEASURE, &options->measured, &names, error);
    catch_compilers(interception, names.bytes);
    buffer_release(&names);
    return ok;
}

bool interception_begin_run(Interception *interception, const char *directory, Error *error)
{
    const char *jobs = arena_format(&interception->arena, "%s/" JOBS_DIRECTORY, directory);
    const char *banners = arena_format(&interception->arena, "%s/" BANNERS_DIRECTORY, jobs);
    set(interception, VARIABLE_STATS_DIR, directory);
    set(interception, VARIABLE_JOBS, jobs);
    return (tree_remove(jobs) && mkdir(jobs, 0777) == 0 && mkdir(banners, 0777) == 0) ||
           FAIL(error, "%s: cannot make the directory: %s", jobs, strerror(errno));
}

void interception_release(Interception *interception)
{
    free(interception->environment.items);
    free(interception->command.items);
    arena_release(&interception->arena);
}
