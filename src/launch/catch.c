/* The library that is preloaded into a wrapped build. Whenever a compiler is about to be run, it
 * runs stats-launch in its place. So the build sees its real compilers, by any path, and nothing
 * of ours is left in its tree. These calls may follow a vfork, so they use only the stack. */
#include <alloca.h>
#include <dlfcn.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launch/protocol.h"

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

static bool has_compiler_name(const char *path, char *const *environment)
{
    const char *base = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (const char *name = variable(environment, VARIABLE_NAMES); name && *name;) {
        size_t length = strcspn(name, "/");
        if (program_name_find(base, name, length))
            return true;
        name += length + (name[length] == '/');
    }
    return false;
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

/* The compiler's path, or NULL if this is to be left alone. One that is not there must fail as it
 * always does, since a shell tries each directory of its PATH in turn. */
static const char *compiler_of(const Request *request, char found[PATH_MAX])
{
    const char *launcher = variable(request->environment, VARIABLE_LAUNCHER);
    const char *passed = variable(request->environment, VARIABLE_PASSED);
    const char *path = request->path;
    if (!launcher || !request->arguments || !request->arguments[0] ||
        !has_compiler_name(path, request->environment))
        return NULL;
    if (request->searches && !strchr(path, '/'))
        path = search(path, found);
    return path && is_program(path) && is_program(launcher) &&
                   !(passed && strcmp(passed, path) == 0)
               ? path
               : NULL;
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

static int handle(Request request)
{
    char found[PATH_MAX];
    find_real_functions();
    const char *compiler = compiler_of(&request, found);
    return compiler ? launch(request, compiler) : grant(&request);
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
 * costs it a second loading. Only glibc gives a constructor the arguments. */
__attribute__((constructor)) static void catch_this_process(int count, char **arguments,
                                                            char **environment)
{
    find_real_functions();
#ifdef __GLIBC__
    char found[PATH_MAX];
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    Request request = {(const char *)getauxval(AT_EXECFN), arguments, environment,
                       .searches = false};
    /* A script's first argument is its interpreter, and the compiler that it runs is caught later.
     */
    if (count > 0 && request.path && has_compiler_name(arguments[0], environment) &&
        compiler_of(&request, found))
        launch(request, request.path);
#else
    (void)count, (void)arguments, (void)environment;
#endif
}
