/* Go. Its compiler and linker are static, so the go command is made to start them through us. */
#ifndef COMPILERS_GO_GO_H
#define COMPILERS_GO_GO_H

#include "compile/compiler.h"

#define PRODUCER_GO "go"
#define GO_BENCH_FILE "bench.txt"

/* go gives each step a directory with a new name, and deletes them all when it ends. In a command's
 * words that directory is GO_STEP, so that the command is the same in every build. */
#define GO_STEP "$STEP"

extern const Compiler go_compiler;
extern const Format go_bench_format;

/* Copies into the place what the command read from that directory, which is the compile's `own`. */
void go_keep_inputs(Compile *compile);
/* The file that a word which begins with GO_STEP was kept as. */
const char *go_kept_path(Compile *compile, const char *word);
/* These fit a Compiler. */
void go_find_inputs(Compile *compile, bool has_list);
const char *go_redirect(Compile *compile, const char *scratch);

#endif
