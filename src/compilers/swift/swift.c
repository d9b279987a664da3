/* swiftc is a driver. Each frontend that it starts is a job, and writes one stats file. */
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>

#include "base/path.h"
#include "compile/table.h"
#include "compilers/clang/clang.h"
#include "compilers/swift/swift.h"
#include "compilers/swift/symbol.h"
#include "preload/protocol.h"
#include "process/child.h"

#define ACTIONS                                                                              \
    "-c -emit-object -emit-module -typecheck -S -emit-assembly -emit-ir -emit-bc -emit-sil " \
    "-merge-modules"
/* SwiftPM compiles manifests and plugins only when its caches lack them. */
#define NOT_THE_BUILD                                                                             \
    "-package-description-version -print-target-info -emit-supported-* -version --version -help " \
    "-interpret -repl"
#define STATS_OPTION "-stats-output-dir"
#define TIME_BODIES "-debug-time-function-bodies"
#define TIME_EXPRESSIONS "-debug-time-expression-type-checking"
#define EXPRESSION_LIMIT "-warn-long-expression-type-checking"
#define INDEX_SYSTEM "-index-system-modules"
#define INDEX_FLAGS INDEX_SYSTEM " -index-ignore-*"
/* Options that name outputs: those that can go to another place, and those that can only go. */
#define OUTPUT_OPTIONS \
    "-o -emit-*-path -emit-*-dir -serialize-diagnostics-path -save-optimization-record-path"
#define BY_PRODUCT_OPTIONS \
    "-supplementary-output-file-map -index-store-path -index-unit-output-path* " STATS_OPTION

static Words lines_of(Compile *compile, const char *option)
{
    Words lines = {0};
    const char *path = compile_value(compile, option);
    const char *text = path ? file_read(compile_path(compile, path), &compile->arena) : NULL;
    if (text)
        words_split_at(&lines, text, '\n', &compile->arena);
    return lines;
}

/* The driver deletes its lists of files when it ends, so the words must do without them. */
static void expand_file_lists(Compile *compile)
{
    Words files = lines_of(compile, "-filelist");
    Words primaries = lines_of(compile, "-primary-filelist");
    Words outputs = lines_of(compile, "-output-filelist");
    Words *words = &compile->words;
    for (size_t i = 1; i + 1 < words->count; i++) {
        bool is_listed_primary = files.count && string_is(words->items[i], "-primary-file");
        if (is_listed_primary)
            VECTOR_PUSH(primaries, words->items[i + 1]);
        if (is_listed_primary ||
            word_matches(words->items[i], "-filelist -primary-filelist -output-filelist"))
            words_remove(words, i--, 2);
    }
    for (size_t i = 0; i < files.count; i++) {
        if (words_have(&primaries, files.items[i]))
            VECTOR_PUSH(*words, "-primary-file");
        VECTOR_PUSH(*words, files.items[i]);
    }
    for (size_t i = 0; i < outputs.count; i++)
        words_add_all(words, (const char *[]){"-o", outputs.items[i], NULL});
    free(files.items);
    free(primaries.items);
    free(outputs.items);
}

static void parse_frontend(Compile *compile)
{
    expand_file_lists(compile);
    const Words *words = &compile->words;
    size_t primaries = 0;
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        const char *option = words->items[i - 1];
        if (string_is(option, "-o") && !string_is(word, "-"))
            VECTOR_PUSH(compile->outputs, compile_path(compile, word));
        else if (string_is(option, "-I"))
            VECTOR_PUSH(compile->interface_directories, compile_path(compile, word));
        else if (word_matches(word, "[!-]*.swift"))
            VECTOR_PUSH(compile->sources, compile_path(compile, word));
        if (string_is(option, "-primary-file") && !primaries++)
            compile->file = compile_path(compile, word);
    }
    const char *action = compile_find(compile, "-c -emit-object");
    action = action ? action : compile_find(compile, ACTIONS);
    if (!action || !compile->sources.count || compile_is_probe(compile))
        return;
    const char *module = compile_value(compile, "-module-name");
    const char *target = compile_value(compile, "-target");
    compile->role = ROLE_COMPILE;
    compile->race = words_have(words, INDEX_SYSTEM) ? RACE_INDEX : NULL;
    compile->module = module ? module : "main";
    if (primaries != 1)
        compile->file =
            primaries ? arena_format(&compile->arena, "%s and others", compile->file) : "all";
    compile->variant = arena_format(&compile->arena, "%s %s", action + 1, target ? target : "");
}

