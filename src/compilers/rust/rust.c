/* rustc prints its passes' times among its diagnostics, where cargo would store and replay them. */
#include <stdlib.h>

#include "base/path.h"
#include "compile/ask.h"
#include "compilers/rust/rust.h"
#include "compilers/rust/symbol.h"
#include "preload/guest.h"
#include "process/installed.h"

#define BOOTSTRAP "RUSTC_BOOTSTRAP"
#define QUERIES \
    "- -V -vV -Vv --version -h --help --print --print=* --explain --explain=* -Zunpretty=*"
#define WITH_VALUE                                                                        \
    "-[CZLlAWDFo] --cfg --check-cfg --crate-name --crate-type --edition --emit --extern " \
    "--out-dir --target --cap-lints --remap-path-prefix --sysroot --error-format --json"

static const char *variable(const Compile *compile, const char *name)
{
    return words_variable(&compile->environment, name);
}

/* The value of "-C NAME=VALUE", or of "-CNAME=VALUE". */
static const char *codegen_option(Compile *compile, const char *name)
{
    const char *value = compile_value(compile, arena_format(&compile->arena, "-C%s", name));
    return value ? value : compile_value(compile, name);
}

static const char *output_stem(Compile *compile, const char *prefix, const char *crate)
{
    const char *directory = compile_value(compile, "--out-dir");
    const char *extra = codegen_option(compile, "extra-filename");
    return compile_path(compile,
                        arena_format(&compile->arena, "%s/%s%s%s", directory ? directory : ".",
                                     prefix, crate, extra ? extra : ""));
}

/* The source may choose the crate's types, so these are all that it could write. */
static void add_outputs(Compile *compile, const char *crate, const char *type)
{
    static const char *const names[][2] = {{"", ""},       {"", ".o"},       {"", ".wasm"},
                                           {"", ".exe"},   {"lib", ".rlib"}, {"lib", ".a"},
                                           {"lib", ".so"}, {"lib", ".dylib"}};
    const char *named = compile_value(compile, "-o");
    if (named)
        VECTOR_PUSH(compile->outputs, compile_path(compile, named));
    else if (string_is(type, "metadata"))
        VECTOR_PUSH(compile->outputs,
                    arena_format(&compile->arena, "%s.rmeta", output_stem(compile, "lib", crate)));
    for (size_t i = 0; !named && i < COUNT_OF(names); i++)
        VECTOR_PUSH(compile->outputs,
                    arena_format(&compile->arena, "%s%s", output_stem(compile, names[i][0], crate),
                                 names[i][1]));
}

/* The value of an --emit KIND=PATH, "" for a KIND alone, and NULL if it is not asked for. */
static const char *emitted(Compile *compile, const char *kind)
{
    Words lists = {0};
    Words kinds = {0};
    const char *path = NULL;
    compile_values(compile, "--emit", &lists);
    for (size_t i = 0; i < lists.count; i++)
        words_split_at(&kinds, lists.items[i] + (*lists.items[i] == '='), ',', &compile->arena);
    for (size_t i = 0; i < kinds.count; i++) {
        size_t length = strcspn(kinds.items[i], "=");
        if (text_is((Text){kinds.items[i], length}, kind))
            path = kinds.items[i] + length + (kinds.items[i][length] != '\0');
    }
    free(lists.items);
    free(kinds.items);
    return path;
}

static const char *crate_of(Compile *compile)
{
    const char *named = compile_value(compile, "--crate-name");
    return named ? named
                 : compile_with_extension(compile, path_base_name(compile->sources.items[0]), "");
}

/* Every build script is the crate build_script_build, and a downloaded package lies in a directory
 * whose path differs from machine to machine. */
