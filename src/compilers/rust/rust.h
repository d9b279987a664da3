/* rustc. */
#ifndef COMPILERS_RUST_RUST_H
#define COMPILERS_RUST_RUST_H

#include "compile/compiler.h"

#define PRODUCER_RUSTC "rustc"

extern const Compiler rustc_compiler;
extern const Producer rustc_producer;
extern const Format rust_instances_format;
extern const LogFormat rustc_log;

/* The program that rustup's proxy would run, or NULL. */
const char *rustup_which(const char *proxy, Arena *arena);

#endif
