/* The table of compilers, and telling which one a program is. */
#ifndef COMPILERS_TABLE_H
#define COMPILERS_TABLE_H

#include "compile/compile.h"

extern const Compiler clang_compiler, gcc_compiler, swift_compiler, ocaml_compiler, rustc_compiler,
    other_compiler;

/* For an OCaml that has been identified. */
bool ocaml_is_oxcaml(const Compile *compile);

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

/* As symbol_family, for a symbol that any of them made. */
const char *compilers_symbol_family(Arena *arena, const char *name);

/* Adds "c=, c++=, ...", for a message. */
void compilers_list_languages(Buffer *out);
/* Splits an option's "LANGUAGE=VALUE". Without a known language, gives NULL and leaves `value`. */
const char *compiler_language_of(const char **value);

typedef struct {
    /* With spaces between them. They tell it from every other question. */
    const char *arguments;
    /* If set, it is asked with the guest library, and this variable of that library's. */
    const char *guest_variable, *guest_value;
    /* It may leave a file in the directory that it is asked in. */
    bool writes;
} Question;

/* What the program prints, which is kept for the compiles of the build that follow. */
const char *compile_ask(Compile *compile, const Question *question);
/* Asks the program what it is, and sets the compile's compiler, version and banner. */
void compile_identify(Compile *compile);
/* Sets the version, which may be NULL, and its first number. */
void compile_set_version(Compile *compile, const char *version);

#endif
