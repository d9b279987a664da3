#include "compilers/go/go.h"

#include <stdlib.h>

#include "base/path.h"
#include "process/installed.h"

#define TOOLS "*/pkg/tool/*/*"
#define BUILDS "build install test run"
/* Set for the tools of a build with -a. */
#define BUILDS_ALL "STATS_GO_ALL"
#define PACKAGE_FILES "*.go"

static const char *variable(const Compile *compile, const char *name)
{
    return words_variable(&compile->environment, name);
}

static size_t past_directory_option(const Words *words, size_t at)
{
    const char *word = at < words->count ? words->items[at] : "";
    return at + (string_is(word, "-C") ? 2 : string_starts_with(word, "-C="));
}

/* Where a build's options begin, after any -C, which must be the first. 0 if it builds nothing. */
static size_t first_option(const Words *words)
{
    size_t at = past_directory_option(words, 1);
    if (at >= words->count || !word_matches(words->items[at], BUILDS))
        return 0;
    at = past_directory_option(words, at + 1);
    return at <= words->count ? at : 0;
}

static void add_flags(Compile *compile, Words *flags)
{
    size_t at = compile->role == ROLE_DRIVER ? first_option(&compile->arguments) : 1;
    for (size_t i = 0; i < flags->count; i++)
        words_insert(&compile->arguments, at + i, flags->items[i]);
}

/* A -toolexec of the build's own stays, since it may not expect another program before its tool. */
static void drive(Compile *compile)
{
    Arena *arena = &compile->arena;
    const char *launcher = installed_file("stats-launch", arena);
    const char *defaults = variable(compile, "GOFLAGS");
    if (compile_find(compile, "-a --a -a=true"))
        words_set_variable(&compile->environment, BUILDS_ALL, "1", arena);
    if (!launcher || compile_find(compile, "-toolexec* --toolexec*") ||
        (defaults && strstr(defaults, "-toolexec")))
        return;
    const char *quote = strchr(launcher, '\'') ? "\"" : "'";
    words_insert(&compile->arguments, first_option(&compile->arguments),
                 arena_format(arena, "-toolexec=%s%s%s", quote, launcher, quote));
}

/* A build's id is a digest of its inputs. Its length stays, as a program holds it. */
static const char *without_build_id(Compile *compile, const char *word, size_t start)
{
    char *blank = arena_format(&compile->arena, "%s", word);
    memset(blank + start, '0', strlen(word) - start);
    return blank;
}

static void make_words_lasting(Compile *compile, const char *step)
{
    Words *words = &compile->words;
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        const char *at = strstr(word, step);
        if (at)
            words->items[i] = arena_format(&compile->arena, "%.*s" GO_STEP "%s", (int)(at - word),
                                           word, at + strlen(step));
        else if (string_is(words->items[i - 1], "-buildid"))
            words->items[i] = without_build_id(compile, word, 0);
        else if (string_starts_with(word, "-buildid="))
            words->items[i] = without_build_id(compile, word, strlen("-buildid="));
    }
}

static bool is_below(const char *path, const char *directory)
{
    return directory && path_below(path, directory);
}

/* A dependency is named by its import path, which is the same on every machine and in every
 * version. Without -a it may be missing only because it was cached, so its name must then be one
 * that no search of the project accounts for. */
static void name_compile(Compile *compile)
{
    const char *source = compile->sources.count ? compile->sources.items[0] : NULL;
    bool is_dependency = source && (compile_find(compile, "-std") ||
                                    is_below(source, variable(compile, "GOMODCACHE")));
    const char *directory = !source || (is_dependency && variable(compile, BUILDS_ALL))
                                ? compile->module
                                : path_absolute(source, "..", &compile->arena);
    compile->file = arena_format(&compile->arena, "%s/" PACKAGE_FILES, directory);
}

static void parse_tool(Compile *compile)
{
    const char *tool = path_base_name(compile->program);
    const char *imports = compile_value(compile, "-importcfg");
    if (!imports || !word_matches(tool, "compile link") || compile_find(compile, "-V -V=*"))
        return;
    Text step = path_directory(imports);
    if (!string_starts_with(imports, GO_STEP) && *imports != '/')
        return;
    compile->own = arena_copy(&compile->arena, step.bytes, step.length);
    const char *output = compile_value(compile, "-o");
    make_words_lasting(compile, compile->own);
    /* "example.org/a [example.org/a.test]" is that package as its tests see it. */
    const char *package = variable(compile, "TOOLEXEC_IMPORTPATH");
    package = package ? package : compile_value(compile, "-p");
    package = package ? package : "main";
    size_t length = strcspn(package, " ");
    compile->module = arena_copy(&compile->arena, package, length);
    compile->variant = package[length] ? package + length + 1 : NULL;
    compile->role = string_is(tool, "link") ? ROLE_LINK : ROLE_COMPILE;
    if (compile->role == ROLE_LINK) {
        compile->file = compile->module;
        if (output)
            VECTOR_PUSH(compile->outputs, compile_path(compile, output));
        return;
    }
    for (size_t i = 1; i < compile->words.count; i++)
        if (word_matches(compile->words.items[i], "[!-$]*.go"))
            VECTOR_PUSH(compile->sources, compile_path(compile, compile->words.items[i]));
    name_compile(compile);
}

static void parse(Compile *compile)
{
    compile_expand(compile, true);
    if (word_matches(compile->program, TOOLS))
        parse_tool(compile);
    else if (first_option(&compile->words))
        compile->role = ROLE_DRIVER;
}

static void instrument(Compile *compile)
{
    if (compile->role != ROLE_COMPILE)
        return;
    compile->owes_stats = true;
    if (compile_find(compile, "-bench -bench=*")) {
        compile->note = "the build asks for its own -bench";
        return;
    }
    compile->instrumentation = "-bench";
    compile->clock = BY_WALL_CLOCK;
    compile_prepend(compile,
                    (const char *[]){"-bench", compile_in_place(compile, GO_BENCH_FILE), NULL});
}

/* go moves a program out of its temporary directory, and its symbols are read when the build ends.
 */
static void gather(Compile *compile)
{
    if (compile->role == ROLE_LINK && compile->outputs.count && !compile->is_replay)
        file_copy(compile->outputs.items[0], compile_in_place(compile, JOB_OUTPUT));
}

static const TraitRule own_rules[] = {{"time", ROOT_PASS, .traits.root_rank = 1},
                                      {.traits.flags = TRAIT_FLAT}};

static const Producer producer = {
    .name = PRODUCER_GO, .flags = NESTS_BY_PATH, .own_rules = TRAIT_RULES(own_rules)};

const Compiler go_compiler = {
    .producers = LIST_OF(Producer, &producer),
    .formats = LIST_OF(Format, &go_bench_format),
    .names = {"go"},
    .languages = {"go"},
    .tool_paths = TOOLS,
    .queries = {"-V"},
    .version_pattern = "^\\w+ version (?:devel )?go(\\d\\S*)",
    .parse = parse,
    .add_flags = add_flags,
    .drive = drive,
    .variables =
        "GOOS GOARCH GO386 GOAMD64 GOARM* GOMIPS* GOPPC64 GORISCV64 GOWASM GOROOT* GOEXPERIMENT "
        "GOFIPS140 GOGC GOMODCACHE GO_EXTLINK_ENABLED TOOLEXEC_IMPORTPATH " BUILDS_ALL,
    .instrument = instrument,
    .gather = gather,
    .gather_inputs = go_keep_inputs,
    .find_inputs = go_find_inputs,
    .package_files = PACKAGE_FILES,
    .redirect = go_redirect,
};
