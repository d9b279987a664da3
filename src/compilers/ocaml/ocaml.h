/* OCaml and OxCaml. */
#ifndef COMPILERS_OCAML_OCAML_H
#define COMPILERS_OCAML_OCAML_H

#include "compile/compiler.h"

#define PRODUCER_OCAML "ocaml"
#define PRODUCER_OXCAML "oxcaml"

extern const Compiler ocaml_compiler;
extern const Producer ocaml_producer, oxcaml_producer;
extern const Format oxcaml_format;
extern const LogFormat ocaml_log;

#endif
