/* A command's options, spelled so that two checkouts can say which of them differ. */
#ifndef WRAP_FLAGS_H
#define WRAP_FLAGS_H

#include "compile/compiler.h"

/* As SETTING_FLAGS has them; NULL if there are none. The names of its files are left out. */
const char *flags_describe(const Compile *compile, const Manifest *manifest, const char *root,
                           Arena *arena);

#endif
