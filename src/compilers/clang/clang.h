/* clang. */
#ifndef COMPILERS_CLANG_CLANG_H
#define COMPILERS_CLANG_CLANG_H

#include "compile/compiler.h"

#define PRODUCER_CLANG "clang"

extern const Compiler clang_compiler;
extern const struct CompilerTrial clang_trial;
extern const Format clang_trace_format;

/* A compiler locks and touches the imported modules in its cache, which stays valid. */
void clang_add_module_caches(Compile *compile, Words *paths);

#endif
