/* Any other compiler. */
#ifndef COMPILERS_GENERIC_GENERIC_H
#define COMPILERS_GENERIC_GENERIC_H

#include "compile/compiler.h"

#define PRODUCER_GENERIC "generic"

extern const Compiler generic_compiler;
extern const Format generic_table_format, generic_json_format;

#endif
