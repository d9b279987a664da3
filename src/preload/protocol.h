/* How stats-collect, the preloaded library and stats-launch speak: through the environment.
 * The library shares this header and no other code, so nothing here allocates. */
#ifndef PRELOAD_PROTOCOL_H
#define PRELOAD_PROTOCOL_H

#include <stdbool.h>
#include <string.h>

#define VARIABLE_STATS_DIR "STATS_DIR"
/* Where each compile gets its directory. Without it nothing is measured. */
#define VARIABLE_JOBS "STATS_WRAP_JOBS"
/* A directory that the compiles share, for what each compiler said of itself, and for empty files
 * as marks: "VARIABLE-INDEX" says that a value of an option was used. Its name is new for each
 * build and it goes when that ends, so a straggler is measured in no later one. */
#define VARIABLE_SHARED "STATS_WRAP_SHARED"
/* The file for the pad that secrets are sealed with. */
#define VARIABLE_PAD "STATS_WRAP_PAD"
#define VARIABLE_LAUNCHER "STATS_WRAP_LAUNCHER"
#define VARIABLE_LIBRARY "STATS_WRAP_LIBRARY"
/* The names of the programs to catch, with slashes between them. */
#define VARIABLE_NAMES "STATS_WRAP_NAMES"
/* The same for the interpreters of compilers' bytecode. */
#define VARIABLE_RUNTIMES "STATS_WRAP_RUNTIMES"
/* A program that the launcher has seen and passed on, which must not be caught again. */
#define VARIABLE_PASSED "STATS_WRAP_PASSED"
/* The user's options. Several values have VALUE_SEPARATOR between them. */
#define VARIABLE_FLAGS "STATS_WRAP_FLAGS"
#define VARIABLE_COMPILER "STATS_WRAP_COMPILER"
#define VARIABLE_MEASURE "STATS_WRAP_MEASURE"
#define VARIABLE_GRANULARITY "STATS_WRAP_GRANULARITY"
#define VARIABLE_JOBS_ONLY "STATS_WRAP_JOBS_ONLY"
#define VARIABLE_STEADY "STATS_WRAP_STEADY"
#define VARIABLE_REACH "STATS_WRAP_REACH"
#define VALUE_SEPARATOR '\037'

/* stats-launch CAUGHT_OPTION PATH ARGUMENT-0 ARGUMENT... */
#define CAUGHT_OPTION "--caught"
/* Followed by the name of a program that a --compiler lacks beside it. */
#define MARK_NO_SIBLING "no-sibling-"

/* Programs that stand in front of a compiler, under their own names or under its. */
#define CACHES "ccache sccache"
#define FRONTS CACHES " distcc icecc"

/* Programs that run a compiler that is named to them. */
#define INTERPRETERS "python/pypy/perl/ruby/node/lua/sh/bash/dash"

/* Otherwise a program built with AddressSanitizer refuses to start after any other library. */
#define SANITIZER_VARIABLE "ASAN_OPTIONS"
#define SANITIZER_OPTION "verify_asan_link_order=0"

/* Where `name` stands in a program's base name, as "gcc" does in "arm-linux-gnueabi-gcc-12.2",
 * "gcc12" and "xgcc", and "ocamlopt" in "ocamlopt.opt", but not in "gcc-ar". NULL if it does not.
 */
static inline const char *program_name_find(const char *base, const char *name, size_t length)
{
    static const char *const endings[] = {"",         ".opt",   ".byte",  ".exe",
                                          ".opt.exe", "-posix", "-win32", "-cl"};
    /* gcc's own build calls the drivers that it has made xgcc and xg++. */
    base += strncmp(base, "xg", 2) == 0;
    for (const char *at = base; at; at = strchr(at, '-') ? strchr(at, '-') + 1 : NULL) {
        /* cc1 is a part of gcc, and not version 1 of cc. */
        if (strncmp(at, name, length) != 0 || strncmp(at, "cc1", strlen("cc1")) == 0)
            continue;
        const char *rest = at + length;
        rest += strncmp(rest, "-cl-", strlen("-cl-")) == 0 ? strlen("-cl") : 0;
        rest += *rest == '-' && rest[1] >= '0' && rest[1] <= '9';
        while ((*rest >= '0' && *rest <= '9') || (*rest == '.' && rest[1] >= '0' && rest[1] <= '9'))
            rest++;
        for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
            if (strcmp(rest, endings[i]) == 0)
                return at;
    }
    return NULL;
}

/* Whether a path has one of some names, which have slashes between them. */
static inline bool program_has_name(const char *path, const char *names)
{
    const char *base = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (const char *name = names; name && *name;) {
        size_t length = strcspn(name, "/");
        if (program_name_find(base, name, length))
            return true;
        name += length + (name[length] == '/');
    }
    return false;
}

static inline bool program_is_interpreter(const char *path, const char *runtimes)
{
    return program_has_name(path, INTERPRETERS) || program_has_name(path, runtimes);
}

/* Which argument is the program that an interpreter is to run; 0 if `path` is no interpreter. */
static inline size_t program_interpreted(const char *path, const char *const *arguments,
                                         const char *runtimes)
{
    if (!program_is_interpreter(path, runtimes))
        return 0;
    size_t index = 1;
    if (program_has_name(path, runtimes))
        while (arguments[index] && *arguments[index] == '-')
            index += strcmp(arguments[index], "-I") == 0 && arguments[index + 1] ? 2 : 1;
    return arguments[index] && *arguments[index] != '-' ? index : 0;
}

#endif
