#include "explain/sources.h"

#include <stdlib.h>

#include "explain/edits.h"
#include "explain/flags.h"
#include "explain/size_causes.h"

/* A row that the verdict passes over needs no cause. */
static bool has_risen(const Comparison *comparison, const Finding *row)
{
    const Finding *unedited = &comparison->unedited;
    bool is_news = row->verdict == ROW_REGRESSED || row->verdict == ROW_GROWTH ||
                   row->verdict == ROW_INCONCLUSIVE ||
                   (row->measure->unit == UNIT_SECONDS && unedited->measure &&
                    unedited->verdict == ROW_REGRESSED);
    return is_news && finding_is_whole(row) && string_is(row->measure->pass, JOB_PASS) &&
           !finding_is_one_sided(row) && finding_delta(row) > 0 &&
           comparison->verdict >= VERDICT_GROWTH && !comparison->is_summary[OLD] &&
           !comparison->is_summary[NEW];
}

static const Finding *risen_time(const Comparison *comparison)
{
    const Finding *row = findings_lead(&comparison->findings);
    return comparison->difference.is_of_sources && row && has_risen(comparison, row) ? row : NULL;
}

static const Finding *risen_size(const Comparison *comparison)
{
    const Findings *rows = &comparison->findings;
    for (size_t i = 0; i < rows->count && finding_is_whole(&rows->items[i]); i++)
        if (rows->items[i].measure->traits.kind == KIND_CODE &&
            has_risen(comparison, &rows->items[i]))
            return &rows->items[i];
    return NULL;
}

bool sources_want_details(const Comparison *comparison)
{
    return risen_time(comparison) || risen_size(comparison);
}

typedef struct {
    unsigned subjects;
    void (*claim)(const Claimant *claimant);
} Claims;

static bool gather(const Claims *claims, const TwinsList *list, Claimant claimant, Error *error)
{
    EntityReader reader;
    Entities entities = {0};
    entity_reader_init(&reader, claimant.judging, claims->subjects);
    claimant.entities = &entities;
    bool ok = true;
    for (size_t i = 0; ok && i < list->count; i++) {
        claimant.twins = &list->items[i];
        if ((ok = twins_read_entities(&reader, claimant.twins, &entities, error)))
            claims->claim(&claimant);
    }
    free(entities.items);
    entity_reader_release(&reader);
    return ok;
}

static int cause_order(const void *left, const void *right)
{
    const SourceCause *a = left;
    const SourceCause *b = right;
    int order = ORDER(cause_is_edit(b->kind), cause_is_edit(a->kind));
    order = order ? order : ORDER(b->rise, a->rise);
    order = order ? order : ORDER(a->kind, b->kind);
    order = order ? order : string_order(a->name, b->name);
    return order ? order : string_order(a->path, b->path);
}

static bool explain_time(const Judging *judging, const TwinsList *list, const Finding *time,
                         Comparison *comparison, Error *error)
{
    static const Claims work[] = {
        {1U << SUBJECT_TYPE_CHECK, claim_type_checks},
        {1U << SUBJECT_COPIES | 1U << SUBJECT_LIBRARY_COPIES, claim_copies},
        {1U << SUBJECT_TEMPLATE | 1U << SUBJECT_FUNCTION, claim_templates},
        {1U << SUBJECT_FUNCTION, claim_functions},
    };
    Arena arena = {0};
    Charges charges = {0};
    Claimant claimant = {.judging = judging,
                         .is_shown = finding_is_shown(time),
                         .charges = &charges,
                         .arena = &arena};
    double rise = finding_increase(time, 0);
    bool ok = claim_edits(claimant, list, error);
    charges_settle(&charges, rise, &comparison->source_causes, &comparison->arena);
    for (size_t i = 0; ok && i < COUNT_OF(work); i++) {
        ok = gather(&work[i], list, claimant, error);
        charges_settle(&charges, rise, &comparison->source_causes, &comparison->arena);
    }
    VECTOR_SORT(comparison->source_causes, cause_order);
    arena_release(&arena);
    return ok;
}

bool explain_sources(const Judging *judging, bool has_details, Comparison *comparison, Error *error)
{
    const Finding *time = has_details ? risen_time(comparison) : NULL;
    const Finding *size = has_details ? risen_size(comparison) : NULL;
    bool has_new_flags = comparison->difference.has_new_flags;
    TwinsList list = {0};
    bool ok =
        (!time && !has_new_flags) || twins_list(judging, time ? time->measure : NULL, &list, error);
    if (has_new_flags)
        flags_compare(&list, comparison->own_flags, &comparison->arena);
    ok = ok && (!time || explain_time(judging, &list, time, comparison, error)) &&
         (!size || size_causes_find(judging, finding_increase(size, 0), comparison, error));
    twins_list_release(&list);
    return ok;
}
