#include "compilers/cc/line.h"

#include <stdlib.h>

#include "base/path.h"
#include "compile/table.h"

enum { FIRST_CLANG_TO_EXCUSE_OPTIONS = 14 };

/* With any of these nothing is compiled, or the build is only asking. */
#define QUERIES                                                                          \
    "-E -M -MM -### --version -help --help* -dumpversion -dumpfullversion -dumpmachine " \
    "-dumpspecs -print-* --print-* -ccc-print-* --autocomplete=* --completion=* -cc1?* " \
    "--analyze -fdriver-only -module-file-info -verify-pch --driver-mode=cpp --driver-mode=dxc"
#define FRONTEND_QUERIES "-Eonly -version -analyze -dump-tokens -dump-raw-tokens"
#define STOPS_BEFORE_LINK \
    "-c -S -fsyntax-only --precompile -emit-ast -fmodule-header* -extract-api -rewrite-*objc"
#define ASSEMBLY "*.[sS] *.sx *.asm"

/* The first row that matches counts: by the language of -x, or else by what follows the dot. */
static const struct {
    const char *languages, *suffixes;
    unsigned kind;
} source_kinds[] = {
    {"c c++ objective-c objective-c++ cl clcpp hlsl renderscript",
     "[cCmM] cc CC cp cpp CPP cxx CXX c++ C++ mm cl clcpp hlsl ixx", 0},
    {"*-header", "[hH] hh hp hpp HPP hxx h++ tcc", CC_HEADER},
    {"*-header*-cpp-output", "iih", CC_HEADER | CC_PREPROCESSED},
    {"c++-*module", "cppm ccm cxxm c++m", CC_MODULE},
    {"c++-module-cpp-output", "iim", CC_MODULE | CC_PREPROCESSED},
    {"cuda cu hip", "cu hip", CC_OFFLOADED},
    {"cuda-cpp-output hip-cpp-output", "cui hipi", CC_OFFLOADED | CC_PREPROCESSED},
    {"*cpp-output ir cir pcm ast", "i ii mi mii cli clii ll bc cir pcm pch gch ast",
     CC_PREPROCESSED},
    {"*",
     "[fF] for FOR ftn FTN fpp FPP [fF]9[05] [fF]0[38] fi fii ad[sb] d d[di] go r rs mod m2i "
     "cob COB cbl CBL a68",
     CC_OTHER_LANGUAGE},
};

typedef struct {
    const char *language, *output;
    size_t headers, assembly;
    unsigned kinds;
    bool stops_before_link, has_linker_inputs, is_query;
    /* To a compiler that we do not know, the suffixes of gcc's other languages mean nothing. */
    bool is_known;
} Scan;

const char *cc_find(const Compile *compile, const char *patterns)
{
    const CcOption *option = cc_options_find(compile->cc.options, patterns);
    return option ? option->name : NULL;
}

const char *cc_value(const Compile *compile, const char *patterns)
{
    const CcOption *option = cc_options_find(compile->cc.options, patterns);
    return option ? option->value : NULL;
}

bool cc_is_on(const Compile *compile, const char *on, const char *off)
{
    const CcOption *enabled = cc_options_find(compile->cc.options, on);
    const CcOption *disabled = enabled ? cc_options_find(compile->cc.options, off) : NULL;
    return enabled && (!disabled || disabled < enabled);
}

CcReader cc_reader(const Compile *compile)
{
    return compile->cc.options ? compile->cc.options->reader : CC_DRIVER;
}

const char *cc_path(Compile *compile, const char *path)
{
    return path_absolute(compile->cc.directory, path, &compile->arena);
}

static const char *working_directory(Compile *compile)
{
    const CcOption *option =
        cc_options_find(compile->cc.options, "-working-directory -working-directory=*");
    const char *joined = option ? strchr(option->name, '=') : NULL;
    const char *path = joined ? joined + 1 : option ? option->value : NULL;
    return path ? compile_path(compile, path) : compile->directory;
}

