#include "launch/cc_line.h"

#include <stdlib.h>

#include "base/path.h"

/* Options whose value is the next word. */
#define WITH_VALUE                                                                                 \
    "-[oxIDULlTuezBFAG] -M[FTQJ] -X*[a-z0-9] -include -include-pch -imacros -isystem "             \
    "-isystem-after -iquote "                                                                      \
    "-idirafter -iprefix -iwithprefix* -isysroot -imultilib -iframework -ivfsoverlay "             \
    "-cxx-isystem -arch "                                                                          \
    "-target -mllvm --param --sysroot -specs -wrapper -aux-info -dumpbase -dumpbase-ext -dumpdir " \
    "-framework -weak_framework -install_name -rpath -undefined -*_version "                       \
    "-exported_symbols_list "                                                                      \
    "-bundle_loader -filelist --serialize-diagnostics -index-store-path -index-unit-output-path "  \
    "-serialize-diagnostics -gen-cdb-fragment-path "                                               \
    "-gcc-toolchain -resource-dir -working-directory --config --output --language"
/* With any of these nothing is compiled, or the build is only asking. */
#define QUERIES                                                                                  \
    "-E -M -MM -### --version --help* --target-help -dumpversion -dumpfullversion -dumpmachine " \
    "-dumpspecs "                                                                                \
    "-print-* --print-* -cc1* --preprocess --analyze --driver-mode=cl --driver-mode=cpp -"
#define STOPS_BEFORE_LINK "-c -S -fsyntax-only --compile --precompile -emit-ast"
#define HEADERS "*.h *.hh *.hpp *.hxx *.h++ *.H"
#define SOURCES                                                                                \
    "*.[cCimM] *.cc *.cp *.cpp *.CPP *.cxx *.c++ *.ii *.mm *.mi *.mii *.cu *.cl *.cppm *.ixx " \
    "*.ll *.bc *.pcm " HEADERS
#define ASSEMBLY "*.[sS] *.sx *.asm"

typedef struct {
    const char *language, *output;
    size_t headers, assembly;
    bool stops_before_link, has_linker_inputs, is_query;
} Scan;

static void add_input(Compile *compile, Scan *scan, const char *word)
{
    const char *language =
        scan->language && !string_is(scan->language, "none") ? scan->language : NULL;
    if (language ? string_starts_with(language, "assembler") : word_matches(word, ASSEMBLY)) {
        scan->assembly++;
    } else if (language || word_matches(word, SOURCES)) {
        scan->headers +=
            language ? string_ends_with(language, "-header") : word_matches(word, HEADERS);
        VECTOR_PUSH(compile->sources, compile_path(compile, word));
        return;
    }
    VECTOR_PUSH(compile->objects, compile_path(compile, word));
}

static const char *joined_value(const char *word, const char *short_name, const char *long_name)
{
    if (string_starts_with(word, long_name))
        return word + strlen(long_name);
    return string_starts_with(word, short_name) && !word_matches(word, "-obj* -openmp*")
               ? word + strlen(short_name)
               : NULL;
}

static void scan_words(Compile *compile, Scan *scan)
{
    const Words *words = &compile->words;
    bool are_inputs = false;
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        /* A response file that is left could not be read, so nothing is known. */
        scan->is_query |= *word == '@';
        if (are_inputs || *word != '-') {
            add_input(compile, scan, word);
        } else if (word_matches(word, WITH_VALUE) && i + 1 < words->count) {
            const char *value = words->items[++i];
            scan->output = word_matches(word, "-o --output") ? value : scan->output;
            scan->language = word_matches(word, "-x --language") ? value : scan->language;
        } else {
            scan->is_query |= word_matches(word, QUERIES);
            scan->stops_before_link |= word_matches(word, STOPS_BEFORE_LINK);
            scan->has_linker_inputs |= word_matches(word, "-l?* -Wl,*.[ao] -Wl,*.[ao],*");
            const char *output = joined_value(word, "-o", "--output=");
            const char *language = joined_value(word, "-x", "--language=");
            scan->output = output ? output : scan->output;
            scan->language = language ? language : scan->language;
            are_inputs = string_is(word, "--");
        }
    }
}

