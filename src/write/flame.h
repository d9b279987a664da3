/* Flame graphs of one build, or of the change between two. */
#ifndef WRITE_FLAME_H
#define WRITE_FLAME_H

#include "merge/tree.h"

typedef struct {
    const Tree *tree;
    /* For each side of the tree. */
    const char *const *inputs;
    size_t repetitions[MOST_TREE_SIDES];
    /* What a reader must know before trusting the picture. */
    VECTOR(const char *) notes;
    /* The new side may lack work, so a fall is not coloured. */
    bool doubts_falls;
    /* Its frames are directories, files and headers. */
    bool is_by_file;
} Flame;

void flame_write_html(FILE *out, const Flame *flame);
void flame_write_svg(FILE *out, const Flame *flame);

/* The rest is for those two. */

/* A change of fewer standard errors than this is put down to sampling, and is not coloured. */
#define FLAME_NOISE_LIMIT 3
/* The strongest colour is for the largest change, or for this share of the whole if that is more,
 * so that a build that hardly changed looks it. */
#define FLAME_LEAST_SCALE 0.05

/* "compile time: 1.20 s → 1.50 s (+300 ms, +25.0%)", and then what was read. */
void flame_add_title(Buffer *out, const Flame *flame);
void flame_add_subtitle(Buffer *out, const Flame *flame);
/* "1.20 s → 1.50 s (+300 ms, +25.0%)", or the one figure of one build. */
void flame_add_costs(Buffer *out, const Tree *tree, const Amount costs[MOST_TREE_SIDES]);
/* The variance that sampling gives a cost on that side, for each unit of the cost. */
double flame_variance_rate(const Tree *tree, size_t side);

#endif
