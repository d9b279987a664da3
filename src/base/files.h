/* Whole files, directories and programs. On failure these leave errno set. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include <dirent.h>
#include <ftw.h>

#include "base/error.h"
#include "base/words.h"

/* A file's bytes, terminated; NULL if it cannot be read. */
const char *file_read(const char *path, Arena *arena);
/* As many of its first bytes as fit, terminated; none if it cannot be read. */
void file_read_opening(const char *path, char *bytes, size_t size);
bool file_write(const char *path, Text text);
bool file_copy(const char *from, const char *to);
bool file_is_regular(const char *path);
/* Waits where the descriptor does not block. */
bool descriptor_write(int descriptor, Text text);

typedef struct {
    const char *name;
    /* Set where the name is not the whole of it: what follows in the directory. */
    const char *suffix;
    int type; /* DT_REG, DT_DIR, DT_LNK and so on */
} DirectoryEntry;

/* A directory's entries in order of name, less "." and "..". Zeroed is empty. */
typedef struct {
    VECTOR(DirectoryEntry) entries;
    Arena arena;
} Listing;

/* Release the listing whether or not this fails. */
bool directory_read(const char *directory, Listing *listing, Error *error);
void listing_sort(Listing *listing);
/* NULL if there is no such entry. */
const DirectoryEntry *listing_find(const Listing *listing, const char *name);
void listing_release(Listing *listing);
/* Adds the paths of the entries that match, as for word_matches, in order of name. */
bool directory_list(const char *directory, const char *patterns, Words *paths, Arena *arena);

/* Makes a directory and those above it. It may be there already. */
bool directories_make(const char *path);
/* As nftw: children first, and never through a link or into another file system. */
int tree_walk(const char *path, int (*visit)(const char *, const struct stat *, int, struct FTW *));
/* Deletes a file or a whole tree, never through a link. It need not exist. */
bool tree_remove(const char *path);

/* `path` from the root, without "." and "dir/..". */
const char *path_absolute(const char *directory, const char *path, Arena *arena);
/* Where running `name` would find it on the search path, which may be NULL; NULL if nowhere. */
const char *program_find(const char *name, const char *search_path, Arena *arena);

/* The base name of the file that a path leads to, through any links. */
const char *program_real_name(const char *path, Arena *arena);

#endif