static void parse(Compile *compile)
{
    compile_expand(compile, false);
    const char *own = compile_value(compile, STATS_OPTION);
    const char *collected = words_variable(&compile->environment, VARIABLE_STATS_DIR);
    bool collects_itself = own && collected && path_below(compile_path(compile, own), collected);
    if (collects_itself || compile_find(compile, NOT_THE_BUILD) || compile_is_probe(compile))
        return;
    if (compile_find(compile, "-frontend") || compiler_by_name(compile->arguments.items[0]).index)
        parse_frontend(compile);
    else if (!compile_find(compile, "-modulewrap"))
        compile->role = ROLE_DRIVER;
}

/* The name of its stats file holds the module, the source and the target, among other things. */
static bool has_name_too_long(const Compile *compile)
{
    enum { LONGEST_TARGET = 40, REST_OF_NAME = 76 };
    const char *target = compile_value(compile, "-target");
    return strlen(compile->module) + strlen(path_base_name(compile->file)) +
               (target ? strlen(target) : LONGEST_TARGET) + REST_OF_NAME >
           NAME_MAX;
}

/* Each line costs several writes, and most are of expressions. So only a replay, whose figures come
 * from other runs, times those. Swift 6.1 and later start their timer only if it has a limit. */
static void time_type_checking(Compile *compile)
{
    compile->report_name = SWIFT_TYPE_CHECKS;
    compile->shows_report = compile_find(compile, TIME_BODIES " " TIME_EXPRESSIONS);
    if (compile->shows_report)
        return;
    compile_append(compile, (const char *[]){TIME_BODIES, NULL});
    if (compile->is_replay)
        compile_append(compile, (const char *[]){TIME_EXPRESSIONS, NULL});
    if (compile->is_replay && !compile_find(compile, EXPRESSION_LIMIT "*"))
        compile_append(compile, (const char *[]){EXPRESSION_LIMIT, "1000000000", NULL});
}

static LineKind take_line(const Compile *compile, const char *line, int *state)
{
    (void)compile, (void)state;
    size_t figure = strspn(line, "0123456789.");
    return figure && string_starts_with(line + figure, "ms\t") ? LINE_REPORT : LINE_OUTPUT;
}

static void instrument(Compile *compile)
{
    compile->owes_stats = true;
    if (has_name_too_long(compile)) {
        compile->note = "the name of its stats file would be too long";
        return;
    }
    compile->instrumentation = STATS_OPTION;
    compile_append(compile, (const char *[]){STATS_OPTION, compile->place, NULL});
    time_type_checking(compile);
}

/* Leaves the arguments as they are if the file cannot be written. */
static void move_to_response_file(Compile *compile, Words *arguments)
{
    const char *path = compile_shared_path(
        compile, arena_format(&compile->arena, "arguments-%s", path_base_name(compile->place)));
    Buffer text = {0};
    for (size_t i = 1; i < arguments->count; i++)
        word_add_quoted(&text, arguments->items[i]);
    if (file_write(path, buffer_text(&text))) {
        arguments->count = 1;
        VECTOR_PUSH(*arguments, arena_format(&compile->arena, "@%s", path));
    }
    buffer_release(&text);
}

/* The command less some options, as for compile_drop. Those may lie in a response file, which the
 * driver makes for a command that is too long. Then the rest goes into one of ours. */
static Words arguments_without(Compile *compile, const char *alone, const char *with_value)
{
    bool has_file = false;
    for (size_t i = 0; i < compile->arguments.count; i++)
        has_file |= *compile->arguments.items[i] == '@';
    Words arguments = {0};
    words_add_all(&arguments, (const char *const *)words_terminated(
                                  has_file ? &compile->words : &compile->arguments));
    arguments_drop(&arguments, alone, with_value);
    if (has_file)
        move_to_response_file(compile, &arguments);
    return arguments;
}

