/* Keeping a C compiler's replay out of the build tree. */
#include <stdlib.h>

#include "base/path.h"
#include "compilers/cc/line.h"

/* Options that write a file, serve one that does, or would take the report away from us. */
#define OUTPUT_OPTIONS                                                                          \
    "-o -MD -MMD -MP -MG -M[FTQJ] -dependency-file -dependency-dot -header-include-file "       \
    "-module-dependency-dir -fdeps-* -save-temps* -save-stats* -stats-file=* -ftime-trace* "    \
    "-ftime-report* -time=* -fproc-stat-report* -fdump-* -dumpdir -dumpbase -aux-info "         \
    "-fopt-info*=* -foptimization-record-file=* -opt-record-file -stack-usage-file "            \
    "-split-dwarf-output -fprofile-note=* -fthin-link-bitcode=* -flto-incremental=* "           \
    "-fdiagnostics-*-output=* -fdiagnostics-format=[js]* -serialize-diagnostics "               \
    "-serialize-diagnostic-file -diagnostic-log-file -index-store-path -gen-cdb-fragment-path " \
    "-Wa,-a*=* -Wa,--MD,* /F[Aaeo]*"

/* The linker's options that name a file to write, or a cache. */
#define LINKER_OUTPUTS                                                                            \
    "-Map --Map -map --dependency-file -dependency_info --out-implib --output-def --why-extract " \
    "--print-archive-stats --reproduce --thinlto-cache-dir -cache_path_lto -object_path_lto"

/* `drops_next` carries over from one of the linker's arguments to the next. */
static bool is_linker_output(Compile *compile, const char *word, bool *drops_next)
{
    bool is_value = *drops_next;
    bool is_option =
        word_matches(arena_copy(&compile->arena, word, strcspn(word, "=")), LINKER_OUTPUTS) ||
        word_matches(word, "*cache-dir=* *dwo_dir=* *obj-path=*");
    *drops_next = is_option && !strchr(word, '=');
    return is_option || is_value;
}

/* A "-Wl,A,B" without those; NULL if nothing is left. */
static const char *without_outputs(Compile *compile, const char *list, bool *drops_next)
{
    Words parts = {0};
    Buffer kept = {0};
    words_split_at(&parts, list, ',', &compile->arena);
    for (size_t i = 1; i < parts.count; i++) {
        const char *part = parts.items[i];
        if (word_matches(part, "-plugin-opt --plugin-opt") && i + 1 < parts.count)
            part = arena_format(&compile->arena, "%s=%s", part, parts.items[++i]);
        if (!is_linker_output(compile, part, drops_next))
            buffer_format(&kept, ",%s", part);
    }
    const char *rest = kept.length ? arena_format(&compile->arena, "-Wl%s", kept.bytes) : NULL;
    buffer_release(&kept);
    free(parts.items);
    return rest;
}

static void drop_outputs(Compile *compile, CcOptions *options, const char *module_output)
{
    bool drops_next = false;
    for (CcOption *option = options->items; option < options->items + options->count; option++) {
        if (option->value && string_is(option->name, "-Xlinker")) {
            option->is_dropped = is_linker_output(compile, option->value, &drops_next);
        } else if (string_starts_with(option->name, "-Wl,")) {
            option->replacement = without_outputs(compile, option->name, &drops_next);
            option->is_dropped = !option->replacement;
        } else if (word_matches(option->name, "-fmodule-output -fmodule-output=*")) {
            option->replacement = module_output;
        } else {
            option->is_dropped = word_matches(option->name, OUTPUT_OPTIONS);
        }
    }
}

#define COUNTS_RUNS "--coverage -coverage -fprofile-arcs -fprofile-generate*"
#define BESIDE_OUTPUT "-fstack-usage -fcallgraph-info* -gsplit-dwarf -fsave-optimization-record"

static bool names_profile_by_output(const Compile *compile)
{
    return compile->compiler->dialect == CC_GCC && compile->sources.count &&
           compile->outputs.count && cc_find(compile, "-fprofile-use* -fbranch-probabilities");
}

/* gcc then looks for the profile where it did before. */
static void keep_name_of_output(Compile *compile, const char *original, const char *output)
{
    Arena *arena = &compile->arena;
    const char *base = path_base_name(original);
    compile_prepend(compile, (const char *[]){
                                 "-dumpdir", arena_copy(arena, original, (size_t)(base - original)),
                                 "-dumpbase", compile_with_extension(compile, base, ""),
                                 arena_format(arena, "-fprofile-note=%s.gcno", output), NULL});
}

static const char *find_obstacle(const Compile *compile)
{
    if (compile->compiler->dialect != CC_CLANG &&
        (cc_find(compile, "-fmodules-ts -fmodule-mapper=* -fmodule-header*") ||
         (compile->compiler->dialect == CC_GCC && cc_is_on(compile, "-fmodules", "-fno-modules"))))
        return "gcc's C++ modules are written into the build tree";
    if (compile->sources.count > 1 && !compile->links_too)
        return "it writes an object for each of several sources into the build tree";
    if (compile->cc.kinds & CC_OTHER_LANGUAGE)
        return "its language may write interface files into the build tree";
    if (cc_reader(compile) == CC_CL && compile->links_too)
        return "clang-cl's linker writes into the build tree";
    if (names_profile_by_output(compile) && (compile->links_too || cc_find(compile, BESIDE_OUTPUT)))
        return "its profile goes by the name of its output, beside which it also writes";
    if (cc_find(compile, "/Yc*"))
        return "/Yc writes a precompiled header into the build tree";
    if (cc_reader(compile) == CC_FRONTEND &&
        cc_find(compile, "-coverage-notes-file* -ftest-coverage"))
        return "-cc1 writes its coverage notes into the build tree";
    return NULL;
}

const char *cc_redirect(Compile *compile, const char *scratch)
{
    Arena *arena = &compile->arena;
    const char *obstacle = find_obstacle(compile);
    if (obstacle)
        return obstacle;
    const char *output =
        arena_format(arena, "%s/%s", scratch,
                     compile->outputs.count ? path_base_name(compile->outputs.items[0]) : "output");
    CcOptions *options = cc_options_read(&compile->arguments, arena);
    /* Named apart from the object, so that each of the two steps keeps its trace. */
    drop_outputs(compile, options, arena_format(arena, "-fmodule-output=%s-interface.pcm", output));
    compile->arguments.count = 1;
    cc_options_write(options, &compile->arguments, arena);
    const char *named = cc_value(compile, "-o");
    if (names_profile_by_output(compile))
        keep_name_of_output(compile, named ? named : path_base_name(output), output);
    /* The path of the counts that its program will write is among its data. */
    compile->may_build_otherwise = cc_find(compile, COUNTS_RUNS);
    if (cc_find(compile, "-fsyntax-only"))
        return NULL;
    if (options->reader == CC_CL)
        compile_prepend(compile, (const char *[]){arena_format(arena, "/Fo%s", output), NULL});
    else if (options->reader == CC_FRONTEND)
        compile_append(compile, (const char *[]){"-o", output, NULL});
    else
        compile_prepend(compile, (const char *[]){"-o", output, NULL});
    return NULL;
}
