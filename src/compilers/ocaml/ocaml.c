/* OCaml prints its profile among its other output. OxCaml can write it as CSV. */
#include <limits.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/pattern.h"
#include "compile/ask.h"
#include "compile/table.h"
#include "compilers/ocaml/ocaml.h"
#include "compilers/ocaml/ocamlparam.h"

#define QUERIES \
    "-i -v -version --version -vnum -where -config -config-var -help --help -warn-help -depend"
/* Only those whose value could pass for a source or an object. */
#define WITH_VALUE \
    "-o -I -H -cclib -ccopt -dllib -pp -ppx -intf-suffix -cmi-file -dump-dir -use-runtime"
#define LINE_DIRECTIVE "# 1 \""
#define PROFILE_OPTIONS "-dprofile -dtimings -dcounters"
#define CELL "(?:-+|-?[\\d.]+[kMG]?B)"
#define PROFILE_LINE "^ *(?:-+|-?[\\d.]+s)((?: +" CELL "){3})? \\S"

static void expand(Compile *compile)
{
    const Words *arguments = &compile->arguments;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *text =
            string_is(arguments->items[i], "-args") && i + 1 < arguments->count
                ? file_read(compile_path(compile, arguments->items[i + 1]), &compile->arena)
                : NULL;
        if (text)
            words_split_at(&compile->words, text, '\n', &compile->arena);
        else
            VECTOR_PUSH(compile->words, arguments->items[i]);
        i += text != NULL;
    }
}

/* Native code lies beside the file that describes it. */
static void add_object(Compile *compile, const char *path)
{
    VECTOR_PUSH(compile->objects, path);
    if (word_matches(path, "*.cmx *.cmxa"))
        VECTOR_PUSH(
            compile->objects,
            compile_with_extension(compile, path, string_ends_with(path, "a") ? ".a" : ".o"));
}

static void scan_words(Compile *compile)
{
    const Words *words = &compile->words;
    VECTOR_PUSH(compile->interface_directories, compile->directory);
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        const char *option = words->items[i - 1];
        if (word_matches(option, "-I -H") && *word != '+')
            VECTOR_PUSH(compile->interface_directories, compile_path(compile, word));
        else if (word_matches(option, WITH_VALUE))
            continue;
        else if (word_matches(option, "-impl -intf") ||
                 word_matches(word, "[!-]*.ml [!-]*.mli [!-]*.c"))
            VECTOR_PUSH(compile->sources, compile_path(compile, word));
        else if (word_matches(word, "[!-]*.cm[oxa] [!-]*.cmxa [!-]*.[oa]"))
            add_object(compile, compile_path(compile, word));
    }
}

/* The size of native code is that of the object file beside the .cmx. */
static const char *output_for(Compile *compile, const char *source, const char *named)
{
    bool is_interface = string_ends_with(source, ".mli") || compile_find(compile, "-intf");
    bool is_bytecode = compiler_by_name(compile->arguments.items[0]).index;
    if (string_ends_with(source, ".c"))
        return compile_path(
            compile, named ? named : compile_with_extension(compile, path_base_name(source), ".o"));
    return compile_with_extension(compile, named ? compile_path(compile, named) : source,
                                  is_interface  ? ".cmi"
                                  : is_bytecode ? ".cmo"
                                                : ".o");
}

/* dune compiles its own copies of the sources, which have the names of the originals. */
static const char *as_the_user_knows(Compile *compile, const char *path)
{
    const char *context = words_variable(&compile->environment, "INSIDE_DUNE");
    const char *rest = context ? path_below(path, context) : NULL;
    return rest ? rest : path;
}

/* copy_files# gathers sources into one directory, and says in each copy where it came from. */
static const char *original_of(Compile *compile, const char *source)
{
    char opening[PATH_MAX];
    const char *name = as_the_user_knows(compile, source);
    if (name == source)
        return name;
    file_read_opening(source, opening, sizeof opening);
    if (!string_starts_with(opening, LINE_DIRECTIVE))
        return name;
    const char *original = opening + strlen(LINE_DIRECTIVE);
    original = arena_copy(&compile->arena, original, strcspn(original, "\"\n"));
    /* A generated lexer or parser names its grammar in the same way. */
    return *original != '/' && string_is(path_base_name(original), path_base_name(source))
               ? original
               : name;
}