/* 0 if it is no source. */
static unsigned kind_of(const char *path, const char *language)
{
    const char *dot = strrchr(path_base_name(path), '.');
    if (!language && (!dot || string_is(dot, ".o")))
        return 0;
    for (size_t i = 0; i < COUNT_OF(source_kinds); i++)
        if (language ? word_matches(language, source_kinds[i].languages)
                     : word_matches(dot + 1, source_kinds[i].suffixes))
            return CC_SOURCE | source_kinds[i].kind;
    return 0;
}

static void add_input(Compile *compile, Scan *scan, const char *path, const char *language)
{
    /* A response file that is left could not be read, so nothing is known. */
    scan->is_query |= *path == '@' || string_is(path, "-");
    language = language && !string_is(language, "none") ? language : NULL;
    bool is_assembly =
        language ? string_starts_with(language, "assembler") : word_matches(path, ASSEMBLY);
    unsigned kind = is_assembly ? 0 : kind_of(path, language);
    if ((kind & CC_OTHER_LANGUAGE) && !scan->is_known)
        kind = language ? CC_SOURCE : 0;
    scan->assembly += is_assembly;
    scan->headers += (kind & CC_HEADER) != 0;
    scan->kinds |= kind;
    Words *list = kind ? &compile->sources : &compile->objects;
    VECTOR_PUSH(*list, cc_path(compile, path));
}

static void scan_option(Compile *compile, Scan *scan, const CcOption *option)
{
    const char *name = option->name;
    if (!*name) {
        bool is_object = cc_reader(compile) == CC_CL && word_matches(option->value, "*.obj *.lib");
        add_input(compile, scan, option->value, is_object ? NULL : scan->language);
    } else if (option->value && word_matches(name, "/Tc /Tp")) {
        add_input(compile, scan, option->value, "c");
    } else if (string_is(name, "-o")) {
        scan->output = option->value;
    } else if (string_is(name, "-x")) {
        scan->language = option->value;
    } else if (option->value) {
        scan->has_linker_inputs |= string_is(name, "-l");
        scan->is_query |= string_is(name, "--help");
    } else {
        scan->is_query |= word_matches(name, QUERIES);
        scan->stops_before_link |= word_matches(name, STOPS_BEFORE_LINK);
        scan->has_linker_inputs |= word_matches(name, "-Wl,*.[ao] -Wl,*.[ao],*");
    }
}

static void scan_options(Compile *compile, Scan *scan)
{
    const CcOptions *options = compile->cc.options;
    if (options->reader == CC_CL && cc_find(compile, "/TC /TP"))
        scan->language = "c";
    for (size_t i = 0; i < options->count; i++)
        if (!options->items[i].is_handed_on)
            scan_option(compile, scan, &options->items[i]);
    if (options->reader != CC_FRONTEND)
        return;
    scan->stops_before_link = true;
    scan->is_query |= cc_find(compile, FRONTEND_QUERIES) != NULL;
    /* It links nothing, so an input of any name is a source. */
    if (!compile->sources.count && compile->objects.count == 1 && !scan->assembly)
        add_input(compile, scan, compile->objects.items[--compile->objects.count],
                  scan->language ? scan->language : "c");
}

/* NULL if nothing is written. */
static const char *default_extension(const Compile *compile)
{
    if (cc_find(compile, "-fsyntax-only"))
        return NULL;
    if (cc_reader(compile) == CC_FRONTEND)
        return cc_find(compile, "-emit-obj")       ? ".o"
               : cc_find(compile, "-emit-llvm-bc") ? ".bc"
               : cc_find(compile, "-emit-llvm")    ? ".ll"
               : cc_find(compile, "-S")            ? ".s"
                                                   : NULL;
    if (cc_find(compile, "--precompile -fmodule-header*"))
        return ".pcm";
    if (cc_find(compile, "-emit-ast"))
        return ".ast";
    if (cc_find(compile, "-S"))
        return cc_find(compile, "-emit-llvm") ? ".ll" : ".s";
    return cc_find(compile, "-emit-llvm") ? ".bc" : ".o";
}

