/* --evaluate and --evaluate-delta. */
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "base/output.h"
#include "store/counter_key.h"
#include "swift-script/expression.h"
#include "swift-script/layout.h"

typedef struct {
    const Stat *stat;
    Quotient value;
} Variable;

typedef struct {
    const Request *request;
    bool is_of_deltas;
    VECTOR(Variable) variables;
} Namespace;

static void add_variable(Namespace *scope, const Stat *stat, Quotient value)
{
    if (!string_starts_with(stat->key, TIMER_PREFIX))
        VECTOR_PUSH(scope->variables, (Variable){stat, value});
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

/* The last word of a stat's name, and as many before it as `length` bytes hold. NULL if that would
 * split one. */
static const char *tail_of(const char *name, size_t length)
{
    if (strlen(name) < length)
        return NULL;
    const char *tail = name + strlen(name) - length;
    return tail == name || !is_word_byte(tail[-1]) ? tail : NULL;
}

/* Swift leaves out a counter that is zero, so the name of one cannot be told from a mistake,
 * unless some file has what was meant. */
static bool check_absent(const Namespace *scope, const char *name, Error *error)
{
    const Registry *registry = scope->request->registry;
    for (size_t i = 0; i < registry_series_count(registry); i++) {
        const char *key = registry_all_series(registry)[i]->stack;
        const char *tail = tail_of(key, strlen(name));
        bool is_selected;
        if (!tail || strcasecmp(tail, name) != 0)
            continue;
        if (!string_is(tail, name))
            return FAIL(error, "there is no %s; did you mean %s?", name, tail);
        if (string_starts_with(key, TIMER_PREFIX))
            return FAIL(error, "%s is a timer, and only counters can be evaluated", key);
        if (!selection_test(&scope->request->selection, key, &is_selected, error))
            return false;
        if (!is_selected)
            return FAIL(error, "the selection leaves out %s", key);
    }
    message_print("warning: no job reported %s, so it is 0", name);
    return true;
}

static bool look_up(const char *name, long double *value, void *context, Error *error)
{
    const Namespace *scope = context;
    const Stat *found = NULL;
    *value = 0;
    for (size_t i = 0; i < scope->variables.count; i++) {
        const Stat *stat = scope->variables.items[i].stat;
        Quotient own = scope->variables.items[i].value;
        const char *tail = tail_of(stat->name, strlen(name));
        if (!tail || !string_is(tail, name))
            continue;
        if (own.total == AMOUNT_ABSENT)
            return FAIL(error, "%s is a rate, and those of several jobs cannot be added", name);
        Amount whole = quotient_whole(own) / AMOUNT_ONE;
        long double number =
            whole * AMOUNT_ONE * own.divisor == own.total ? (long double)whole : quotient_real(own);
        if (found && number != *value)
            return FAIL(error, "%s could be %s or %s; write more of the name, or use --select-stat",
                        name, found->name, stat->name);
        found = stat;
        *value = number;
    }
    return found || check_absent(scope, name, error);
}

static void print_variables(FILE *out, const Namespace *scope)
{
    for (size_t i = 0; i < scope->variables.count; i++) {
        const Variable *variable = &scope->variables.items[i];
        const char *name = variable->stat->name;
        const char *word = name + strlen(name);
        while (word > name && is_word_byte(word[-1]))
            word--;
        if (*word && variable->value.total != AMOUNT_ABSENT)
            fprintf(out, "%s => %s\n", word,
                    scope->is_of_deltas ? amount_format(variable->value.total).text
                                        : layout_real(quotient_real(variable->value)).text);
    }
}

static int evaluate(Namespace *scope, Error *error)
{
    const char *text = scope->request->argument;
    const char *mode = scope->is_of_deltas ? "evaluate-delta" : "evaluate";
    Output output;
    if (!output_open(&output, NULL, error))
        return STATUS_TROUBLE;
    if (scope->request->is_verbose)
        print_variables(output.stream, scope);
    long double value;
    if (!expression_evaluate(text, look_up, scope, &value, error)) {
        error_format(error, "--%s '%.200s': %s", mode, text, error->text);
        output_discard(&output);
        return STATUS_TROUBLE;
    }
    if (value == 0)
        fprintf(output.stream, "%s condition failed: '%s'\n", mode, text);
    if (!output_commit(&output, error))
        return STATUS_TROUBLE;
    return value == 0 ? STATUS_REGRESSION : STATUS_OK;
}

int mode_evaluate(const Request *request, Error *error)
{
    Directory directory;
    Stats stats = {0};
    Namespace scope = {.request = request};
    bool ok = directory_load_settled(&directory, request, request->directories, error) &&
              stats_merge_all(&stats, &directory, request, error);
    directory_release(&directory);
    for (size_t i = 0; ok && i < stats.items.count; i++)
        add_variable(&scope, stats.items.items[i], stats.items.items[i]->value);
    int status = ok ? evaluate(&scope, error) : STATUS_TROUBLE;
    free(scope.variables.items);
    stats_release(&stats);
    return status;
}

static void add_delta(Namespace *scope, const Stat *stat, const Stats sides[SIDE_COUNT])
{
    const Stat *old = stats_find(&sides[OLD], stat->name);
    const Stat *new = stats_find(&sides[NEW], stat->name);
    bool is_absent =
        (old && old->value.total == AMOUNT_ABSENT) || (new && new->value.total == AMOUNT_ABSENT);
    Amount delta = is_absent ? AMOUNT_ABSENT : change_between(old, new, scope->request).delta;
    add_variable(scope, stat, (Quotient){delta, 1});
}

static int variable_order(const void *left, const void *right)
{
    return strcmp(((const Variable *)left)->stat->name, ((const Variable *)right)->stat->name);
}

int mode_evaluate_delta(const Request *request, Error *error)
{
    Changes changes;
    Namespace scope = {.request = request, .is_of_deltas = true};
    bool ok = changes_load(&changes, request, error);
    const Stats *sides = changes.sides;
    changes_warn(&changes);
    if (changes.doubtful_modules.count)
        message_print("warning: work may be missing on the new side, which lowers every delta");
    ok = ok && (sides[NEW].has_jobs || FAIL(error, "nothing to compare: no module is left"));
    for (Side side = OLD; ok && side < SIDE_COUNT; side++)
        for (size_t i = 0; i < sides[side].items.count; i++)
            if (side == OLD || !stats_find(&sides[OLD], sides[side].items.items[i]->name))
                add_delta(&scope, sides[side].items.items[i], sides);
    VECTOR_SORT(scope.variables, variable_order);
    int status = ok ? evaluate(&scope, error) : STATUS_TROUBLE;
    if (status == STATUS_OK && changes.has_new_failure)
        status = STATUS_REGRESSION;
    free(scope.variables.items);
    changes_release(&changes);
    return status;
}