static void add_default_outputs(Compile *compile, const Scan *scan)
{
    const char *extension = !compile_find(compile, "-S")
                                ? compile_find(compile, "-emit-llvm") ? ".bc" : ".o"
                            : compile_find(compile, "-emit-llvm") ? ".ll"
                                                                  : ".s";
    if (compile->links_too)
        VECTOR_PUSH(compile->outputs, compile_path(compile, "a.out"));
    for (size_t i = 0; !compile->links_too && i < compile->sources.count; i++) {
        const char *source = compile->sources.items[i];
        VECTOR_PUSH(compile->outputs,
                    scan->headers
                        ? arena_format(&compile->arena, "%s.gch", source)
                        : compile_path(compile, compile_with_extension(
                                                    compile, path_base_name(source), extension)));
    }
}

void cc_parse(Compile *compile)
{
    Scan scan = {0};
    compile_expand(compile, false);
    scan_words(compile, &scan);
    size_t sources = compile->sources.count;
    compile->links_too = !scan.stops_before_link && (!sources || scan.headers < sources);
    bool has_objects =
        compile->objects.count > scan.assembly || (scan.has_linker_inputs && scan.output);
    if (scan.is_query || (!sources && (!compile->links_too || !has_objects)))
        return;
    if (!scan.output && !compile_find(compile, "-fsyntax-only"))
        add_default_outputs(compile, &scan);
    else if (scan.output && !word_matches(scan.output, "- /dev/*"))
        VECTOR_PUSH(compile->outputs, compile_path(compile, scan.output));
    if (compile_is_probe(compile) || (!sources && !compile->outputs.count))
        return;
    if (!compile->links_too && compile->outputs.count == 1 &&
        compile_find(compile, "-gsplit-dwarf -gsplit-dwarf=split"))
        VECTOR_PUSH(compile->outputs,
                    compile_with_extension(compile, compile->outputs.items[0], ".dwo"));
    compile->role = sources ? ROLE_COMPILE : ROLE_LINK;
    compile->variant = compile->outputs.count ? compile->outputs.items[0] : NULL;
    /* A program that is built in one step keeps its name when its list of sources changes. */
    bool is_named_by_output = compile->links_too && sources != 1 && compile->variant;
    compile->file = is_named_by_output ? compile->variant : compile->sources.items[0];
}

/* Where the build has the compiler list its headers; NULL if it does not. */
static const char *own_header_list(Compile *compile)
{
    const char *through_preprocessor = compile_find(compile, "-Wp,-MD,* -Wp,-MMD,*");
    const char *joined = compile_find(compile, "-MF?*");
    const char *named = compile_value(compile, "-MF");
    if (through_preprocessor)
        return strchr(through_preprocessor + strlen("-Wp,"), ',') + 1;
    if (!compile_find(compile, "-MD -MMD"))
        return NULL;
    return named    ? named
           : joined ? joined + strlen("-MF")
           : compile->outputs.count
               ? compile_with_extension(compile, compile->outputs.items[0], ".d")
               : NULL;
}

bool cc_records_command(const Compile *compile)
{
    return compile_find(
        compile,
        "-[fg]record-command-line -[fg]record-gcc-switches -fverbose-asm -fembed-bitcode*");
}

void cc_ask_for_headers(Compile *compile)
{
    bool is_preprocessed =
        compile->sources.count == 1 &&
        (word_matches(compile->sources.items[0], "*.i *.ii *.mi *.mii *.ll *.bc *.pcm") ||
         compile_find(compile, "*cpp-output ir -xir"));
    if (compile->sources.count == 1 && !is_preprocessed &&
        !compile_find(compile, "-M* -Wp,*-M* --write-*dependencies") &&
        !cc_records_command(compile) &&
        !words_variable(&compile->environment, "DEPENDENCIES_OUTPUT") &&
        !words_variable(&compile->environment, "SUNPRO_DEPENDENCIES"))
        compile_prepend(
            compile,
            (const char *[]){"-MD", "-MF", compile_in_place(compile, DEPENDENCIES_FILE), NULL});
}

void cc_gather_headers(Compile *compile)
{
    const char *list = compile->sources.count == 1 ? own_header_list(compile) : NULL;
    if (list && file_is_regular(compile_path(compile, list)))
        file_copy(compile_path(compile, list), compile_in_place(compile, DEPENDENCIES_FILE));
}