static void parse(Compile *compile)
{
    expand(compile);
    scan_words(compile);
    const Words *sources = &compile->sources;
    const char *named = compile_value(compile, "-o");
    compile->links_too = !compile_find(compile, "-c -stop-after");
    if (compile_find(compile, QUERIES) ||
        (!sources->count && (!compile->links_too || !compile->objects.count)))
        return;
    if (compile->links_too)
        VECTOR_PUSH(compile->outputs, compile_path(compile, named ? named : "a.out"));
    for (size_t i = 0; !compile->links_too && i < sources->count; i++)
        VECTOR_PUSH(compile->outputs, output_for(compile, sources->items[i], named));
    if (named && string_ends_with(named, ".cmxa"))
        VECTOR_PUSH(compile->outputs,
                    compile_with_extension(compile, compile->outputs.items[0], ".a"));
    if (compile_is_probe(compile))
        return;
    compile->role = sources->count ? ROLE_COMPILE : ROLE_LINK;
    compile->variant = as_the_user_knows(compile, compile->outputs.items[0]);
    compile->file = compile->links_too && sources->count != 1
                        ? compile->variant
                        : original_of(compile, sources->items[0]);
}

static void ask_for_csv(Compile *compile)
{
    Buffer settings = {0};
    Error error;
    compile->producer = PRODUCER_OXCAML;
    compile->instrumentation = "-dprofile -dump-into-csv";
    if (ocamlparam_extend(&settings, words_variable(&compile->environment, "OCAMLPARAM"),
                          compile->place, &error))
        words_set_variable(&compile->environment, "OCAMLPARAM", settings.bytes, &compile->arena);
    else
        compile->note = arena_format(&compile->arena, "%s", error.text);
    buffer_release(&settings);
}

static bool is_oxcaml(const Compile *compile)
{
    return strstr(compile->banner, "-dump-into-csv");
}

static bool reach(Words *environment, const char *directory, Arena *arena, Error *error)
{
    Buffer settings = {0};
    bool ok = ocamlparam_extend(&settings, getenv("OCAMLPARAM"), directory, error);
    words_set_variable(environment, "OCAMLPARAM", settings.bytes, arena);
    buffer_release(&settings);
    return ok;
}

/* Stock OCaml warns of OxCaml's settings, and a warning can fail a build. */
static void after_reach(Compile *compile)
{
    compile_identify(compile);
    compile->must_report = is_oxcaml(compile);
    if (is_oxcaml(compile))
        compile->producer = PRODUCER_OXCAML;
    else
        words_set_variable(&compile->environment, "OCAMLPARAM",
                           ocamlparam_retract(getenv("OCAMLPARAM"), &compile->arena),
                           &compile->arena);
}

static void instrument(Compile *compile)
{
    const char *settings = words_variable(&compile->environment, "OCAMLPARAM");
    bool has_own = compile_find(compile, PROFILE_OPTIONS) ||
                   (settings && (strstr(settings, "profile=") || strstr(settings, "timings=")));
    compile->owes_stats =
        compile->role == ROLE_COMPILE && !word_matches(compile->sources.items[0], "*.c");

    /* Making a library has no passes, and would all be reported as start-up. */
    if (compile->role == ROLE_LINK && compile_find(compile, "-a")) {
        compile->producer = is_oxcaml(compile) ? PRODUCER_OXCAML : compile->producer;
        words_set_variable(&compile->environment, "OCAMLPARAM",
                           ocamlparam_retract(settings, &compile->arena), &compile->arena);
        return;
    }
    if (string_order(compile->producer, PRODUCER_OXCAML) == 0 || (!has_own && is_oxcaml(compile))) {
        ask_for_csv(compile);
        return;
    }
    compile->instrumentation = "-dprofile";
    compile->clock = BY_CPU_CLOCK;
    compile->report_name = "profile.txt";
    compile->reports_on_standard_output = true;
    compile->shows_report = has_own;
    if (has_own)
        compile->note = "the build asks for a profile of its own, in another form";
    else
        compile_prepend(compile, (const char *[]){"-dprofile", NULL});
}

