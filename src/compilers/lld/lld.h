/* lld, whose --time-trace has a link's phases and the passes of its LTO. */
#ifndef COMPILERS_LLD_LLD_H
#define COMPILERS_LLD_LLD_H

#include "compile/compiler.h"

extern const Compiler lld_compiler;

/* For a C compiler's command that links: has lld write its trace, if that is its linker. */
void lld_instrument_driver(Compile *compile);
/* Brings into the place a trace that was written elsewhere. */
void lld_gather(Compile *compile);

#endif
