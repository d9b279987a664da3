/* The table of compilers, and telling which one a program is. */
#ifndef LAUNCH_COMPILERS_H
#define LAUNCH_COMPILERS_H

#include "launch/compile.h"

extern const Compiler clang_compiler, gcc_compiler, swift_compiler, ocaml_compiler, rustc_compiler,
    other_compiler;

/* What a program's name suggests. */
typedef struct {
    const Compiler *compiler;
    /* Which of the compiler's names it has, and where in the path; NULL for an unknown name. */
    size_t index;
    const char *at;
} CompilerName;

CompilerName compiler_by_name(const char *path);
const Compiler *compiler_of_producer(const char *producer);
/* Adds every name, each followed by `separator`. */
void compilers_list_names(Buffer *out, char separator);

/* Adds "c=, c++=, ...", for a message. */
void compilers_list_languages(Buffer *out);
/* Splits an option's "LANGUAGE=VALUE". Without a known language, gives NULL and leaves `value`. */
const char *compiler_language_of(const char **value);

/* Asks the program what it is, and sets the compile's compiler, version and banner. The answer is
 * kept in the directory `banners` for the compiles that follow. */
void compile_identify(Compile *compile, const char *banners);
/* Sets the version, which may be NULL, and its first number. */
void compile_set_version(Compile *compile, const char *version);

#endif
