/* How the Swift frontend's timers nest, which its stats do not say. */
#ifndef COMPILERS_SWIFT_PHASES_H
#define COMPILERS_SWIFT_PHASES_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    /* A stretch of the compile. Stages follow each other, and what they leave is the root's own. */
    PHASE_STAGE,
    /* Wholly inside its parent, and apart from the parent's other parts. */
    PHASE_PART,
    /* Mostly inside its parent, but run wherever it is first needed. */
    PHASE_ROAMING,
    /* The same, and often most of the parent. These overlap each other. */
    PHASE_BULK,
} PhaseKind;

typedef struct {
    const char *pass;
    /* The index of an earlier phase. The root's is its own. */
    size_t parent;
    PhaseKind kind;
} Phase;

enum { PHASE_ROOT = 0, PHASE_COUNT = 26 };

/* Of two that overlap, the outer one comes first. */
extern const Phase phases[PHASE_COUNT];

/* PHASE_COUNT for a pass that is not one of them, or NULL. */
size_t phase_of(const char *pass);
/* The part of `inner`'s time that `outer` holds, on the high side where that varies. */
double phase_part_inside(size_t inner, size_t outer);

#endif