static void name_job(Compile *compile, const char *crate, const char *type)
{
    const char *package = variable(compile, "CARGO_PKG_NAME");
    const char *top = variable(compile, "CARGO_MANIFEST_DIR");
    const char *target = compile_value(compile, "--target");
    const char *source = compile->sources.items[0];
    const char *rest =
        package && top && compile_value(compile, "--cap-lints") ? path_below(source, top) : NULL;
    const char *script =
        package ? arena_format(&compile->arena, "%s (build script)", package) : NULL;
    bool is_script = script && string_starts_with(crate, "build_script_");
    compile->module = is_script ? script : crate;
    if (script && !is_script)
        VECTOR_PUSH(compile->earlier_modules, script);
    compile->file = rest ? arena_format(&compile->arena, "%s/%s", package, rest) : source;
    const char *version = variable(compile, "CARGO_PKG_VERSION");
    compile->variant =
        arena_format(&compile->arena, "%s%s%s%s%s", type, target ? " " : "", target ? target : "",
                     version ? " " : "", version ? version : "");
}

static void parse(Compile *compile)
{
    compile_expand(compile, true);
    const Words *words = &compile->words;
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        const char *library = string_is(words->items[i - 1], "--extern") ? strchr(word, '=') : NULL;
        if (library)
            VECTOR_PUSH(compile->objects, compile_path(compile, library + 1));
        else if (*word != '-' && !word_matches(words->items[i - 1], WITH_VALUE) &&
                 string_ends_with(word, ".rs"))
            VECTOR_PUSH(compile->sources, compile_path(compile, word));
    }
    /* Cargo sets this for build scripts alone, which try features out on rustc. */
    bool is_probe =
        variable(compile, "CARGO_CFG_TARGET_ARCH") && !variable(compile, "CARGO_CRATE_NAME");
    if (!compile->sources.count || compile_find(compile, QUERIES) || is_probe ||
        compile_is_probe(compile))
        return;
    const char *type = compile_value(compile, "--crate-type");
    type = emitted(compile, "metadata") && !emitted(compile, "link") ? "metadata"
           : compile_find(compile, "--test")                         ? "test"
           : type                                                    ? type
                                                                     : "bin";
    compile->role = ROLE_COMPILE;
    compile->makes_tool =
        string_is(type, "proc-macro") || string_starts_with(crate_of(compile), "build_script_");
    add_outputs(compile, crate_of(compile), type);
    name_job(compile, crate_of(compile), type);
}

/* RUSTC_BOOTSTRAP is 1, or -1, or a list of crates. */
static bool takes_unstable_options(Compile *compile)
{
    Words allowed = {0};
    const char *own = variable(compile, BOOTSTRAP);
    words_split_at(&allowed, own ? own : "", ',', &compile->arena);
    bool takes =
        words_have(&allowed, "1") || words_have(&allowed, crate_of(compile)) ||
        (word_matches(compile->version, "*-nightly* *-dev*") && !words_have(&allowed, "-1"));
    free(allowed.items);
    return takes;
}

/* rustc looks for the variable first to check its options, and again to decide what code may do.
 * That only the first look sees it is tried out, since a stable rustc lists fewer settings. */
static bool can_unlock_options_alone(Compile *compile)
{
    const char *plain = compile_ask(compile, &(Question){.arguments = "--print cfg"});
    return strstr(plain, "target_os=") &&
           string_is(plain, compile_ask(compile, &(Question){"--print cfg -Ztime-passes=no",
                                                             GUEST_SET_ONCE, BOOTSTRAP, false}));
}

/* Lets a stable compiler take our -Z. */
static bool unlock_options(Compile *compile)
{
    if (compile->is_replay) {
        compile_append(compile, (const char *[]){"-Zallow-features=", NULL});
        words_set_variable(&compile->environment, BOOTSTRAP, "1", &compile->arena);
        return true;
    }
    if (can_unlock_options_alone(compile))
        return environment_ask_guest(&compile->environment, GUEST_SET_ONCE, BOOTSTRAP,
                                     &compile->arena);
    compile->note =
        "this rustc cannot report without building something else; a replay has its passes";
    return false;
}

