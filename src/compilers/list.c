#include "compilers/list.h"

#include "compile/table.h"
#include "compilers/clang/clang.h"
#include "compilers/gcc/gcc.h"
#include "compilers/generic/generic.h"
#include "compilers/go/go.h"
#include "compilers/lld/lld.h"
#include "compilers/llvm/llvm.h"
#include "compilers/ninja/ninja.h"
#include "compilers/ocaml/ocaml.h"
#include "compilers/perf/perf.h"
#include "compilers/rust/rust.h"
#include "compilers/swift/swift.h"

/* Files are offered to their formats in this order, so those with many small files come first.
 * Of compilers that share a language, the first whose version is recognised is the one. */
static const Compiler *const compilers[] = {
    &swift_compiler, &ocaml_compiler, &lld_compiler,     &clang_compiler,
    &llvm_compiler,  &gcc_compiler,   &rustc_compiler,   &go_compiler,
    &ninja_compiler, &perf_compiler,  &generic_compiler, NULL,
};

void compilers_init(void)
{
    compilers_set(compilers);
}
