#include "replay/settled.h"

#include "base/parallel.h"
#include "judge/compare.h"
#include "read/load.h"

/* Two differences can agree by luck. */
enum { FEWEST_ROUNDS = 3 };

/* Work that was left out keeps the verdict open however many rounds there are. */
static bool is_settled(const Comparison *comparison)
{
    if (comparison->verdict != VERDICT_INCONCLUSIVE)
        return true;
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *row = &comparison->findings.items[i];
        if (row->is_whole && !row->is_secondary && row->basis != BASIS_NONE &&
            row->verdict == ROW_INCONCLUSIVE)
            return false;
    }
    return comparison->is_partial;
}

bool verdict_is_settled(const char *const directories[SIDE_COUNT], unsigned rounds)
{
    if (rounds < FEWEST_ROUNDS)
        return false;
    Policy policy = {0};
    Registry *registry = registry_new(&policy);
    Build builds[SIDE_COUNT];
    Comparison comparison = {0};
    CompareOptions options = COMPARE_DEFAULTS;
    Error error;
    bool ok = true;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        build_init(&builds[side], registry);
        ok = ok && build_load(&builds[side], &(Inputs){.paths = &directories[side], .count = 1},
                              &(LoadOptions){.threads = parallel_cores()}, &error);
    }
    ok = ok && compare_builds(builds, &options, &comparison, &error) && is_settled(&comparison);
    comparison_release(&comparison);
    build_release(&builds[OLD]);
    build_release(&builds[NEW]);
    registry_free(registry);
    return ok;
}