static void instrument(Compile *compile)
{
    enum { FIRST_MINOR_WITH_JSON = 70 };
    const char *minor = strchr(compile->version, '.');
    compile->owes_stats = true;
    compile->shows_report = compile_find(compile, "-Ztime-passes time-passes");
    /* One with a -Z of its own must be refused as it would have been. */
    if (!compile->shows_report && !takes_unstable_options(compile) &&
        (compile_find(compile, "-Z*") || !unlock_options(compile)))
        return;
    compile->instrumentation = "-Ztime-passes";
    compile->clock = BY_WALL_CLOCK;
    compile->report_name = "time-passes.txt";
    bool has_json = !minor || strtoul(minor + 1, NULL, 10) >= FIRST_MINOR_WITH_JSON;
    if (!compile->shows_report)
        compile_append(
            compile,
            (const char *[]){"-Ztime-passes", has_json ? "-Ztime-passes-format=json" : NULL, NULL});
    if (has_json && !compile_find(compile, "-Zdump-mono-stats* dump-mono-stats*"))
        compile_append(
            compile,
            (const char *[]){arena_format(&compile->arena, "-Zdump-mono-stats=%s", compile->place),
                             "-Zdump-mono-stats-format=json", NULL});
}

static LineKind take_line(const Compile *compile, const char *line, int *state)
{
    (void)compile, (void)state;
    bool is_timing = string_starts_with(line, "time: {\"pass\":") ||
                     (string_starts_with(line, "time: ") && strstr(line, "; rss: "));
    return is_timing ? LINE_REPORT : LINE_OUTPUT;
}

/* Where it lists the files and variables that the crate read; NULL if it is not asked to. */
static const char *rules_path(Compile *compile)
{
    const char *named = emitted(compile, "dep-info");
    const char *output = compile_value(compile, "-o");
    return !named   ? NULL
           : *named ? compile_path(compile, named)
           : output
               ? compile_with_extension(compile, compile_path(compile, output), ".d")
               : arena_format(&compile->arena, "%s.d", output_stem(compile, "", crate_of(compile)));
}

static const char *read_rules(Compile *compile)
{
    const char *path = rules_path(compile);
    return path ? file_read(path, &compile->arena) : NULL;
}

static void gather(Compile *compile)
{
    const char *rules = read_rules(compile);
    /* Only the first line: comments at the end give the values of variables that the crate read. */
    if (rules)
        file_write(compile_in_place(compile, DEPENDENCIES_FILE),
                   (Text){rules, strcspn(rules, "\n")});
}

/* "mod NAME;" is NAME.rs or NAME/mod.rs, beside the file or in the directory of its name. */
static void add_modules(Compile *compile, const char *path)
{
    const char *places[] = {path_absolute(path, "..", &compile->arena),
                            compile_with_extension(compile, path, "")};
    for (const char *at = file_read(path, &compile->arena); at && (at = strstr(at, "mod "));) {
        at += strlen("mod ");
        int length = (int)strcspn(at, "; \n");
        for (size_t i = 0; at[length] == ';' && i < 2 * COUNT_OF(places); i++)
            compile_add_file(compile, arena_format(&compile->arena, "%s/%.*s%s", places[i / 2],
                                                   length, at, i % 2 ? "/mod.rs" : ".rs"));
    }
}

static void find_inputs(Compile *compile, bool has_list)
{
    for (size_t i = 0; !has_list && i < compile->inputs.count; i++)
        add_modules(compile, compile->inputs.items[i]);
    compile->knows_all_inputs = has_list;
    /* A replay takes variables from it. */
    compile->input_for_replay = rules_path(compile);
    if (compile->input_for_replay)
        compile_add_input(compile, compile->input_for_replay);
}

/* Those that env! read, such as a build script's. They may be secret, so the tree alone has them.
 */
static void restore_variables(Compile *compile)
{
    static const char opening[] = "\n# env-dep:";
    for (const char *at = read_rules(compile); at && (at = strstr(at, opening));) {
        at += strlen(opening);
        char *name = arena_format(&compile->arena, "%.*s", (int)strcspn(at, "\n"), at);
        char *end = name;
        for (const char *from = name; *from; from++) {
            bool is_escaped = *from == '\\' && from[1];
            from += is_escaped;
            *end++ = (char)(is_escaped && *from == 'n'   ? '\n'
                            : is_escaped && *from == 'r' ? '\r'
                                                         : *from);
        }
        *end = '\0';
        char *value = strchr(name, '=');
        if (value)
            *value++ = '\0';
        words_set_variable(&compile->environment, name, value, &compile->arena);
    }
}

