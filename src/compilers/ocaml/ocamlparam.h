/* Reaching OxCaml through OCAMLPARAM, which every compiler that the build starts reads. */
#ifndef COMPILERS_OCAML_OCAMLPARAM_H
#define COMPILERS_OCAML_OCAMLPARAM_H

#include "base/error.h"
#include "base/text.h"

/* Sets `out` to the user's settings, which may be NULL, followed by those that make the compiler
 * write its profile into `directory`. */
bool ocamlparam_extend(Buffer *out, const char *existing, const char *directory, Error *error);
/* The settings, which may be NULL, without all that was added so. */
const char *ocamlparam_retract(const char *settings, Arena *arena);

#endif
