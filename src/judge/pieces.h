/* The jobs of two builds, grouped into what is matched as one: a file, or a module whose jobs cover
 * changing sets of files. */
#ifndef JUDGE_PIECES_H
#define JUDGE_PIECES_H

#include "base/map.h"
#include "judge/finding.h"
#include "model/job.h"

typedef enum { FAILS_NEVER, FAILS_SOMETIMES, FAILS_ALWAYS } Failing;

/* One job, as both sides know it. */
typedef struct Work {
    const Job *example;
    struct Work *next;
    /* Each side's are weighted by the other's repetitions, which makes the counts comparable. */
    size_t jobs[SIDE_COUNT];
    Failing failing[SIDE_COUNT];
    bool has_gap[SIDE_COUNT], lacks_passes[SIDE_COUNT];
    bool is_dropped;
} Work;

typedef struct {
    const char *module, *file;
    Work *first, *last;
    size_t jobs[SIDE_COUNT];
    bool has_failed[SIDE_COUNT], has_gap[SIDE_COUNT];
    bool is_dropped, is_doubtful, is_one_sided;
    /* Its own source is the same on both sides. */
    bool is_unedited;
} Piece;

/* The caller sets the flags, and zeroes the rest. */
typedef struct {
    bool by_module, by_file, has_summary;
    VECTOR(Piece *) list;
    Map piece_index, work_index;
} Pieces;

/* Both add what is not there yet. */
Piece *piece_of(Pieces *pieces, const Job *job);
Work *work_of(Pieces *pieces, const Job *job);
void pieces_release(Pieces *pieces);

#endif
