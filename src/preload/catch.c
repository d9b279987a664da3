/* The library that is preloaded into a wrapped build. Whenever a compiler is about to be run, it
 * runs stats-launch in its place. So the build sees its real compilers, by any path, and nothing
 * of ours is left in its tree. These calls may follow a vfork, so they use only the stack. */
#include <alloca.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "preload/protocol.h"

typedef int Exec(const char *, char *const[], char *const[]);
typedef int Spawn(pid_t *, const char *, const posix_spawn_file_actions_t *,
                  const posix_spawnattr_t *, char *const[], char *const[]);

static struct {
    Exec *execve, *execvpe;
    Spawn *spawn, *spawnp;
} real;

static void find_real_functions(void)
{
    if (real.spawnp)
        return;
    real.execve = (Exec *)dlsym(RTLD_NEXT, "execve");
    real.execvpe = (Exec *)dlsym(RTLD_NEXT, "execvpe");
    real.spawn = (Spawn *)dlsym(RTLD_NEXT, "posix_spawn");
    real.spawnp = (Spawn *)dlsym(RTLD_NEXT, "posix_spawnp");
}

static const char *variable(char *const *environment, const char *name)
{
    size_t length = strlen(name);
    for (; environment && *environment; environment++)
        if (strncmp(*environment, name, length) == 0 && (*environment)[length] == '=')
            return *environment + length + 1;
    return NULL;
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static const char *search(const char *name, char found[PATH_MAX])
{
    size_t size = strlen(name) + 1;
    for (const char *at = variable(environ, "PATH"); at && *at;) {
        size_t length = strcspn(at, ":");
        if (length + 2 + size <= PATH_MAX) {
            char *end = mempcpy(found, length ? at : ".", length ? length : 1);
            *end++ = '/';
            memcpy(end, name, size);
            if (is_program(found))
                return found;
        }
        at += length + (at[length] == ':');
    }
    return NULL;
}

/* A request to run a program: by exec, or by posix_spawn if `spawns`. */
typedef struct {
    const char *path;
    char *const *arguments, *const *environment;
    bool searches, spawns;
    pid_t *pid;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
} Request;

static int grant(const Request *request)
{
    if (request->spawns)
        return (request->searches ? real.spawnp : real.spawn)(
            request->pid, request->path, request->actions, request->attributes, request->arguments,
            request->environment);
    return (request->searches ? real.execvpe : real.execve)(request->path, request->arguments,
                                                            request->environment);
}

static const char *file_of(const Request *request, char found[PATH_MAX])
{
    return request->searches && !strchr(request->path, '/') ? search(request->path, found)
                                                            : request->path;
}

/* The path of the compiler or of its interpreter, or NULL if this is to be left alone. One that is
 * not there must fail as it always does, since a shell tries each directory of its PATH in turn. */
static const char *compiler_of(const Request *request, char found[PATH_MAX])
{
    const char *launcher = variable(request->environment, VARIABLE_LAUNCHER);
    const char *passed = variable(request->environment, VARIABLE_PASSED);
    const char *names = variable(request->environment, VARIABLE_NAMES);
    if (!launcher || !request->arguments || !request->arguments[0])
        return NULL;
    size_t index = program_interpreted(request->path, (const char *const *)request->arguments,
                                       variable(request->environment, VARIABLE_RUNTIMES));
    const char *script = index ? request->arguments[index] : NULL;
    if (!program_has_name(request->path, names) && !(script && program_has_name(script, names)))
        return NULL;
    const char *path = file_of(request, found);
    bool is_passed =
        path && passed && (strcmp(passed, path) == 0 || (script && strcmp(passed, script) == 0));
    return path && !is_passed && is_program(path) && is_program(launcher) ? path : NULL;
}

static int launch(Request request, const char *compiler)
{
    size_t count = 0;
    while (request.arguments[count++]) {
    }
    request.path = variable(request.environment, VARIABLE_LAUNCHER);
    const char *opening[] = {request.path, CAUGHT_OPTION, compiler};
    char **arguments = alloca(sizeof opening + count * sizeof *arguments);
    memcpy(mempcpy(arguments, opening, sizeof opening), request.arguments,
           count * sizeof *arguments);
    request.arguments = arguments;
    return grant(&request);
}

/* The loader of a program for another processor would complain of this library. */
static bool is_foreign(const char *path)
{
    extern const ElfW(Ehdr) own_header __asm__("__ehdr_start")
        __attribute__((visibility("hidden")));
    ElfW(Ehdr) header;
    int file = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0)
        return false;
    bool is_elf = pread(file, &header, sizeof header, 0) == sizeof header &&
                  memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    close(file);
    return is_elf && (header.e_ident[EI_CLASS] != own_header.e_ident[EI_CLASS] ||
                      header.e_machine != own_header.e_machine);
}

