/* The values in OCaml's and OxCaml's profiles: "00.228s", " 190MB" and "[spill = 18; move = 80]".
 */
#ifndef COMPILERS_OCAML_CELLS_H
#define COMPILERS_OCAML_CELLS_H

#include "base/amount.h"

/* A blank cell prints as zero, and is read as absent. Each gives false for any other text. */

/* A time, which one dialect follows with a number of clock reads in brackets. */
bool oxcaml_parse_time(const char *cell, Amount *seconds, Amount *clock_reads);
/* Whole bytes. Its kB, MB and GB are powers of 1024. */
bool oxcaml_parse_memory(const char *cell, Amount *bytes);
/* Reads the counter at `*at`, which starts as the cell, and moves on. At the end of the list the
 * value is absent. */
bool oxcaml_next_counter(const char **at, Text *name, Amount *value);

#endif
