/* The text of OCaml's -dprofile and -dtimings, and of OxCaml's -dcounters, among the lines of a
 * log. */
#ifndef COMPILERS_OCAML_REPORT_H
#define COMPILERS_OCAML_REPORT_H

#include "compilers/ocaml/tree.h"
#include "read/log.h"

#define OCAML_OPENING \
    "\\d+\\.\\d+s |-+ +(?:-+|[\\d.]+[kMG]?B) |[- ]*" OCAML_SOURCE_PREFIX "|-+ \\S+\\.mli?\\r?\\n"

typedef struct {
    size_t line, depth;
    const char *name;
    /* "" if blank, and NULL if there is no such column. */
    const char *cells[CELL_COUNT];
} ProfileLine;

/* Set the tree's reader, and zero the rest. */
typedef struct {
    OcamlTree tree;
    /* One process's lines. They wait for its last, since other programs print times too. */
    VECTOR(ProfileLine) block;
    /* Something in the block shows that it is a profile. */
    bool is_profile, is_oxcaml;
    /* Its columns are such that the process's own line cannot have been left out. */
    bool has_last_line;
    bool has_reports;
    Arena arena;
} OcamlReports;

void ocaml_reports_take(OcamlReports *ocaml, Log *log, Text line);
/* Releases them, and gives whether there were any. */
bool ocaml_reports_finish(OcamlReports *ocaml, Log *log);

#endif
