/* Paths as text. Nothing here touches the file system. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/text.h"

const char *path_base_name(const char *path);
/* All before the last slash; "." if there is none. */
Text path_directory(const char *path);
/* All that stands before the last slash, which may be nothing. */
Text path_parent(Text path);
/* The rest of `path` if it lies below `directory` ("" if they are the same), or NULL. */
const char *path_below(const char *path, const char *directory);
/* Appends a component, after a slash if one is needed. */
void path_append(Buffer *path, const char *component);
/* Sets `out` to a path of this system without "." or "dir/..". */
void path_normalise(Buffer *out, Text path);
/* Sets `out` to a path that a compiler reported, in the one spelling that every checkout shares:
 * forward slashes, no "." or "dir/..", and relative to `root` (which may be NULL) if below it. */
void path_relative(Buffer *out, Text path, const char *root);

#endif
