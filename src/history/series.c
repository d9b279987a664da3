#include "history/series.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "base/digest.h"
#include "base/files.h"
#include "base/path.h"
#include "base/pattern.h"
#include "store/secrets.h"

/* These choose a build's compiler and flags, where the command does not. */
#define CHOOSING_VARIABLES "CC CXX *FLAGS"
#define SCHEDULING_VARIABLES "*MAKEFLAGS MFLAGS"
/* The other tools' options that change what is compiled or counted. */
#define CHOOSING_OPTIONS "--compiler* --flags* --steady --only* --select-module*"

/* In each, the first group is what goes. */
#define USER_IN_URL "://([^/\\s@]++@)"
#define SECRET_WORD "(?i)(?:-(?:token|password|secret|key)|bearer) ++([^\\s'\"]++)"
#define JOB_COUNT "( (?:-j|--jobs|--parallel)(?:[ =]?\\d++)?)(?:[\\s'\";&|)]|$)"
#define DIRECTORIES                                                                     \
    "(?:^|[\\s'\"=:,;<>(]|[\\s'\"=]-[A-Za-z]++)((?:~|(?!/dev/)/[^/\\s'\":;,]++)(?:/[^/" \
    "\\s'\":;,]++(?=/))*+)/"

static const char *replaced(const char *text, const char *expression, const char *replacement,
                            Arena *arena)
{
    const Pattern *pattern = pattern_new_builtin(expression);
    Buffer out = {0};
    for (Text part; pattern_capture(pattern, text_of(text), &part, 1);
         text = part.bytes + part.length)
        buffer_format(&out, "%.*s%s", (int)(part.bytes - text), text, replacement);
    text = arena_format(arena, "%s%s", buffer_string(&out), text);
    buffer_release(&out);
    return text;
}

static void add_recipe(Words *words, const Request *request)
{
    const Recipe *recipe = &request->recipe;
    words_add_all(words, recipe->build);
    words_add_all(words, (const char *[]){recipe->prepare, NULL});
    words_add_all(words, (const char *[]){recipe->toolchain, NULL});
    for (size_t i = 0; i < request->configs.count; i++)
        VECTOR_PUSH(*words, request->configs.items[i].flags);
    for (size_t i = 0; i < recipe->collect_options.count; i++)
        VECTOR_PUSH(*words, recipe->collect_options.items[i]);
}

/* What is left is the same for every user, and after a secret has been changed. */
static const char *without_secrets(const char *text, const Request *request, Runner *runner)
{
    Arena *arena = &runner->arena;
    Secrets secrets = {0};
    Words words = {0};
    add_recipe(&words, request);
    VECTOR_PUSH(words, text);
    secrets_add_variables(&secrets, (const char *const *)words_terminated(&runner->environment));
    secrets_add_arguments(&secrets, &words, "");
    const char *home = words_variable(&runner->environment, "HOME");
    if (home && strlen(home) > 1)
        VECTOR_PUSH(secrets.list, (Secret){arena_format(arena, "%s/", home), "~/", false});
    text = replaced(secrets_mask(&secrets, text), USER_IN_URL, "", arena);
    secrets_release(&secrets);
    free(words.items);
    return replaced(text, SECRET_WORD, "{secret}", arena);
}

const char *text_for_publishing(const char *text, const Request *request, Runner *runner)
{
    return replaced(without_secrets(text, request, runner), DIRECTORIES, "…", &runner->arena);
}

static void add_word(Buffer *out, const char *before, const char *word)
{
    if (word)
        buffer_format(out, !*word || strpbrk(word, " \t\n") ? "%s'%s'" : "%s%s", before, word);
}

/* CI passes to a shell the same line that a person types. */
static void add_build(Buffer *out, const char *const *words)
{
    if (word_matches(words[0], "sh bash") && words[1] && word_matches(words[1], "-c -ec") &&
        words[2] && !words[3]) {
        const char *line = words[2] + strspn(words[2], " \t\n");
        size_t length = strlen(line);
        while (length && strchr(" \t\n", line[length - 1]))
            length--;
        buffer_add(out, (Text){line, length});
        return;
    }
    for (; *words; words++)
        add_word(out, out->length ? " " : "", *words);
}

static void add_choosing_options(Buffer *out, const Words *options)
{
    for (size_t i = 0; i < options->count; i++)
        if (word_matches(options->items[i], CHOOSING_OPTIONS))
            add_word(out, ", ", options->items[i]);
}

static int variable_order(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void add_variables(Buffer *out, Runner *runner)
{
    Words variables = words_copy(&runner->environment);
    VECTOR_SORT(variables, variable_order);
    for (size_t i = 0; i < variables.count; i++) {
        const char *variable = variables.items[i];
        size_t length = strcspn(variable, "=");
        const char *name = arena_copy(&runner->arena, variable, length);
        if (word_matches(name, CHOOSING_VARIABLES) && !word_matches(name, SCHEDULING_VARIABLES) &&
            variable[length] && variable[length + 1])
            add_word(out, arena_format(&runner->arena, ", %s=", name), variable + length + 1);
    }
    free(variables.items);
}

static void add_setup(Buffer *out, const Request *request, const Config *config, const char *prefix,
                      Runner *runner)
{
    const Recipe *recipe = &request->recipe;
    struct utsname system = {0};
    uname(&system);
    buffer_format(out, "%s %s", system.sysname, system.machine);
    add_word(out, ", in ", *prefix ? prefix : NULL);
    add_variables(out, runner);
    if (*config->name)
        add_word(out, arena_format(&runner->arena, ", --config %s=", config->name), config->flags);
    add_word(out, ", --toolchain ", recipe->toolchain);
    if (recipe->workload)
        add_word(out, ", --workload ",
                 path_base_name(path_absolute("/", recipe->workload, &runner->arena)));
    add_word(out, ", --prepare ", recipe->prepare);
    add_choosing_options(out, &recipe->collect_options);
    add_choosing_options(out, &recipe->replay_options);
    add_choosing_options(out, &request->compare_options);
}

/* Runners differ in their number of cores, which does not change the work. */
static const char *settle(Buffer *text, uint64_t *digest, const Request *request, Runner *runner)
{
    Arena *arena = &runner->arena;
    const char *settled =
        replaced(without_secrets(buffer_string(text), request, runner), JOB_COUNT, "", arena);
    buffer_release(text);
    *digest = digest_add_text(*digest, text_of(settled));
    return replaced(settled, DIRECTORIES, "…", arena);
}

HistorySeries series_of(const Request *request, const Config *config, const char *prefix,
                        Runner *runner)
{
    Buffer build = {0};
    Buffer setup = {0};
    add_build(&build, request->recipe.build);
    add_setup(&setup, request, config, prefix, runner);
    HistorySeries series;
    uint64_t digest = 1;
    series.build = settle(&build, &digest, request, runner);
    series.setup = settle(&setup, &digest, request, runner);
    series.id = arena_format(&runner->arena, "%016" PRIx64, digest);
    return series;
}
