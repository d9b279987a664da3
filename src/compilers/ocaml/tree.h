/* The tree of passes in a profile of OCaml or OxCaml, whether it came as text or as CSV. */
#ifndef COMPILERS_OCAML_TREE_H
#define COMPILERS_OCAML_TREE_H

#include "read/name_budget.h"
#include "read/reader.h"

/* What OxCaml puts before the name of a source. */
#define OCAML_SOURCE_PREFIX "file="
/* What is left of a pass, or at the top level of the process. */
#define OCAML_REST "other"

typedef enum {
    CELL_TIME,
    CELL_ALLOC,
    CELL_TOP_HEAP,
    CELL_ABSOLUTE_TOP_HEAP,
    CELL_COUNTERS,
    CELL_COUNT
} Cell;

extern const char *const cell_names[CELL_COUNT];

typedef struct {
    size_t name; /* an offset into the row's counter names */
    Amount value;
} OcamlCounter;

/* A row waits for the next, which shows whether it is a leaf. */
typedef struct {
    bool is_waiting, is_outside;
    Buffer path; /* below the source; empty for the root */
    Amount values[CELL_COUNTERS];
    VECTOR(OcamlCounter) counters;
    Buffer counter_names;
} OcamlRow;

/* Set `reader`, and zero the rest. The others may change between jobs. */
typedef struct {
    Reader *reader;
    const char *producer;
    bool has_column[CELL_COUNT];
    Job *job; /* NULL between jobs */
    OcamlRow row;
    Buffer pass, entity, stack;
    Map known_rows;
    NameBudget budget; /* for one file */
} OcamlTree;

/* Ends the last job, and begins that of a source, which is empty if there is none. */
void ocaml_tree_begin_job(OcamlTree *tree, Text source);
/* Adds a row, in pre-order, by its path below the source or outside any. Blank cells are "". On
 * failure `problem` says what is wrong, but not where. */
bool ocaml_tree_add_row(OcamlTree *tree, const char *path, bool is_outside,
                        const char *const cells[CELL_COUNT], Error *problem);
void ocaml_tree_end_job(OcamlTree *tree);
void ocaml_tree_release(OcamlTree *tree);

#endif
