#include "model/build.h"

#include <stdlib.h>

void build_init(Build *build, Registry *registry)
{
    *build = (Build){.registry = registry, .spool = spool_new()};
}

void build_release(Build *build)
{
    spool_free(build->spool);
    free(build->jobs.items);
    *build = (Build){0};
}

static int job_order(const void *left, const void *right)
{
    const Job *a = left;
    const Job *b = right;
    int order = job_identity_order(a, b);
    order = order ? order : ORDER(a->run, b->run);
    order = order ? order : ORDER(a->start, b->start);
    order = order ? order : ORDER(a->status, b->status);
    order = order ? order : string_order(a->note, b->note);
    order = order ? order : ORDER(a->source, b->source);
    return order ? order : ORDER(a->ordinal, b->ordinal);
}

void build_sort(Build *build)
{
    VECTOR_SORT(build->jobs, job_order);
}
