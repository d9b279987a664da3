/* Whole files, directories and programs. On failure these leave errno set. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/words.h"

/* A file's bytes, terminated; NULL if it cannot be read. */
const char *file_read(const char *path, Arena *arena);
bool file_write(const char *path, Text text);
bool file_copy(const char *from, const char *to);
bool file_is_regular(const char *path);
/* Waits where the descriptor does not block. */
bool descriptor_write(int descriptor, Text text);

/* Adds the paths of the entries that match, as for word_matches, in order of name. */
void directory_list(const char *directory, const char *patterns, Words *paths, Arena *arena);
/* Deletes a file or a whole tree, never through a link. It need not exist. */
bool tree_remove(const char *path);

/* `path` from the root, without "." and "dir/..". */
const char *path_absolute(const char *directory, const char *path, Arena *arena);
/* Where running `name` would find it on the search path, which may be NULL; NULL if nowhere. */
const char *program_find(const char *name, const char *search_path, Arena *arena);

/* The base name of the file that a path leads to, through any links. */
const char *program_real_name(const char *path, Arena *arena);

#endif
