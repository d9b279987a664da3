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

static const char mixed_selection[] = "several selections";

const char *selections_merged(const char *a, const char *b)
{
    if (!a || !b)
        return a ? a : b;
    return string_is(a, b) ? a : mixed_selection;
}

bool build_covers(const Build *build, const Build *other)
{
    const char *selection = build->selection;
    if (!selection || !*selection)
        return true;
    Buffer current = {0};
    policy_describe(registry_policy(build->registry), &current);
    bool covers =
        !strstr(selection, mixed_selection) && (string_order(selection, other->selection) == 0 ||
                                                string_is(selection, buffer_string(&current)));
    buffer_release(&current);
    return covers;
}
