/* What we must know of a compiler to try deleting an #include line, or precompiling headers. */
#ifndef COMPILE_TRIAL_H
#define COMPILE_TRIAL_H

#include "compile/compile.h"

/* How compiles share a precompiled header. The strings are in the compile's arena. */
typedef struct {
    /* The compiler and the flags that they must all have. */
    Words common;
    /* What follows those to make the header, and to use it. */
    Words making, using;
} Precompiling;

typedef struct CompilerTrial {
    /* Why an edit to its headers cannot be judged by its output, or NULL. */
    const char *(*find_obstacle)(const Compile *compile);
    /* Makes it write an object that depends on its code alone, and say plainly what is wrong. */
    void (*make_comparable)(Compile *compile);
    /* For the header at that path. False if the compile cannot use one. */
    bool (*precompile)(Compile *compile, const char *header, Precompiling *how);
    /* The standard header that adds a static initialiser to whatever includes it, and whether an
     * object has that. */
    const char *initialising_header;
    bool (*has_initialiser)(Text object);
} CompilerTrial;

void precompiling_release(Precompiling *how);

#endif