/* ldd would list the library, and a sandbox may not have it. */
static bool must_go_without(const Request *request, const char *library)
{
    char found[PATH_MAX];
    return variable(request->environment, "LD_TRACE_LOADED_OBJECTS") ||
           access(library, R_OK) != 0 || is_foreign(file_of(request, found));
}

/* Grants it with one variable's value made of two parts, the first of the given length. */
static int grant_with(Request request, const char *name, const char *first, size_t length,
                      const char *second)
{
    size_t count = 0;
    while (request.environment[count])
        count++;
    char **environment = alloca((count + 2) * sizeof *environment);
    char *setting = alloca(strlen(name) + length + strlen(second) + sizeof "=");
    char *value = stpcpy(stpcpy(setting, name), "=");
    stpcpy(mempcpy(value, first, length), second);
    char **end = environment;
    for (size_t i = 0; i < count; i++)
        if (strncmp(request.environment[i], setting, (size_t)(value - setting)) != 0)
            *end++ = request.environment[i];
    if (*value)
        *end++ = setting;
    *end = NULL;
    request.environment = environment;
    return grant(&request);
}

/* For any other program, whose start this library must not upset. */
static int let_through(Request request)
{
    const char *library = variable(request.environment, VARIABLE_LIBRARY);
    const char *preloaded = variable(request.environment, "LD_PRELOAD");
    const char *options = variable(request.environment, SANITIZER_VARIABLE);
    const char *ours = library && preloaded ? strstr(preloaded, library) : NULL;
    if (ours && must_go_without(&request, library))
        return grant_with(request, "LD_PRELOAD", preloaded, (size_t)(ours - preloaded),
                          ours + strlen(library));
    if (ours && options && !strstr(options, SANITIZER_OPTION))
        return grant_with(request, SANITIZER_VARIABLE, options, strlen(options),
                          ":" SANITIZER_OPTION);
    return grant(&request);
}

static int handle(Request request)
{
    char found[PATH_MAX];
    find_real_functions();
    const char *compiler = compiler_of(&request, found);
    return compiler ? launch(request, compiler) : let_through(request);
}

/* For a sanitized program that is started with options of its own, and not through this library. */
const char *sanitizer_defaults(void) __asm__("__asan_default_options");
const char *sanitizer_defaults(void)
{
    return SANITIZER_OPTION;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved. */
int execve(const char *path, char *const arguments[], char *const environment[])
{
    return handle((Request){path, arguments, environment, .searches = false});
}

int execvpe(const char *path, char *const arguments[], char *const environment[])
{
    return handle((Request){path, arguments, environment, .searches = true});
}

int execv(const char *path, char *const arguments[])
{
    return handle((Request){path, arguments, environ, .searches = false});
}

int execvp(const char *path, char *const arguments[])
{
    return handle((Request){path, arguments, environ, .searches = true});
}

int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const arguments[],
                char *const environment[])
{
    return handle((Request){path, arguments, environment, false, true, pid, actions, attributes});
}

int posix_spawnp(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const arguments[],
                 char *const environment[])
{
    return handle((Request){path, arguments, environment, true, true, pid, actions, attributes});
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* A compiler that a static program started, or execl did, is caught here, once it is loaded. That
 * costs it a second loading. Only glibc gives a constructor the arguments, and a program may have
 * another C library than this was built with. */
__attribute__((constructor)) static void catch_this_process(int count, char **arguments,
                                                            char **environment)
{
    find_real_functions();
    if (!dlsym(RTLD_DEFAULT, "gnu_get_libc_version") || count < 1)
        return;
    char found[PATH_MAX];
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    Request request = {(const char *)getauxval(AT_EXECFN), arguments, environment,
                       .searches = false};
    const char *names = variable(environment, VARIABLE_NAMES);
    /* For a script that is its own path, and its first argument is its interpreter. */
    if (request.path && count > 1 && strcmp(request.path, arguments[1]) == 0)
        request.path = arguments[0];
    const char *runtimes = variable(environment, VARIABLE_RUNTIMES);
    if (request.path &&
        (program_has_name(arguments[0], names)
             ? program_has_name(request.path, names)
             : program_is_interpreter(arguments[0], runtimes) &&
                   program_is_interpreter(request.path, runtimes)) &&
        compiler_of(&request, found))
        launch(request, request.path);
}
