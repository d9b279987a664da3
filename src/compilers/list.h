/* The one list of the compilers that we know. */
#ifndef COMPILERS_LIST_H
#define COMPILERS_LIST_H

/* Fills the table of compile/table.h. A program calls it first. */
void compilers_init(void);

#endif