static void add_default_outputs(Compile *compile, const Scan *scan)
{
    const char *extension = default_extension(compile);
    if (compile->links_too)
        VECTOR_PUSH(compile->outputs, cc_path(compile, "a.out"));
    for (size_t i = 0; extension && !compile->links_too && i < compile->sources.count; i++) {
        const char *source = compile->sources.items[i];
        /* Without the driver, it is written beside the source. */
        const char *stem = cc_reader(compile) == CC_FRONTEND ? source : path_base_name(source);
        VECTOR_PUSH(compile->outputs,
                    scan->headers && string_is(extension, ".o")
                        ? arena_format(&compile->arena, "%s.gch", source)
                        : cc_path(compile, compile_with_extension(compile, stem, extension)));
    }
}

/* clang-cl may be given a directory, or a name without its ending. */
static void add_cl_outputs(Compile *compile)
{
    const Words *inputs = compile->sources.count ? &compile->sources : &compile->objects;
    const char *given = cc_value(compile, compile->links_too ? "/Fe -o" : "/Fo -o");
    const char *extension = !compile->links_too        ? ".obj"
                            : cc_find(compile, "/LD*") ? ".dll"
                                                       : ".exe";
    given = given ? given : "";
    for (size_t i = 0; i < inputs->count && (!i || !compile->links_too); i++) {
        const char *name = path_base_name(given);
        const char *rest =
            !*name ? compile_with_extension(compile, path_base_name(inputs->items[i]), extension)
            : strchr(name, '.') ? ""
                                : extension;
        VECTOR_PUSH(compile->outputs,
                    cc_path(compile, arena_format(&compile->arena, "%s%s", given, rest)));
    }
}

static void add_outputs(Compile *compile, const Scan *scan)
{
    if (cc_reader(compile) == CC_CL) {
        if (!cc_find(compile, "-fsyntax-only"))
            add_cl_outputs(compile);
    } else if (!scan->output) {
        add_default_outputs(compile, scan);
    } else if (!word_matches(scan->output, "- /dev/*")) {
        VECTOR_PUSH(compile->outputs, cc_path(compile, scan->output));
    }
}

void cc_parse(Compile *compile)
{
    Scan scan = {.is_known = compiler_by_name(compile->program).at};
    compile_expand(compile, false);
    compile->cc.options = cc_options_read(&compile->words, &compile->arena);
    compile->cc.directory = working_directory(compile);
    scan_options(compile, &scan);
    compile->cc.kinds = scan.kinds;
    size_t sources = compile->sources.count;
    compile->links_too = !scan.stops_before_link && (!sources || scan.headers < sources);
    bool has_objects =
        compile->objects.count > scan.assembly || (scan.has_linker_inputs && scan.output);
    if (scan.is_query || (!sources && (!compile->links_too || !has_objects)))
        return;
    add_outputs(compile, &scan);
    if (compile_is_probe(compile) || (!sources && !compile->outputs.count))
        return;
    if (!compile->links_too && compile->outputs.count == 1 &&
        cc_find(compile, "-gsplit-dwarf -gsplit-dwarf=split"))
        VECTOR_PUSH(compile->outputs,
                    compile_with_extension(compile, compile->outputs.items[0], ".dwo"));
    compile->role = sources ? ROLE_COMPILE : ROLE_LINK;
    compile->variant = compile->outputs.count ? compile->outputs.items[0] : NULL;
    /* A program that is built in one step keeps its name when its list of sources changes. */
    bool is_named_by_output = compile->links_too && sources != 1 && compile->variant;
    compile->file = is_named_by_output ? compile->variant : compile->sources.items[0];
}

/* So that clang does not warn of those that go unused. */
static void excuse(const Compile *compile, Words *options)
{
    if (compile->compiler->dialect == CC_CLANG && compile->major >= FIRST_CLANG_TO_EXCUSE_OPTIONS) {
        words_insert(options, 0, "--start-no-unused-arguments");
        VECTOR_PUSH(*options, "--end-no-unused-arguments");
    }
}

