/* Lists of borrowed strings: command lines and environments. */
#ifndef BASE_WORDS_H
#define BASE_WORDS_H

#include "base/text.h"

typedef VECTOR(const char *) Words;

/* Adds the strings of a list that ends in NULL. */
void words_add_all(Words *words, const char *const *list);
/* A list of its own with the same strings. */
Words words_copy(const Words *words);
void words_insert(Words *words, size_t position, const char *word);
void words_remove(Words *words, size_t position, size_t count);
/* The words as exec takes them, valid until they next change. */
char *const *words_terminated(Words *words);
bool words_have(const Words *words, const char *word);
/* By their bytes. */
void words_sort(Words *words);

/* Splits text at white space, which quotes and backslashes protect, as in a response file. False
 * if a quote is left open. */
bool words_split(Words *words, const char *text, Arena *arena);
/* Adds a line that words_split reads back as that one word. */
void word_add_quoted(Buffer *text, const char *word);
/* Splits text at each `separator`, leaving out what is empty. */
void words_split_at(Words *words, const char *text, char separator, Arena *arena);

/* Whether `word` matches one of some shell patterns that have spaces between them. */
bool word_matches(const char *word, const char *patterns);

/* For words of the form NAME=VALUE. NULL is unset. */
const char *words_variable(const Words *environment, const char *name);
void words_set_variable(Words *environment, const char *name, const char *value, Arena *arena);

#endif
