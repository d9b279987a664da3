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

void pieces_release(Pieces *pieces)
{
    map_release(&pieces->piece_index);
    map_release(&pieces->work_index);
    free(pieces->list.items);
}