/* Some are for compiles and some for links. */
void cc_add_flags(Compile *compile, Words *flags)
{
    if (cc_reader(compile) != CC_FRONTEND)
        excuse(compile, flags);
    compile_append(compile, (const char *const *)words_terminated(flags));
}

/* Only a clang understands -cc1 and clang-cl's options. */
bool cc_hand_over(Compile *compile, const Compiler *chosen)
{
    if (cc_reader(compile) != CC_DRIVER && chosen->dialect != CC_CLANG)
        return false;
    if (cc_reader(compile) == CC_CL)
        compile_prepend(compile, (const char *[]){"--driver-mode=cl", NULL});
    return true;
}

void cc_add(Compile *compile, const char *const *arguments)
{
    CcReader reader = cc_reader(compile);
    /* -cc1 must stay first. */
    if (reader == CC_FRONTEND) {
        compile_append(compile, arguments);
        return;
    }
    Words added = {0};
    words_add_all(&added, arguments);
    excuse(compile, &added);
    for (size_t i = 0; reader == CC_CL && i < added.count; i++)
        added.items[i] = arena_format(&compile->arena, "/clang:%s", added.items[i]);
    compile_prepend(compile, (const char *const *)words_terminated(&added));
    free(added.items);
}

bool cc_writes_sarif(const Compile *compile)
{
    return cc_find(compile, "-fdiagnostics-format=sarif* -fdiagnostics-*-output=sarif*") ||
           words_variable(&compile->environment, "EXPERIMENTAL_SARIF_SOCKET");
}

static const char *gcc_recorder(const Compile *compile)
{
    if (cc_is_on(compile, "-frecord-gcc-switches", "-fno-record-gcc-switches"))
        return "-frecord-gcc-switches";
    if (cc_is_on(compile, "-fverbose-asm", "-fno-verbose-asm") &&
        cc_find(compile, "-S -save-temps*"))
        return "-fverbose-asm";
    return cc_is_on(compile, "-flto -flto=*", "-fno-lto") ? "-flto" : NULL;
}

/* Debug information for Windows has the command line unless it is told not to. */
static const char *codeview_recorder(const Compile *compile)
{
    if (cc_is_on(compile, "-gno-codeview-command-line", "-gcodeview-command-line"))
        return NULL;
    const char *asked = cc_find(compile, "/Z[7di] -gcodeview");
    const CcOption *target = cc_options_find(compile->cc.options, "-target --target=*");
    bool is_usual = cc_reader(compile) == CC_CL ||
                    (target && word_matches(target->value ? target->value : target->name,
                                            "*-msvc* *-windows *-win32"));
    return asked || !is_usual ? asked : cc_find(compile, "-g -g[1-3] -gline-* -gmlt");
}

static const char *clang_recorder(const Compile *compile)
{
    static const char *const switches[][2] = {
        {"-frecord-command-line -frecord-gcc-switches", "-fno-record-*"},
        {"-grecord-command-line -grecord-gcc-switches", "-gno-record-*"},
        {"-fembed-bitcode -fembed-bitcode=[am]*", "-fembed-bitcode=off"},
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (cc_is_on(compile, switches[i][0], switches[i][1]))
            return cc_find(compile, switches[i][0]);
    const char *database = cc_find(compile, "-MJ -gen-cdb-fragment-path");
    const char *for_apple = words_variable(&compile->environment, "RC_DEBUG_OPTIONS");
    return database                  ? database
           : for_apple && *for_apple ? "RC_DEBUG_OPTIONS"
                                     : codeview_recorder(compile);
}

const char *cc_recorder(const Compile *compile)
{
    if (compile->is_replay)
        return NULL;
    return compile->compiler->dialect == CC_GCC ? gcc_recorder(compile) : clang_recorder(compile);
}
