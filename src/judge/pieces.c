#include "judge/pieces.h"

#include <stdlib.h>

Piece *piece_of(Pieces *pieces, const Job *job)
{
    bool by_file =
        pieces->by_file && (pieces->has_summary || !producer_has(job->producer, MATCHES_BY_MODULE));
    const char *key[] = {pieces->by_module && *job->module ? job->module : NULL,
                         by_file && *job->file ? job->file : NULL};
    size_t known = pieces->piece_index.count;
    Piece *piece = map_get(&pieces->piece_index, MAP_KEY(key), sizeof *piece);
    if (pieces->piece_index.count > known) {
        piece->module = key[0];
        piece->file = key[1];
        VECTOR_PUSH(pieces->list, piece);
    }
    return piece;
}

Work *work_of(Pieces *pieces, const Job *job)
{
    const char *key[] = {job->module, job->file, job->producer, job->variant};
    Work *work = map_get(&pieces->work_index, MAP_KEY(key), sizeof *work);
    if (!work->example) {
        Piece *piece = piece_of(pieces, job);
        work->example = job;
        *(piece->last ? &piece->last->next : &piece->first) = work;
        piece->last = work;
    }
    return work;
}

static void count_gap(Pieces *pieces, const Repetitions *repetitions, Side side, const Gap *gap)
{
    if (gap->kind == GAP_RUN_FAILED)
        pieces->build_failing[side] = repetitions->runs.count ? FAILS_SOMETIMES : FAILS_ALWAYS;
    if (!job_is_compile(gap->job))
        return;
    if (gap->kind == GAP_SKIPPED && !*gap->job->module &&
        (pieces->by_module || !pieces->has_summary)) {
        pieces->has_unplaced_gap[side] = true;
        return;
    }
    Piece *piece = piece_of(pieces, gap->job);
    Work *work = work_of(pieces, gap->job);
    piece->gaps[side] |= 1U << gap->kind;
    work->has_gap[side] |= (1U << gap->kind & GAPS_OF_LOSS) != 0;
    work->lacks_passes[side] |= gap->kind == GAP_NO_STATS;
    if (gap->kind == GAP_FAILED) {
        piece->failures[side] += gap->count;
        work->failing[side] =
            gap->job->is_counted || !repetitions->runs.count ? FAILS_ALWAYS : FAILS_SOMETIMES;
    }
}

void pieces_count(Pieces *pieces, const Repetitions sides[SIDE_COUNT], Side side,
                  const bool *is_present)
{
    const Jobs *jobs = &sides[side].build->jobs;
    size_t others = repetitions_count(&sides[other_side(side)]);
    size_t weight = others ? others : 1;
    for (size_t i = 0; i < jobs->count; i++) {
        if (jobs->items[i].is_counted && (!is_present || is_present[i])) {
            work_of(pieces, &jobs->items[i])->jobs[side] += weight;
            piece_of(pieces, &jobs->items[i])->jobs[side] += weight;
        }
    }
    for (size_t i = 0; i < sides[side].gaps.count; i++)
        count_gap(pieces, &sides[side], side, &sides[side].gaps.items[i]);
}

void pieces_release(Pieces *pieces)
{
    map_release(&pieces->piece_index);
    map_release(&pieces->work_index);
    free(pieces->list.items);
}
