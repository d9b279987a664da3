/* Rust's two ways of mangling a name. */
#ifndef COMPILERS_RUST_SYMBOL_H
#define COMPILERS_RUST_SYMBOL_H

#include "base/text.h"

/* As a compiler's `demangle`. Hashes and generic arguments are left out. */
bool rust_demangle(const char *name, Buffer *out);

#endif
