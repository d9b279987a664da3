#include "base/words.h"

#include <fnmatch.h>
#include <stdlib.h>

#define WHITE_SPACE " \t\r\n"

void words_add_all(Words *words, const char *const *list)
{
    for (; *list; list++)
        VECTOR_PUSH(*words, *list);
}

Words words_copy(const Words *words)
{
    Words copy = {0};
    for (size_t i = 0; i < words->count; i++)
        VECTOR_PUSH(copy, words->items[i]);
    return copy;
}

void words_insert(Words *words, size_t position, const char *word)
{
    VECTOR_PUSH(*words, word);
    const char **at = words->items + position;
    memmove(at + 1, at, (words->count - 1 - position) * sizeof *at);
    *at = word;
}

void words_remove(Words *words, size_t position, size_t count)
{
    const char **at = words->items + position;
    words->count -= count;
    memmove(at, at + count, (words->count - position) * sizeof *at);
}

char *const *words_terminated(Words *words)
{
    VECTOR_PUSH(*words, NULL);
    words->count--;
    return (char *const *)words->items;
}

static int word_order(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void words_sort(Words *words)
{
    VECTOR_SORT(*words, word_order);
}

bool words_have(const Words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (string_is(words->items[i], word))
            return true;
    return false;
}

bool words_split(Words *words, const char *text, Arena *arena)
{
    char *end = arena_alloc(arena, strlen(text) + 1);
    char quote = '\0';
    while (*(text += strspn(text, WHITE_SPACE))) {
        VECTOR_PUSH(*words, end);
        for (; *text && (quote || !strchr(WHITE_SPACE, *text)); text++) {
            if (*text == '\\' && text[1])
                *end++ = *++text;
            else if (*text == quote)
                quote = '\0';
            else if (!quote && (*text == '"' || *text == '\''))
                quote = *text;
            else
                *end++ = *text;
        }
        end++;
    }
    return !quote;
}

void word_add_quoted(Buffer *text, const char *word)
{
    buffer_add_char(text, '"');
    for (; *word; word++) {
        if (*word == '"' || *word == '\\')
            buffer_add_char(text, '\\');
        buffer_add_char(text, *word);
    }
    buffer_add_string(text, "\"\n");
}

void words_split_at(Words *words, const char *text, char separator, Arena *arena)
{
    while (*text) {
        size_t length = strcspn(text, (const char[]){separator, '\0'});
        if (length)
            VECTOR_PUSH(*words, arena_copy(arena, text, length));
        text += length + (text[length] != '\0');
    }
}

bool word_matches(const char *word, const char *patterns)
{
    bool matches = false;
    Buffer pattern = {0};
    while (*patterns && !matches) {
        size_t length = strcspn(patterns, " ");
        if (strncmp(word, patterns, strcspn(patterns, " *?[")) == 0) {
            buffer_truncate(&pattern, 0);
            buffer_add(&pattern, (Text){patterns, length});
            matches = fnmatch(pattern.bytes, word, 0) == 0;
        }
        patterns += length + (patterns[length] != '\0');
    }
    buffer_release(&pattern);
    return matches;
}

static bool sets(const char *word, const char *name)
{
    return string_starts_with(word, name) && word[strlen(name)] == '=';
}

const char *words_variable(const Words *environment, const char *name)
{
    for (size_t i = 0; i < environment->count; i++)
        if (sets(environment->items[i], name))
            return environment->items[i] + strlen(name) + 1;
    return NULL;
}

void words_set_variable(Words *environment, const char *name, const char *value, Arena *arena)
{
    for (size_t i = environment->count; i--;)
        if (sets(environment->items[i], name))
            words_remove(environment, i, 1);
    if (value)
        VECTOR_PUSH(*environment, arena_format(arena, "%s=%s", name, value));
}
