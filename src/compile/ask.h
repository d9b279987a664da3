/* Asking a compiler about itself. */
#ifndef COMPILE_ASK_H
#define COMPILE_ASK_H

#include "compile/compile.h"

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
