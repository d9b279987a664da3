#include "input/inputs.h"

#include "base/map.h"
#include "model/run_marker.h"
#include "model/stored.h"

/* The parts of one build must not hold one another. */
static bool check_distinct(const Inputs *inputs, const char *const *resolved, Error *error)
{
    Map seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->count; i++) {
        const char **first = map_get(&seen, text_of(resolved[i]), sizeof *first);
        ok = !*first || FAIL(error, "%s is the same as %s, and would be counted twice",
                             inputs->paths[i], *first);
        *first = inputs->paths[i];
    }
    for (size_t i = 0; ok && i < inputs->count; i++) {
        for (const char *slash = resolved[i]; ok && (slash = strchr(slash + 1, '/'));) {
            const char **outer =
                map_find(&seen, (Text){resolved[i], (size_t)(slash - resolved[i])});
            ok = !outer || FAIL(error, "%s lies inside %s, and would be counted twice",
                                inputs->paths[i], *outer);
        }
    }
    map_release(&seen);
    return ok;
}

/* `stats-merge out/run-*` looks like repetitions, and is not. */
static void warn_of_summed_runs(const Inputs *inputs)
{
    const char *first = NULL;
    unsigned first_number = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        const char *name = strstr(inputs->paths[i], RUN_PREFIX);
        unsigned number;
        if (!name || inputs->root || !run_number((Text){name, strcspn(name, "/.")}, &number))
            continue;
        if (first && number != first_number) {
            message_print("warning: %s and %s are added up as parts of one build; for repetitions, "
                          "name their parent or use --runs",
                          first, inputs->paths[i]);
            return;
        }
        first = inputs->paths[i];
        first_number = number;
    }
}

bool inputs_check(const Inputs *inputs, const char *const *resolved, Error *error)
{
    if (inputs->are_runs)
        return true;
    warn_of_summed_runs(inputs);
    return check_distinct(inputs, resolved, error);
}
