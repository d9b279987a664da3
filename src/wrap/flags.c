#include "wrap/flags.h"

#include <ctype.h>

#include "base/path.h"

/* Such as the value of -o or -MF, or a source. An absolute one may be a temporary. */
static bool is_file(const char *word, const char *root)
{
    const char *ending = strrchr(path_base_name(word), '.');
    return (*word == '/' && !path_below(word, root)) ||
           (!strchr(word, '=') && ending && isalpha((unsigned char)ending[1]));
}

/* A path is the whole word, or follows "-I" or "NAME=". Secrets are masked first, as they would not
 * be found once respelled. */
static void add_word(Buffer *flag, const char *word, const char *root, Secrets *secrets)
{
    word = secrets_mask(secrets, word);
    size_t before = strcspn(word, "/");
    if (before && !(*word == '-' && before == 2) && !strchr("=,\"", word[before - 1]))
        before = strlen(word);
    Buffer path = {0};
    Buffer spelled = {0};
    manifest_relative(&path, word + before, root);
    buffer_format(&spelled, "%s%.*s%s", flag->length ? " " : "", (int)before, word,
                  word[before] && !path.length ? "." : path.bytes);
    buffer_add_visible(flag, spelled.bytes);
    buffer_release(&path);
    buffer_release(&spelled);
}

const char *flags_describe(const Compile *compile, const Manifest *manifest, const char *root,
                           Arena *arena)
{
    const char *derived = compile->compiler->derived_flags;
    const Words *words = &manifest->arguments;
    Buffer all = {0};
    Buffer flag = {0};
    for (size_t i = 1; i < words->count; i++) {
        if (*words->items[i] != '-')
            continue;
        buffer_truncate(&flag, 0);
        add_word(&flag, words->items[i], root, compile->secrets);
        const char *next = i + 1 < words->count ? words->items[i + 1] : "-";
        if (*next != '-' && !is_file(next, root))
            add_word(&flag, next, root, compile->secrets);
        if (!word_matches(flag.bytes, derived ? derived : ""))
            buffer_format(&all, "%s%s", all.length ? "\t" : "", flag.bytes);
    }
    const char *text = all.length ? arena_copy(arena, all.bytes, all.length) : NULL;
    buffer_release(&all);
    buffer_release(&flag);
    return text;
}
