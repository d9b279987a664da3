/* Swift's mangled names. */
#ifndef COMPILERS_SWIFT_SYMBOL_H
#define COMPILERS_SWIFT_SYMBOL_H

#include "base/text.h"

/* As a compiler's `demangle`. It gives only the module, types and name that a symbol begins with,
 * so accessors, specialisations and metadata go with what they are of. */
bool swift_demangle(const char *name, Buffer *out);

#endif