/* It says nothing, since the compile that follows meets the same errors. */
static void resolve_imports(Compile *compile)
{
    Words arguments = arguments_without(compile, ACTIONS " -emit-* " INDEX_FLAGS,
                                        OUTPUT_OPTIONS " " BY_PRODUCT_OPTIONS " -output-filelist");
    VECTOR_PUSH(arguments, "-resolve-imports");
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    Words command = {0};
    const char *program = compile_command(compile, compile->program, &arguments, &command);
    Child child = {.program = program,
                   .arguments = words_terminated(&command),
                   .environment = words_terminated(&compile->environment),
                   .has_no_input = true,
                   .output = nowhere,
                   .errors = nowhere};
    if (nowhere >= 0 && child_start(&child))
        child_wait(&child);
    close(nowhere);
    free(command.items);
    free(arguments.items);
}

/* Every job resolves the imports of its whole module, so the first fills the cache for all. */
static void fill_module_cache(Compile *compile)
{
    const char *cache = compile_value(compile, "-module-cache-path");
    const char *target = compile_value(compile, "-target");
    const char *key = arena_format(&compile->arena, "%s %s %s", compile->sources.items[0],
                                   target ? target : "", cache ? cache : "");
    int lock =
        compile_lock(compile, arena_format(&compile->arena, "imports-%x", map_hash(text_of(key))));
    if (lock < 0 || lseek(lock, 0, SEEK_END) == 0) {
        resolve_imports(compile);
        descriptor_write(lock, text_of("resolved\n"));
    }
    close(lock);
}

static void steady(Compile *compile)
{
    fill_module_cache(compile);
    if (compile->race) {
        Words arguments = arguments_without(compile, INDEX_SYSTEM, "");
        free(compile->arguments.items);
        compile->arguments = arguments;
    }
    compile->race = RACE_AVOIDED;
}

/* A build that asked for stats itself still gets them. */
static void gather(Compile *compile)
{
    const char *own = compile_value(compile, STATS_OPTION);
    Words files = {0};
    if (own && compile->instrumentation)
        directory_list(compile->place, "stats-[0-9]* trace-*", &files, &compile->arena);
    for (size_t i = 0; i < files.count; i++)
        file_copy(files.items[i], arena_format(&compile->arena, "%s/%s", compile_path(compile, own),
                                               path_base_name(files.items[i])));
    free(files.items);
}

/* A new output path also keeps it from finding its object up to date. */
static const char *redirect(Compile *compile, const char *scratch)
{
    compile_drop(compile, INDEX_FLAGS, BY_PRODUCT_OPTIONS);
    Words *arguments = &compile->arguments;
    for (size_t i = 1; i + 1 < arguments->count; i++) {
        if (!word_matches(arguments->items[i], OUTPUT_OPTIONS))
            continue;
        i++;
        arguments->items[i] = string_ends_with(arguments->items[i - 1], "-dir")
                                  ? scratch
                                  : arena_format(&compile->arena, "%s/%zu-%s", scratch, i,
                                                 path_base_name(arguments->items[i]));
    }
    return NULL;
}

const Compiler swift_compiler = {
    .producers = LIST_OF(Producer, &swift_producer, &swift_profile_producer),
    .formats = LIST_OF(Format, &swift_format, &swift_trace_format, &swift_profile_format,
                       &swift_type_checks_format),
    .names = {"swiftc", "swift-frontend"},
    .languages = {"swift", "swift"},
    .variables =
        "SWIFT_DETERMINISTIC_HASHING SWIFTC_MAXIMUM_DETERMINISM CLANG_MODULE_CACHE_PATH CPATH",
    .interface_files = "*.swiftmodule",
    .swaps_queries = true,
    .queries = {"-version"},
    .version_pattern = "Swift version (\\d[\\w.-]*)",
    .parse = parse,
    .instrument = instrument,
    .steady = steady,
    .take_line = take_line,
    .gather = gather,
    .redirect = redirect,
    .demangle = swift_demangle,
    .add_writable = clang_add_module_caches,
};
