/* How stats-collect, the preloaded library and stats-launch speak: through the environment.
 * The library shares this header and no other code, so nothing here allocates. */
#ifndef LAUNCH_PROTOCOL_H
#define LAUNCH_PROTOCOL_H

#include <stdbool.h>
#include <string.h>

#define VARIABLE_STATS_DIR "STATS_DIR"
/* Where each compile gets its directory. Without it nothing is measured. */
#define VARIABLE_JOBS "STATS_WRAP_JOBS"
#define VARIABLE_LAUNCHER "STATS_WRAP_LAUNCHER"
#define VARIABLE_LIBRARY "STATS_WRAP_LIBRARY"
/* The names of the programs to catch, with slashes between them. */
#define VARIABLE_NAMES "STATS_WRAP_NAMES"
/* A program that the launcher has seen and passed on, which must not be caught again. */
#define VARIABLE_PASSED "STATS_WRAP_PASSED"
/* The user's options. Several values have VALUE_SEPARATOR between them. */
#define VARIABLE_FLAGS "STATS_WRAP_FLAGS"
#define VARIABLE_COMPILER "STATS_WRAP_COMPILER"
#define VARIABLE_MEASURE "STATS_WRAP_MEASURE"
#define VARIABLE_GRANULARITY "STATS_WRAP_GRANULARITY"
#define VARIABLE_JOBS_ONLY "STATS_WRAP_JOBS_ONLY"
#define VARIABLE_STEADY "STATS_WRAP_STEADY"
#define VARIABLE_OXCAML "STATS_WRAP_OXCAML"
#define VALUE_SEPARATOR '\037'

/* stats-launch CAUGHT_OPTION PATH ARGUMENT-0 ARGUMENT... */
#define CAUGHT_OPTION "--caught"
/* Below the jobs' directory, while the build runs: what each compiler said of its version, and
 * empty files as marks. "VARIABLE-INDEX" says that a value of an option was used. */
#define BANNERS_DIRECTORY "banners"
/* Followed by the name of a program that a --compiler lacks beside it. */
#define MARK_NO_SIBLING "no-sibling-"

/* Programs that stand in front of a compiler, under their own names or under its. */
#define CACHES "ccache sccache"
#define FRONTS CACHES " rustup distcc icecc"

/* Where `name` stands in a program's base name, as "gcc" does in "arm-linux-gnueabi-gcc-12.2",
 * "gcc12" and "ocamlopt" in "ocamlopt.opt", but not in "gcc-ar". NULL if it does not. */
static inline const char *program_name_find(const char *base, const char *name, size_t length)
{
    static const char *const endings[] = {"",         ".opt",   ".byte", ".exe",
                                          ".opt.exe", "-posix", "-win32"};
    for (const char *at = base; at; at = strchr(at, '-') ? strchr(at, '-') + 1 : NULL) {
        if (strncmp(at, name, length) != 0)
            continue;
        const char *rest = at + length;
        rest += *rest == '-' && rest[1] >= '0' && rest[1] <= '9';
        while ((*rest >= '0' && *rest <= '9') || (*rest == '.' && rest[1] >= '0' && rest[1] <= '9'))
            rest++;
        for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
            if (strcmp(rest, endings[i]) == 0)
                return at;
    }
    return NULL;
}

#endif
