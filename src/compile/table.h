/* The table of compilers, and telling which one a program is. */
#ifndef COMPILE_TABLE_H
#define COMPILE_TABLE_H

#include "compile/compiler.h"

/* Makes a list that ends in NULL the table. It is for the start of a program. */
void compilers_set(const Compiler *const *list);
const Compiler *const *compilers_all(void);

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
/* The runtimes of all compilers, with slashes between them. */
const char *compilers_list_runtimes(Arena *arena);
/* The compiler that has this program as its proxy, or NULL. */
const Compiler *compiler_behind(const char *path, Arena *arena);
/* Whether a program only stands in front of a compiler, as a cache or a proxy does. */
bool program_is_front(const char *path, Arena *arena);

/* As symbol_family, for a symbol that any of them made. */
const char *compilers_symbol_family(Arena *arena, const char *name);

/* Adds "c=, c++=, ...", for a message. */
void compilers_list_languages(Buffer *out);
/* Splits an option's "LANGUAGE=VALUE". Without a known language, gives NULL and leaves `value`. */
const char *compiler_language_of(const char **value);

#endif
