/* What the targets of scripts/fuzz share. They run in an empty directory of their own. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "base/text.h"

/* Each gives whether the input was accepted. The input is terminated, and may hold NULs. */
bool fuzz_stats(Text input, const char *name);
bool fuzz_script(Text input, const char *name);
bool fuzz_scanner(Text input, const char *name);
bool fuzz_values(Text input, const char *name);
bool fuzz_command(Text input, const char *name);

/* Ends the process as a crash does, so that the input is kept. */
#define CHECK(condition) ((condition) ? (void)0 : check_failed(#condition, __FILE__, __LINE__))
_Noreturn void check_failed(const char *condition, const char *file, int line);

#define INPUT_DIRECTORY "in"

/* Writes the input into INPUT_DIRECTORY, which is emptied first. A line "==> PATH <==" begins a
 * file, and what comes before any is the file `name`. Gives the path of that file if it is the
 * only one, and otherwise the directory. */
const char *files_lay_out(Text input, const char *name, Arena *arena);
/* Packs INPUT_DIRECTORY as tar or zip, by the name's suffix. False if that cannot be done. */
bool files_pack(const char *name);

#endif
