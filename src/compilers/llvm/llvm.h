/* LLVM's own statistics and timers, which any compiler that is built on it can write. */
#ifndef COMPILERS_LLVM_LLVM_H
#define COMPILERS_LLVM_LLVM_H

#include "compile/compiler.h"

#define PRODUCER_LLVM "llvm"

extern const Compiler llvm_compiler;
extern const Format llvm_stats_format;
extern const LogFormat llvm_log;

/* For counters that are named "group.Name". */
extern const TraitRules counter_rules;

#endif