/* Values of -C and -Z that name a cache or a file to write, or that we give ourselves. */
#define DROPPED_SETTINGS \
    "incremental=* time-passes* self-profile* temps-dir=* dump-* link-arg=-Wl,-Map[=,]*"

/* A list of an --emit, with each path moved into `scratch`. */
static const char *emit_into(Compile *compile, const char *list, const char *scratch)
{
    Words kinds = {0};
    const char *moved = "";
    words_split_at(&kinds, list, ',', &compile->arena);
    for (size_t i = 0; i < kinds.count; i++) {
        const char *path = strchr(kinds.items[i], '=');
        const char *kind =
            path ? arena_format(&compile->arena, "%.*s=%s/%s", (int)(path - kinds.items[i]),
                                kinds.items[i], scratch, path_base_name(path + 1))
                 : kinds.items[i];
        moved = arena_format(&compile->arena, "%s%s%s", moved, i ? "," : "", kind);
    }
    free(kinds.items);
    return moved;
}

static const char *redirect(Compile *compile, const char *scratch)
{
    const char *named = compile_value(compile, "-o");
    Words *arguments = &compile->arguments;
    for (size_t i = 1; i < arguments->count; i++) {
        const char *word = arguments->items[i];
        if (word_matches(word, "-[CZ] --codegen") && i + 1 < arguments->count &&
            word_matches(arguments->items[i + 1], DROPPED_SETTINGS))
            words_remove(arguments, i--, 2);
        else if (word_matches(word, "-[CZ]?*") && word_matches(word + 2, DROPPED_SETTINGS))
            words_remove(arguments, i--, 1);
        else if (string_is(arguments->items[i - 1], "--emit"))
            arguments->items[i] = emit_into(compile, word, scratch);
        else if (string_starts_with(word, "--emit="))
            arguments->items[i] =
                arena_format(&compile->arena, "--emit=%s",
                             emit_into(compile, word + strlen("--emit="), scratch));
    }
    restore_variables(compile);
    compile_drop(compile, "--out-dir=*", "--out-dir -o");
    /* A fresh cache keeps the work of filling one, and the number of codegen units, as they were.
     */
    if (codegen_option(compile, "incremental"))
        compile_append(
            compile,
            (const char *[]){arena_format(&compile->arena, "-Cincremental=%s/incremental", scratch),
                             NULL});
    compile_append(compile, (const char *[]){named ? "-o" : "--out-dir",
                                             named ? arena_format(&compile->arena, "%s/%s", scratch,
                                                                  path_base_name(named))
                                                   : scratch,
                                             NULL});
    return NULL;
}

/* An rlib holds only its own crate. */
static const char *refers_to(Compile *compile, const char *product, const char *object)
{
    return word_matches(object, "*.rlib *.rmeta") && string_ends_with(product, ".rlib")
               ? compile_with_extension(compile, object, ".rlib")
               : NULL;
}

const Compiler rustc_compiler = {
    .producers = LIST_OF(Producer, &rustc_producer),
    .formats = LIST_OF(Format, &rust_instances_format),
    .log = &rustc_log,
    .names = {"rustc"},
    .languages = {"rust"},
    .variables =
        "CARGO CARGO_PKG_* CARGO_MANIFEST_* CARGO_CRATE_NAME CARGO_BIN_* CARGO_PRIMARY_PACKAGE "
        "CARGO_TARGET_TMPDIR OUT_DIR RUSTC_BOOTSTRAP RUSTUP_HOME RUSTUP_TOOLCHAIN RUST_MIN_STACK "
        "LIBRARY_PATH",
    .proxy = "rustup",
    .ask_proxy = rustup_which,
    .derived_flags = "-C*metadata=* -C*extra-filename=* -C*incremental=* --extern* --check-cfg*",
    .swaps_queries = true,
    .takes_cpu_clock = true,
    .queries = {"--version"},
    .version_pattern = "rustc (\\d\\S*)",
    .early_inputs = "*.rmeta",
    .parse = parse,
    .instrument = instrument,
    .take_line = take_line,
    .gather = gather,
    .find_inputs = find_inputs,
    .library_kinds = "native=* all=* static*=* dylib*=*",
    .refers_to = refers_to,
    .redirect = redirect,
    .demangle = rust_demangle,
};
