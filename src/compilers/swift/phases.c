/* How the Swift frontend's timers nest, which its stats do not say. */
#include "compilers/swift/swift.h"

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

enum { PHASE_ROOT = 0 };

enum { IMPORTS = PHASE_ROOT + 1, SEMA, SILGEN, SIL_OPTIMIZATION, IRGEN, STDLIB };

/* Of the type checker's parts: some bodies are checked only when SILGen asks for them, and most
 * after their declarations. */
#define PART_IN_SILGEN 0.15
#define PART_IN_DECLARATIONS 0.6

/* Going by the stacks of -profile-stats-events. Swift 6.0 has no timer for all of SILGen, and its
 * precheck-expr became precheck-target. */
static const Phase phases[] = {
    [PHASE_ROOT] = {"swift-frontend", PHASE_ROOT, PHASE_STAGE},
    [IMPORTS] = {"swift.parse-and-resolve-imports", PHASE_ROOT, PHASE_STAGE},
    [SEMA] = {"swift.perform-sema", PHASE_ROOT, PHASE_STAGE},
    [SILGEN] = {"swift.SILGen", PHASE_ROOT, PHASE_STAGE},
    [SIL_OPTIMIZATION] = {"swift.SIL optimization", PHASE_ROOT, PHASE_STAGE},
    [IRGEN] = {"swift.IRGen", PHASE_ROOT, PHASE_STAGE},

    [STDLIB] = {"swift.load-stdlib", PHASE_ROOT, PHASE_PART},
    {"swift.definite-init", PHASE_ROOT, PHASE_PART},
    {"swift.SIL verification, pre-optimization", PHASE_ROOT, PHASE_PART},
    {"swift.SIL verification, post-optimization", PHASE_ROOT, PHASE_PART},
    {"swift.Import resolution", IMPORTS, PHASE_PART},
    {"swift.SILGen-function", SILGEN, PHASE_PART},
    {"swift.Serialization, swiftmodule", SIL_OPTIMIZATION, PHASE_PART},
    {"swift.Serialization, swiftdoc", SIL_OPTIMIZATION, PHASE_PART},
    {"swift.Serialization, swiftsourceinfo", SIL_OPTIMIZATION, PHASE_PART},

    {"swift.Type checking and Semantic analysis", SEMA, PHASE_BULK},
    {"swift.typecheck-decl", SEMA, PHASE_BULK},
    {"swift.typecheck-stmt", SEMA, PHASE_BULK},
    {"swift.typecheck-expr", SEMA, PHASE_BULK},
    {"swift.typecheck-expr-pattern", SEMA, PHASE_ROAMING},
    {"swift.typecheck-for-each", SEMA, PHASE_ROAMING},
    {"swift.precheck-expr", SEMA, PHASE_ROAMING},
    {"swift.precheck-target", SEMA, PHASE_ROAMING},
    {"swift.build-rewrite-system", SEMA, PHASE_ROAMING},
    {"swift.import-clang-decl", SEMA, PHASE_ROAMING},
    {"swift.associated-type-inference", SEMA, PHASE_ROAMING},
};

static size_t phase_of(const char *pass)
{
    size_t phase = 0;
    while (phase < COUNT_OF(phases) && strcmp(phases[phase].pass, pass) != 0)
        phase++;
    return phase;
}

/* The outermost phase around it, short of the root; or the phase itself. */
static size_t stage_of(size_t phase)
{
    while (phases[phase].parent != PHASE_ROOT)
        phase = phases[phase].parent;
    return phase;
}

/* Whether `inner` is `outer`, or lies mostly inside it. */
static bool phase_is_within(size_t inner, size_t outer)
{
    while (inner > outer)
        inner = phases[inner].parent;
    return inner == outer;
}

static double part_inside(size_t inner, size_t outer)
{
    if (phases[inner].kind == PHASE_STAGE || phases[inner].kind == PHASE_PART)
        return phase_is_within(inner, outer);
    if (stage_of(outer) == SILGEN)
        return PART_IN_SILGEN;
    if (outer == phase_of("swift.typecheck-decl"))
        return PART_IN_DECLARATIONS;
    return outer == SEMA || phases[outer].kind == PHASE_BULK;
}

const Phases swift_phases = {COUNT_OF(phases), phase_of, part_inside};
