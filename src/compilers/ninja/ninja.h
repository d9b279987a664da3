/* ninja, which is no compiler but logs how long each step took. */
#ifndef COMPILERS_NINJA_NINJA_H
#define COMPILERS_NINJA_NINJA_H

#include "compile/compiler.h"

extern const Compiler ninja_compiler;

#endif
