#include "wrap/interception.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/path.h"
#include "compile/table.h"
#include "preload/protocol.h"
#include "process/child.h"
#include "process/installed.h"
#include "store/seal.h"
#include "wrap/collection.h"
#include "wrap/commands.h"

static void set(Interception *interception, const char *name, const char *value)
{
    words_set_variable(&interception->environment, name, value, &interception->arena);
}

static void add_value(Buffer *list, const char *language, const char *value)
{
    buffer_format(list, "%s%s%s%c", language ? language : "", language ? "=" : "", value,
                  VALUE_SEPARATOR);
}

static bool fail_as_no_flags(const char *value, Error *error)
{
    Buffer languages = {0};
    compilers_list_languages(&languages);
    error_format(error, "--flags: '%s' begins with neither an option nor one of %s", value,
                 languages.bytes);
    buffer_release(&languages);
    return false;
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
            ok = fail_as_no_flags(value, error);
        add_value(&list, language, value);
    }
    set(interception, VARIABLE_FLAGS, list.bytes);
    buffer_release(&list);
    free(split.items);
    return ok;
}

/* The compiler itself, and not a cache or a proxy that has its name. */
static const char *find_compiler(const char *name, Arena *arena)
{
    Words places = {0};
    const char *path = strchr(name, '/') ? name : NULL;
    words_split_at(&places, getenv("PATH") ? getenv("PATH") : "", ':', arena);
    for (size_t i = 0; !path || program_is_front(path, arena); i++) {
        const Compiler *behind = path ? compiler_behind(path, arena) : NULL;
        if (behind) {
            path = behind->ask_proxy(path, arena);
            break;
        }
        path = i < places.count ? program_find(path_base_name(name), places.items[i], arena) : NULL;
        if (i >= places.count)
            break;
    }
    free(places.items);
    return path;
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
        const char *path = find_compiler(name, arena);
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
        set(interception, VARIABLE_RUNTIMES, compilers_list_runtimes(arena));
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
    for (const Compiler *const *compiler = compilers_all(); *compiler; compiler++) {
        const char *setting = (*compiler)->cache_switch;
        if (setting)
            set(interception, arena_copy(&interception->arena, setting, strcspn(setting, "=")),
                strchr(setting, '=') + 1);
    }
    set(interception, VARIABLE_GRANULARITY, options->granularity);
    set(interception, VARIABLE_JOBS_ONLY, options->is_jobs_only ? "1" : NULL);
    set(interception, VARIABLE_STEADY, options->is_steady ? "1" : NULL);
    set(interception, VARIABLE_REACH, options->reaches_uncaught ? "1" : NULL);
    Buffer names = {0};
    buffer_add_string(&names, "sccache/");
    compilers_list_names(&names, '/');
    bool ok = pass_flags(interception, &options->flags, error) &&
              pass_programs(interception, VARIABLE_COMPILER, &options->compilers, &names, error) &&
              pass_programs(interception, VARIABLE_MEASURE, &options->measured, &names, error);
    if (options->catches_nothing)
        set(interception, VARIABLE_NAMES, NULL);
    else
        catch_compilers(interception, names.bytes);
    buffer_release(&names);
    return ok;
}

bool interception_begin_run(Interception *interception, const char *directory, Error *error)
{
    const char *jobs = arena_format(&interception->arena, "%s/" JOBS_DIRECTORY, directory);
    char *shared = arena_format(&interception->arena, "%s/shared-XXXXXX", jobs);
    struct stat status;
    if (!directory_make_afresh(jobs, error))
        return false;
    /* Its mode is that of the others, for a build that compiles as another user. */
    if (!mkdtemp(shared) || stat(jobs, &status) != 0 || chmod(shared, status.st_mode) != 0)
        return FAIL(error, "%s: cannot make the directory: %s", shared, strerror(errno));
    interception->shared = shared;
    interception->pad = seal_choose_pad(&interception->arena);
    interception->command_log =
        commands_begin_log(&interception->log_descriptor, &interception->arena);
    set(interception, VARIABLE_COMMAND_LOG, interception->command_log);
    set(interception, VARIABLE_STATS_DIR, directory);
    set(interception, VARIABLE_JOBS, jobs);
    set(interception, VARIABLE_SHARED, shared);
    set(interception, VARIABLE_PAD, interception->pad);
    bool reaches = words_variable(&interception->environment, VARIABLE_REACH);
    for (const Compiler *const *compiler = compilers_all(); reaches && *compiler; compiler++)
        if ((*compiler)->reach &&
            !(*compiler)->reach(&interception->environment, directory, &interception->arena, error))
            return false;
    return true;
}

static bool check_choices(Interception *interception, const char *option, const char *variable,
                          const char *marks, Error *error)
{
    Arena *arena = &interception->arena;
    const char *joined = words_variable(&interception->environment, variable);
    Words values = {0};
    bool ok = true;
    words_split_at(&values, joined ? joined : "", VALUE_SEPARATOR, arena);
    for (size_t i = 0; ok && i < values.count; i++) {
        const char *value = values.items[i];
        compiler_language_of(&value);
        if (!*value || file_is_regular(arena_format(arena, "%s/%s-%zu", marks, variable, i)))
            continue;
        ok =
            string_is(variable, VARIABLE_FLAGS) || file_is_regular(value) ||
            FAIL(error, "%s: there is no program %s, and the build did not make it", option, value);
        if (ok)
            message_print("warning: no compile used %s %s", option, values.items[i]);
    }
    free(values.items);
    return ok;
}

bool interception_check_run(Interception *interception, Error *error)
{
    Arena *arena = &interception->arena;
    const char *marks = interception->shared;
    Words lacking = {0};
    if (access(marks, F_OK) != 0)
        message_print("warning: the build emptied $STATS_DIR, so its compiles were not measured");
    directory_list(marks, MARK_NO_SIBLING "*", &lacking, arena);
    for (size_t i = 0; i < lacking.count; i++)
        message_print(
            "warning: there is no %s beside the --compiler, so the build's own did that work",
            path_base_name(lacking.items[i]) + strlen(MARK_NO_SIBLING));
    free(lacking.items);
    return check_choices(interception, "--flags", VARIABLE_FLAGS, marks, error) &&
           check_choices(interception, "--compiler", VARIABLE_COMPILER, marks, error) &&
           check_choices(interception, "--measure", VARIABLE_MEASURE, marks, error);
}

void interception_end_run(Interception *interception)
{
    if (interception->command_log)
        close(interception->log_descriptor);
    interception->command_log = NULL;
    tree_remove(interception->shared);
}

void interception_release(Interception *interception)
{
    free(interception->environment.items);
    free(interception->command.items);
    arena_release(&interception->arena);
}
