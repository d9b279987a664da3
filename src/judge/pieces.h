/* The jobs of two builds, grouped into what is matched as one: a file, or a module whose jobs cover
 * changing sets of files. */
#ifndef JUDGE_PIECES_H
#define JUDGE_PIECES_H

#include "base/map.h"
#include "judge/finding.h"
#include "merge/repetitions.h"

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
    /* The failed jobs of one repetition, and a bit for each kind of gap. */
    size_t failures[SIDE_COUNT];
    unsigned gaps[SIDE_COUNT];
    bool is_dropped, is_doubtful, is_one_sided;
    /* Its own source is the same on both sides. */
    bool is_unedited;
} Piece;

/* The gaps of jobs that did not fail, and yet are not all there. */
enum { GAPS_OF_LOSS = 1U << GAP_SKIPPED | 1U << GAP_MISSING | 1U << GAP_UNEVEN };

/* The caller sets the flags, and zeroes the rest. */
typedef struct {
    bool by_module, by_file, has_summary;
    VECTOR(Piece *) list;
    Failing build_failing[SIDE_COUNT];
    /* A damaged file did not say what it was about. */
    bool has_unplaced_gap[SIDE_COUNT];
    Map piece_index, work_index;
} Pieces;

/* Adds one side's counted jobs and its gaps. `is_present` is by job, or NULL for all. */
void pieces_count(Pieces *pieces, const Repetitions sides[SIDE_COUNT], Side side,
                  const bool *is_present);
/* Both add what is not there yet. */
Piece *piece_of(Pieces *pieces, const Job *job);
Work *work_of(Pieces *pieces, const Job *job);
void pieces_release(Pieces *pieces);

#endif
