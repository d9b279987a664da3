/* Replaying a step after go has deleted its directory. Small inputs are kept with the job. The
 * compiled packages that it imports are large, and go's own cache has them. */
#include <stdlib.h>

#include "base/path.h"
#include "compilers/go/go.h"

#define IMPORT "packagefile "
#define BUILD_ID "\nbuild id \""
#define ARCHIVE GO_STEP "/_pkg_.a"
/* An action's id opens with these many digits of base 64, which are 30 in hexadecimal. */
enum { ID_DIGITS = 20, LONGEST_HEADER = 1024 };

const char *go_kept_path(Compile *compile, const char *word)
{
    /* The step runs in another directory than we do. */
    char *place = realpath(compile->place, NULL);
    const char *path = arena_format(&compile->arena, "%s/%s" KEPT_INPUT_SUFFIX,
                                    place ? place : compile->place, path_base_name(word));
    free(place);
    return path;
}

/* The opening of the id of the action that made an archive, in hexadecimal; or NULL. */
static const char *action_of(const char *archive, Arena *arena)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    char header[LONGEST_HEADER];
    file_read_opening(archive, header, sizeof header);
    const char *id = strstr(header, BUILD_ID);
    if (!id || strspn(id += strlen(BUILD_ID), digits) != ID_DIGITS)
        return NULL;
    const char *action = "";
    for (size_t i = 0; i < ID_DIGITS; i += 2)
        action = arena_format(arena, "%s%03tx", action,
                              (strchr(digits, id[i]) - digits) * 64 +
                                  (strchr(digits, id[i + 1]) - digits));
    return action;
}

/* The cache's entry for an action is "v1 ACTION OUTPUT SIZE TIME". An archive that is not there,
 * such as one that came with Go, stays where it is. */
static const char *cached_copy(Compile *compile, const char *archive)
{
    Arena *arena = &compile->arena;
    const char *cache = words_variable(&compile->environment, "GOCACHE");
    const char *action =
        cache && string_ends_with(archive, "/_pkg_.a") ? action_of(archive, arena) : NULL;
    Words entries = {0};
    Words fields = {0};
    if (action)
        directory_list(arena_format(arena, "%s/%.2s", cache, action),
                       arena_format(arena, "%s*-a", action), &entries, arena);
    const char *entry = entries.count ? file_read(entries.items[0], arena) : NULL;
    words_split_at(&fields, entry ? entry : "", ' ', arena);
    if (fields.count > 2)
        archive = arena_format(arena, "%s/%.2s/%s-d", cache, fields.items[2], fields.items[2]);
    free(entries.items);
    free(fields.items);
    return archive;
}

static Words lines_of(Compile *compile, const char *path)
{
    Words lines = {0};
    const char *text = file_read(path, &compile->arena);
    words_split_at(&lines, text ? text : "", '\n', &compile->arena);
    return lines;
}

/* The path in "packagefile PACKAGE=PATH", or NULL. */
static const char *imported_path(const char *line)
{
    const char *equals = string_starts_with(line, IMPORT) ? strchr(line, '=') : NULL;
    return equals ? equals + 1 : NULL;
}

static void keep_imports(Compile *compile, const char *path, const char *kept)
{
    Words lines = lines_of(compile, path);
    Buffer text = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        const char *archive = imported_path(line);
        if (archive)
            buffer_format(&text, "%.*s%s\n", (int)(archive - line), line,
                          cached_copy(compile, archive));
        else
            buffer_format(&text, "%s\n", line);
    }
    file_write(kept, buffer_text(&text));
    buffer_release(&text);
    free(lines.items);
}

static bool is_output(const Words *words, size_t index)
{
    return word_matches(words->items[index - 1], "-o -asmhdr -linkobj");
}

static bool is_step_input(const Words *words, size_t index)
{
    return string_starts_with(words->items[index], GO_STEP "/") && !is_output(words, index);
}

/* A link's own archive is kept as the path of its copy in the cache. */
void go_keep_inputs(Compile *compile)
{
    const char *step = compile->own;
    const Words *words = &compile->words;
    for (size_t i = 1; i < words->count; i++) {
        if (!is_step_input(words, i))
            continue;
        const char *path =
            arena_format(&compile->arena, "%s%s", step, words->items[i] + strlen(GO_STEP));
        const char *kept = go_kept_path(compile, words->items[i]);
        if (string_is(words->items[i - 1], "-importcfg"))
            keep_imports(compile, path, kept);
        else if (string_is(words->items[i], ARCHIVE))
            file_write(kept, text_of(cached_copy(compile, path)));
        else
            file_copy(path, kept);
    }
}

/* What cgo generated, and what a package embeds, comes from files that the command does not name.
 */
void go_find_inputs(Compile *compile, bool has_list)
{
    (void)has_list;
    const char *imports = compile_value(compile, "-importcfg");
    Words lines = imports ? lines_of(compile, go_kept_path(compile, imports)) : (Words){0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *archive = imported_path(lines.items[i]);
        if (!archive)
            continue;
        const char *package = lines.items[i] + strlen(IMPORT);
        compile_add_input(compile, archive);
        VECTOR_PUSH(compile->earlier_modules,
                    arena_copy(&compile->arena, package, (size_t)(archive - 1 - package)));
    }
    compile->knows_all_inputs = !compile_find(compile, "-embedcfg " GO_STEP "/*.go");
    free(lines.items);
}

const char *go_redirect(Compile *compile, const char *scratch)
{
    Words *arguments = &compile->arguments;
    compile_drop(compile, "-bench=* -*profile=* -json=*", "-bench -cpuprofile -memprofile");
    for (size_t i = 1; i < arguments->count; i++) {
        const char *word = arguments->items[i];
        const char *lasting = word;
        if (is_output(arguments, i))
            lasting = arena_format(&compile->arena, "%s/%s", scratch, path_base_name(word));
        else if (string_is(word, ARCHIVE))
            lasting = file_read(go_kept_path(compile, word), &compile->arena);
        else if (is_step_input(arguments, i))
            lasting = go_kept_path(compile, word);
        if (!lasting)
            return "go has deleted what it read";
        arguments->items[i] = lasting;
    }
    return NULL;
}
