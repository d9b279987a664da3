#include "model/policy.h"

#include <stdlib.h>

bool patterns_add(Patterns *patterns, const char *expression, Error *error)
{
    Pattern *pattern = pattern_new(expression, error);
    if (pattern)
        VECTOR_PUSH(*patterns, pattern);
    return pattern != NULL;
}

typedef struct {
    Text pass, pass_and_metric;
    bool failed;
    Error *error;
} Search;

static bool matches(Search *search, const Pattern *pattern)
{
    bool found = false;
    if (!pattern_search(pattern, search->pass, &found, search->error) ||
        (!found && !pattern_search(pattern, search->pass_and_metric, &found, search->error)))
        search->failed = true;
    return found;
}

static bool any_matches(Search *search, const Patterns *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (matches(search, patterns->items[i]))
            return true;
    return false;
}

static void apply_rule(const Rule *rule, Measure *measure)
{
    if (rule->merge)
        measure->traits.merge = rule->merge;
    if (rule->direction)
        measure->traits.direction = rule->direction;
    if (rule->threshold != AMOUNT_ABSENT)
        measure->threshold = rule->threshold;
    if (rule->gate)
        measure->gates = rule->gate == GATE_YES;
}

static Search search_in(const Measure *measure, Buffer *name, Error *error)
{
    buffer_add_string(name, measure->pass);
    buffer_add_char(name, '.');
    buffer_add_string(name, measure->metric);
    return (Search){text_of(measure->pass), buffer_text(name), false, error};
}

bool rule_matches(const Rule *rule, const Measure *measure)
{
    Buffer name = {0};
    Error unused;
    Search search = search_in(measure, &name, &unused);
    bool found = matches(&search, rule->pattern);
    buffer_release(&name);
    return found;
}

bool policy_apply(const Policy *policy, Measure *measure, Error *error)
{
    Buffer name = {0};
    Search search = search_in(measure, &name, error);

    measure->is_wanted = !(policy->excludes_timers && (measure->traits.flags & TRAIT_TIMER)) &&
                         (!policy->selected.count || any_matches(&search, &policy->selected)) &&
                         !any_matches(&search, &policy->excluded);
    measure->is_selected = measure->is_wanted || policy->defers_selection;
    measure->threshold = AMOUNT_ABSENT;
    measure->gates = true;
    for (size_t i = 0; i < policy->rules.count; i++)
        if (matches(&search, policy->rules.items[i].pattern))
            apply_rule(&policy->rules.items[i], measure);
    if (policy->gates.count && !any_matches(&search, &policy->gates))
        measure->gates = false;

    buffer_release(&name);
    return !search.failed;
}

bool policy_selects_module(const Policy *policy, const char *module)
{
    for (size_t i = 0; i < policy->modules.count; i++)
        if (string_is(policy->modules.items[i], module))
            return true;
    return !policy->modules.count;
}

static void describe(const Patterns *patterns, const char *verb, Buffer *out)
{
    for (size_t i = 0; i < patterns->count; i++)
        buffer_format(out, "%s%s %s", out->length ? "; " : "", verb,
                      pattern_expression(patterns->items[i]));
}

void policy_describe(const Policy *policy, Buffer *out)
{
    describe(&policy->selected, "select", out);
    describe(&policy->excluded, "exclude", out);
}

bool policy_filters_metrics(const Policy *policy)
{
    return policy->selected.count || policy->excluded.count || policy->excludes_timers;
}

static void patterns_release(Patterns *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        pattern_free(patterns->items[i]);
    free(patterns->items);
}

void policy_release(Policy *policy)
{
    patterns_release(&policy->selected);
    patterns_release(&policy->excluded);
    patterns_release(&policy->gates);
    for (size_t i = 0; i < policy->rules.count; i++)
        pattern_free(policy->rules.items[i].pattern);
    free(policy->rules.items);
    free(policy->modules.items);
    *policy = (Policy){0};
}
