/* All that we know of one compiler. Each folder of src/compilers fills in one of these, and other
 * code knows a compiler in no other way. Only `producers` is needed. */
#ifndef COMPILE_COMPILER_H
#define COMPILE_COMPILER_H

#include "compile/inclusions.h"

/* Of read/reader.h and read/log.h. */
typedef struct Format Format;
typedef struct LogFormat LogFormat;

typedef enum {
    LINE_OUTPUT,
    LINE_REPORT,
    /* It is whatever the next line is. */
    LINE_UNDECIDED,
} LineKind;

/* A compiler may have two programs, such as one for C and one for C++. */
enum { PROGRAM_COUNT = 2 };

#define LIST_OF(type, ...) \
    (const type *const[])  \
    {                      \
        __VA_ARGS__, NULL  \
    }

struct Compiler {
    /* Its stats. The lists end in NULL. */

    /* The first names the compiler. */
    const Producer *const *producers;
    const Format *const *formats;
    const LogFormat *log;

    /* Catching it. */

    const char *names[PROGRAM_COUNT];
    /* For each name, what --flags and --compiler call its language. */
    const char *languages[PROGRAM_COUNT];
    /* For each name, the option that makes the other program behave as that one. */
    const char *name_options[PROGRAM_COUNT];
    /* Patterns of the paths of its tools whose names alone are too common to go by. */
    const char *tool_paths;
    /* The interpreters of its bytecode, with slashes between them. They take options first. */
    const char *runtimes;
    /* NAME=VALUE, for the whole build: it turns off a cache that would answer in its place. */
    const char *cache_switch;
    /* A proxy that stands in front of it, and how to ask that for the real program, or NULL. */
    const char *proxy;
    const char *(*ask_proxy)(const char *path, Arena *arena);
    /* Its files work with no other version's, so even its queries go to a swapped compiler. */
    bool swaps_queries;
    /* Readies the command for a compiler that the user chose. False if that cannot take it. */
    bool (*hand_over)(Compile *compile, const Compiler *chosen);
    /* Sets the build's environment so that it reports into `directory` even if it is not caught.
     * This is done only on request, and the advice is for a build that then gave nothing. */
    bool (*reach)(Words *environment, const char *directory, Arena *arena, Error *error);
    const char *reach_advice;
    /* After `reach`, for every run, measured or not: takes back what this one would not accept. */
    void (*after_reach)(Compile *compile);

    /* Knowing it. */

    /* The arguments that make it describe itself, each for one run. */
    const char *queries[2];
    /* A variable that would change its answers. */
    const char *unset_for_queries;
    /* Finds its version number in the answer, in the first group. */
    const char *version_pattern;
    /* It stands for any program that no other record knows. */
    bool is_unknown;
    /* Which variety it has of a command line that several compilers share. */
    int dialect;

    /* Its command line. */

    /* Fills `words` from the arguments, and says what they mean. */
    void (*parse)(Compile *compile);
    /* Puts the user's --flags into the arguments, where the end would not do. */
    void (*add_flags)(Compile *compile, Words *flags);
    /* It only links, so it gets only the --flags that name its language. */
    bool is_linker;
    /* For ROLE_DRIVER: makes it start its tools through us, where they would not be caught. */
    void (*drive)(Compile *compile);
    /* Patterns of the options, with their values, that a build system works out from the others. */
    const char *derived_flags;
    /* Patterns of the variables that affect it, which are all that is kept of its environment. */
    const char *variables;

    /* Measuring it. */

    /* Makes it report into its place. */
    void (*instrument)(Compile *compile);
    /* Spares it the work that falls to whichever compile finds a cache cold. */
    void (*steady)(Compile *compile);
    /* With a report_name: sorts a line of its output, without the newline. `state` is 0 at a
     * stream's start. */
    LineKind (*take_line)(const Compile *compile, const char *line, int *state);
    /* Brings into the place what it wrote elsewhere, however it ended. */
    void (*gather)(Compile *compile);

    /* What it reads and writes. */

    /* Has it list its inputs, and afterwards brings a list of the build's own into the place. */
    void (*ask_for_inputs)(Compile *compile);
    void (*gather_inputs)(Compile *compile);
    /* Adds to the inputs, which hold the sources, what they refer to and its own list would lack,
     * and says whether that is all. */
    void (*find_inputs)(Compile *compile, bool has_list);
    /* Finds what a compile that is over included, and writes only into `scratch`. False if it
     * cannot tell. The compile's arguments are not kept. */
    bool (*list_inclusions)(Compile *compile, const char *scratch, Inclusions *inclusions);
    /* Patterns of the files that it reads from the interface directories. */
    const char *interface_files;
    /* Patterns of the inputs that a build lets it start on while their writer is still running. */
    const char *early_inputs;
    /* Patterns of the values of -l and -L that have a kind before the name, as static=z has. */
    const char *library_kinds;
    /* As "*.x", if a job compiles all such files of a directory, and is named DIRECTORY and this.
     */
    const char *package_files;
    /* The library that a product only refers to by one of its objects, and does not hold; or NULL.
     */
    const char *(*refers_to)(Compile *compile, const char *product, const char *object);

    /* Adds a symbol's name as people write it, to an empty buffer. False if it is not of its own
     * mangling, which may leave anything there. */
    bool (*demangle)(const char *name, Buffer *out);

    /* Replaying it. */

    /* Changes the arguments, which are its words, so that it writes only into `scratch` and
     * reuses no earlier result. Gives why that cannot be done, or NULL. */
    const char *(*redirect)(Compile *compile, const char *scratch);
    /* Adds the other directories that it must be let write. */
    void (*add_writable)(Compile *compile, Words *paths);
    /* Its passes' clock can be made to read CPU time, since it has no timed waits to upset. */
    bool takes_cpu_clock;
    /* For trying changes to its headers: see compile/trial.h. */
    const struct CompilerTrial *trial;
};

static inline const char *compiler_name(const Compiler *compiler)
{
    return compiler->producers[0]->name;
}

#endif
