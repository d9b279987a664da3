/* Merging a build's counted jobs into a table. */
#ifndef MERGE_GROUP_H
#define MERGE_GROUP_H

#include "merge/repetitions.h"
#include "merge/table.h"

typedef struct {
    /* Without KEY_PASS, each job gives only its root rows. With KEY_ENTITY, only its entities; with
     * KEY_STACK too, its entities and its passes. */
    Keys keys;
    /* Give an empty file to jobs that can be matched only by module. */
    bool hides_batch_files;
    /* Without KEY_PASS, add up every pass. That shows which metrics there are, and nothing more. */
    bool adds_passes;
    /* By job: whether to merge it, if it is counted. NULL for all. */
    const bool *takes_job;
    /* Add cells that count the failed and missing jobs. */
    bool counts_gaps;
    /* If not 0, rows that are not among this many largest by any metric may be left out. */
    size_t top;
    /* If set, only the series that it accepts are merged. */
    bool (*accepts)(const Series *series, const void *context);
    const void *context;
    /* By series: an interned name to stand for its pass, or NULL to leave it out. NULL for none. */
    const char *const *pass_names;
    /* Unless it is the default, the rule for every metric. This minimum passes over zeros. */
    MergeRule merge;
    /* For a caller that does its own averaging. Sums are not divided, a sample that cannot be
     * merged is AMOUNT_LIMIT, and the cells stay in the order in which the jobs gave them. */
    bool is_raw;
} Query;

/* Sums and peaks are taken within each repetition, then averaged. Release the table whether or
 * not this fails. */
bool group_jobs(const Repetitions *repetitions, const Query *query, Table *table, Error *error);

#endif