static LineKind take_line(const Compile *compile, const char *line, int *state)
{
    static Pattern *profile_line;
    (void)state;
    if (!profile_line)
        profile_line = pattern_new_builtin(PROFILE_LINE);
    /* Times alone are too like other text to be taken out, but the build's own report is only
     * copied. */
    Text sizes;
    return pattern_capture(profile_line, text_of(line), &sizes, 1) &&
                   (sizes.length || compile->shows_report)
               ? LINE_REPORT
               : LINE_OUTPUT;
}

/* Its directories have every interface. What a preprocessor or the C compiler reads is unknown. */
static void find_inputs(Compile *compile, bool has_list)
{
    (void)has_list;
    compile->knows_all_inputs = !compile_find(compile, "-pp -ppx -plugin *.c");
}

/* The output's name is the module's, so it stays. The compiler looks for the interface that was
 * compiled already on its search path, which then has to include where the output used to go. */
static const char *redirect(Compile *compile, const char *scratch)
{
    if (compile->sources.count > (compile->links_too ? 0 : 1))
        return "it writes the files of each source beside that source";
    if (compile->sources.count && word_matches(compile->sources.items[0], "*.c"))
        return "it compiles C, into the build tree";
    const char *named = compile_value(compile, "-o");
    const char *output = compile->outputs.items[0];
    words_set_variable(
        &compile->environment, "OCAMLPARAM",
        ocamlparam_retract(words_variable(&compile->environment, "OCAMLPARAM"), &compile->arena),
        &compile->arena);
    compile_drop(compile, PROFILE_OPTIONS " -dump-into-*", "-o -dump-dir");
    compile_prepend(compile, (const char *[]){"-o",
                                              arena_format(&compile->arena, "%s/%s", scratch,
                                                           path_base_name(named ? named : output)),
                                              NULL});
    Text directory = path_directory(output);
    if (!compile->links_too)
        compile_append(
            compile,
            (const char *[]){"-I", arena_copy(&compile->arena, directory.bytes, directory.length),
                             NULL});
    return NULL;
}

/* The number that ends a function's name changes with any edit above it. */
static bool demangle(const char *name, Buffer *out)
{
    if (!word_matches(name, "caml[A-Z]*"))
        return false;
    const char *stamp = strrchr(name, '_');
    bool has_stamp = stamp && stamp[1] && !stamp[1 + strspn(stamp + 1, "0123456789")];
    const char *end = has_stamp ? stamp : name + strlen(name);
    for (const char *at = name + strlen("caml"); at < end; at++) {
        bool is_separator = at[0] == '_' && at[1] == '_';
        buffer_add_char(out, (char)(is_separator || *at == '$' ? '.' : *at));
        at += is_separator;
    }
    return true;
}

const Compiler ocaml_compiler = {
    .producers = LIST_OF(Producer, &ocaml_producer, &oxcaml_producer),
    .formats = LIST_OF(Format, &oxcaml_format),
    .log = &ocaml_log,
    .names = {"ocamlopt", "ocamlc"},
    .languages = {"ocaml", "ocaml"},
    .variables = "OCAMLPARAM OCAMLRUNPARAM OCAMLLIB CAMLLIB CAML_LD_LIBRARY_PATH "
                 "BUILD_PATH_PREFIX_MAP INSIDE_DUNE",
    .interface_files = "*.cmi *.cmx",
    .runtimes = "ocamlrun/ocamlrund/ocamlruni",
    .cache_switch = "DUNE_CACHE=disabled",
    .swaps_queries = true,
    .reach = reach,
    .reach_advice = "Only OxCaml, not stock OCaml, writes CSV profiles",
    .after_reach = after_reach,
    .unset_for_queries = "OCAMLPARAM",
    .queries = {"-version", "-help"},
    .version_pattern = "^(\\d\\S*)",
    .parse = parse,
    .instrument = instrument,
    .take_line = take_line,
    .find_inputs = find_inputs,
    .redirect = redirect,
    .demangle = demangle,
};
