/* Reading what `-E -dI -v` prints: line markers, the #include lines obeyed, and the search path. */
#ifndef COMPILERS_CC_PREPROCESSED_H
#define COMPILERS_CC_PREPROCESSED_H

#include "base/lines.h"
#include "compile/inclusions.h"

/* `messages` is its standard error, and `output` its standard output. */
void cc_read_preprocessed(Compile *compile, Lines *messages, Lines *output, Inclusions *inclusions);

#endif
