/* Objects, archives, libraries and programs, through libelf. */
#ifndef BASE_CODE_FILE_H
#define BASE_CODE_FILE_H

#include <stdint.h>

#include "base/map.h"
#include "base/words.h"

/* The bytes of code and data that would be loaded from a file, or from all the members of an
 * archive. Negative if it holds no ELF. */
intmax_t code_file_loaded_bytes(const char *path);

/* The contents are empty for debug information and notes, which differ between checkouts. */
typedef void SectionVisitor(void *context, uintmax_t size, Text contents);
/* Visits each section of a file, or of the members of an archive. False if it holds no ELF. */
bool code_file_visit_sections(const char *path, SectionVisitor *visit, void *context);

/* A section that would be loaded, or a function or object in one. The other name is NULL. */
typedef void SizeVisitor(void *context, const char *section, const char *symbol, uintmax_t size);
/* Visits those of a file, or of the members of an archive. Of several names for the same bytes,
 * only one is given. False if it has been stripped of its symbols. */
bool code_file_visit_sizes(const char *path, SizeVisitor *visit, void *context);

/* Adds the names that a file defines to a set. False if it has been stripped of them. */
bool code_file_list_symbols(const char *path, Map *symbols);

/* `defined` has the names that it offers to other objects. */
typedef void MemberVisitor(void *context, const char *name, intmax_t size, const Words *defined);
/* Visits each object of an archive, thin or not. Any other file has none. */
void code_file_visit_members(const char *path, MemberVisitor *visit, void *context);

#endif
