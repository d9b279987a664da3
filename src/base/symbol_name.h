/* The names under which symbols are added up. */
#ifndef BASE_SYMBOL_NAME_H
#define BASE_SYMBOL_NAME_H

#include "base/text.h"

/* What all the instances and overloads of a symbol are called, as in "std::vector<...>::resize".
 * The name may be mangled as C++ mangles it. */
const char *symbol_family(Arena *arena, const char *name);
/* The outermost class template of a family, or else the class or namespace that it is in. */
Text symbol_scope(const char *family);
/* Without the endings that compilers give to a function's parts and clones, as ".isra.0". */
Text symbol_without_suffix(const char *name);

#endif
