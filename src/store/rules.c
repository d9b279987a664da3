#include "store/rules.h"

#include "base/csv_reader.h"

enum { RULE_PATTERN, RULE_MERGE, RULE_DIRECTION, RULE_THRESHOLD, RULE_GATE, RULE_COLUMN_COUNT };

static const char *const column_names[RULE_COLUMN_COUNT] = {
    [RULE_PATTERN] = "pattern",     [RULE_MERGE] = "merge", [RULE_DIRECTION] = "direction",
    [RULE_THRESHOLD] = "threshold", [RULE_GATE] = "gate",
};

typedef struct {
    Policy *policy;
    const char *path;
    int columns[RULE_COLUMN_COUNT];
    size_t width;
} Rules;

static bool is_header(const CsvRow *row)
{
    return csv_width(row) > 1 && csv_column(row, column_names[RULE_PATTERN]) >= 0;
}

static bool read_header(Rules *rules, const CsvRow *row)
{
    rules->width = csv_width(row);
    /* It may be for remarks, or it may be misspelt. */
    for (size_t column = 0; column < rules->width; column++)
        if (*row->fields[column] &&
            string_index(row->fields[column], column_names, RULE_COLUMN_COUNT) < 0)
            message_print("warning: %s:%zu: the column '%s' is ignored", row->source_name,
                          row->line, row->fields[column]);
    return csv_columns(row, column_names, RULE_COLUMN_COUNT, rules->columns);
}

static bool read_threshold(const CsvRow *row, const char *field, Amount *threshold)
{
    Buffer number = {0};
    buffer_add(&number, (Text){field, strlen(field) - string_ends_with(field, "%")});
    bool ok = csv_amount(row, number.bytes, threshold);
    buffer_release(&number);
    return ok && (*threshold >= 0 || *threshold == AMOUNT_ABSENT ||
                  csv_fail(row, "a threshold cannot be negative"));
}

static bool read_row(const CsvRow *row, void *context)
{
    /* After the empty one, in pairs of yes and no. */
    static const char *const gates[] = {"", "yes", "no", "true", "false", "1", "0"};
    Rules *rules = context;
    const int *columns = rules->columns;
    if (!rules->width)
        return read_header(rules, row);
    if (row->count > rules->width && !csv_check_width(row, rules->width))
        return false;

    int merge;
    int direction;
    int gate;
    Amount threshold;
    if (!csv_choice(row, columns[RULE_MERGE], merge_rule_names, MERGE_RULE_COUNT, &merge) ||
        !csv_choice(row, columns[RULE_DIRECTION], direction_names, DIRECTION_COUNT, &direction) ||
        !csv_choice(row, columns[RULE_GATE], gates, COUNT_OF(gates), &gate) ||
        !read_threshold(row, csv_text(row, columns[RULE_THRESHOLD]), &threshold))
        return false;
    const char *expression = csv_text(row, columns[RULE_PATTERN]);
    if (!*expression)
        return csv_fail(row, "a rule has no pattern; '.' matches everything");
    Pattern *pattern = pattern_new(expression, row->error);
    if (!pattern)
        return csv_fail(row, "%s", row->error->text);
    VECTOR_PUSH(rules->policy->rules,
                (Rule){pattern, (MergeRule)merge, (Direction)direction, threshold,
                       !gate      ? GATE_DEFAULT
                       : gate % 2 ? GATE_YES
                                  : GATE_NO,
                       rules->path, row->line});
    return true;
}

bool rules_read(const char *path, Policy *policy, Error *error)
{
    Source source = {0};
    CsvDialect dialect;
    Rules rules = {.policy = policy, .path = path};
    bool ok =
        source_open(&source, path, SOURCE_CAPACITY, error) &&
        (csv_find_header(&source, is_header, &dialect) ||
         FAIL(error,
              "%s:1: expected the header pattern,merge,direction,threshold,gate, saved as UTF-8",
              source.name)) &&
        csv_read(&source, &dialect, read_row, &rules, error);
    source_release(&source);
    return ok;
}
