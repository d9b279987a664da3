/* Which files each compile of C or C++ read, and through which #include lines. Compiles share most
 * of that, so each file, line and text is kept once, and equal ones have the same address. */
#ifndef MODEL_INCLUDES_H
#define MODEL_INCLUDES_H

#include "base/map.h"

/* An `id` is a place in its list, and is not the same from run to run. */
typedef struct {
    /* Relative to the root, as a job's file is. */
    const char *path;
    uint32_t id;
    /* It lies in the project, and is no system header. */
    bool is_own;
} IncludeFile;

/* A line that the preprocessor obeyed, even if a guard then kept it from reading the file again. */
typedef struct {
    const IncludeFile *from, *to;
    /* With its brackets or quotes, after macros were expanded. */
    const char *spelling;
    /* 0 if the command line forced it, or if a #line hides it. */
    unsigned number;
    uint32_t id;
} IncludeLine;

/* A file as a compile saw it, which macros decide. */
typedef struct {
    const IncludeFile *file;
    /* Preprocessed, without what it includes. 0 if it was precompiled. */
    size_t bytes;
    /* Of those bytes, unless it is a system header. */
    uint64_t digest;
    /* In the order that they were obeyed. */
    const IncludeLine *const *lines;
    size_t line_count;
    uint32_t id;
} IncludeText;

typedef struct {
    /* Its job's. */
    const char *file, *variant;
    /* Where the compiler ran, relative to the root; and that root, or NULL. */
    const char *directory, *root;
    unsigned run;
    /* One for each file, in the order that they were first read, from the source on. */
    const IncludeText *const *texts;
    size_t count;
} IncludeGraph;

/* Zeroed is empty. */
typedef struct {
    VECTOR(const IncludeFile *) files;
    VECTOR(const IncludeLine *) lines;
    VECTOR(const IncludeText *) texts;
    VECTOR(const IncludeGraph *) graphs;

    Map known_files, known_lines, known_texts, known_graphs, names;
    Buffer key;
} Includes;

/* These find or add one like the example, of which they copy all that they keep. */
const IncludeFile *includes_add_file(Includes *includes, const char *path, bool is_own);
const IncludeLine *includes_add_line(Includes *includes, const IncludeLine *example);
const IncludeText *includes_add_text(Includes *includes, const IncludeText *example);
/* Of two graphs of one compile, that of the later run stays. */
const IncludeGraph *includes_add_graph(Includes *includes, const IncludeGraph *example);

/* NULL if there is none. */
const IncludeFile *includes_find_file(const Includes *includes, const char *path);
const IncludeGraph *includes_find_graph(const Includes *includes, const char *file,
                                        const char *variant);
void includes_release(Includes *includes);

#endif