/* Every file that the name could mean, and what is precompiled of it. */
static void add_header(Compile *compile, const char *name, const Words *directories)
{
    static const char *const endings[] = {"", ".gch", ".pch"};
    for (size_t i = 0; i < directories->count; i++) {
        const char *path =
            path_absolute(compile_path(compile, directories->items[i]), name, &compile->arena);
        for (size_t k = 0; k < COUNT_OF(endings); k++)
            compile_add_file(compile, arena_format(&compile->arena, "%s%s", path, endings[k]));
    }
}

/* The first of the directories is set to the file's own. */
static void add_included(Compile *compile, const char *path, Words *directories)
{
    Arena arena = {0};
    Words lines = {0};
    const char *text = word_matches(path, "*.gch *.pch") ? NULL : file_read(path, &arena);
    words_split_at(&lines, text ? text : "", '\n', &arena);
    directories->items[0] = path_absolute(path, "..", &compile->arena);
    for (size_t i = 0; i < lines.count; i++) {
        char name[1024];
        const char *directive = strchr(lines.items[i], '#');
        if (directive && sscanf(directive, "# %*[a-z_] %*1[\"<]%1023[^\">]", name) == 1)
            add_header(compile, name, directories);
    }
    free(lines.items);
    arena_release(&arena);
}

/* A list names no precompiled header, which is included first; that of -MMD names nothing from a
 * system directory. Where it is lacking or partial, every #include is followed. */
void cc_find_inputs(Compile *compile, bool has_list)
{
    static const char *const searched[] = {"-I", "-iquote", "-isystem", "-idirafter"};
    Words directories = {0};
    Words forced = {0};
    VECTOR_PUSH(directories, compile->directory);
    for (size_t i = 0; i < COUNT_OF(searched); i++)
        compile_values(compile, searched[i], &directories);
    compile_values(compile, "-include", &forced);
    compile_values(compile, "-imacros", &forced);
    for (size_t i = 0; i < forced.count; i++)
        add_header(compile, forced.items[i], &directories);
    bool is_whole = has_list && !(compile_find(compile, "-MMD -Wp,-MMD,*") &&
                                  compile_find(compile, "-isystem* -idirafter*"));
    for (size_t i = 0; i < compile->inputs.count && (!is_whole || i < compile->sources.count); i++)
        add_included(compile, compile->inputs.items[i], &directories);
    free(directories.items);
    free(forced.items);
}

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

static void drop_linker_outputs(Compile *compile)
{
    Words *arguments = &compile->arguments;
    bool drops_next = false;
    for (size_t i = 1; i < arguments->count; i++) {
        if (string_is(arguments->items[i], "-Xlinker") && i + 1 < arguments->count &&
            is_linker_output(compile, arguments->items[i + 1], &drops_next)) {
            words_remove(arguments, i--, 2);
        } else if (string_starts_with(arguments->items[i], "-Wl,")) {
            arguments->items[i] = without_outputs(compile, arguments->items[i], &drops_next);
            if (!arguments->items[i])
                words_remove(arguments, i--, 1);
        }
    }
}

const char *cc_redirect(Compile *compile, const char *scratch)
{
    if (compile_find(compile, "-fmodules-ts -fmodule-mapper=*"))
        return "gcc's C++ modules are written into the build tree";
    if (compile->sources.count > 1 && !compile->links_too)
        return "it writes an object for each of several sources into the build tree";
    drop_linker_outputs(compile);
    compile_drop(
        compile,
        "-o[!bp]* -ob[!j]* -op[!e]* --output=* -MD -MMD -MP -MG -M[FTQJ]?* -Wp,-MD,* -Wp,-MMD,* "
        "-save-temps* --save-temps* "
        "-save-stats* -ftime-trace* -ftime-report* -fdump-* -fopt-info*=* -fproc-stat-report* "
        "-foptimization-record-file=* -fmodule-output=* -fprofile-note=* -fdeps-* -Wa,-a*=* "
        "-fthin-link-bitcode=* -flto-incremental=* -fdiagnostics-*-output=* -time=* "
        "-Wa,--MD,*",
        "-o --output -M[FTQJ] -aux-info -dumpdir -dumpbase --serialize-diagnostics "
        "-serialize-diagnostics -index-store-path -dependency-file -gen-cdb-fragment-path");
    const char *name =
        compile->outputs.count ? path_base_name(compile->outputs.items[0]) : "output";
    if (!compile_find(compile, "-fsyntax-only"))
        compile_prepend(
            compile,
            (const char *[]){"-o", arena_format(&compile->arena, "%s/%s", scratch, name), NULL});
    return NULL;
}
