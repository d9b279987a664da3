#include "read/problems.h"

#include <stdlib.h>

#include "base/text.h"

enum { MOST_PROBLEMS_SHOWN = 20 };

static int problem_order(const void *left, const void *right)
{
    const Problem *a = left;
    const Problem *b = right;
    return a->severity == b->severity ? ORDER(a->file, b->file) : ORDER(b->severity, a->severity);
}

bool problems_report(Problems *problems, bool keeps_going, bool has_warned, Error *error)
{
    VECTOR_SORT(*problems, problem_order);
    if (problems->count && problems->items[0].severity == PROBLEM_FATAL)
        return FAIL(error, "%s", problems->items[0].text);
    if (has_warned && problems->count && problems->items[0].severity == PROBLEM_WARNING)
        return true;
    size_t damaged = 0;
    for (size_t i = 0; i < problems->count; i++) {
        bool is_damage = problems->items[i].severity == PROBLEM_DAMAGE;
        damaged += is_damage;
        if (i < MOST_PROBLEMS_SHOWN)
            message_print("%s%s",
                          !is_damage    ? "warning: "
                          : keeps_going ? "warning: skipped "
                                        : "",
                          problems->items[i].text);
    }
    if (problems->count > MOST_PROBLEMS_SHOWN)
        message_print("and %zu more", problems->count - MOST_PROBLEMS_SHOWN);
    return !damaged || keeps_going ||
           FAIL(error, "%zu file%s could not be used; --keep-going skips and lists such files",
                damaged, text_plural(damaged));
}
