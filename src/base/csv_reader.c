#include "base/csv_reader.h"

#include <csv.h>
#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>

#include "base/csv_plain.h"
#include "base/memory.h"
#include "base/pattern.h"

#define DIGITS "0123456789"

enum {
    MOST_TITLE_LINES = 20,
    MOST_TITLE_FIELDS = 4,
    MOST_FIELDS = 100000,
    LONGEST_ROW = 256 << 20
};

typedef struct {
    struct csv_parser parser;
    CsvVisitor *visit;
    void *context;
    CsvRow row;
    Buffer bytes; /* the row's fields, each terminated */
    VECTOR(size_t) starts;
    VECTOR(const char *) fields;
    size_t line, row_length;
    bool stopped;
} Parse;

bool csv_fail(const CsvRow *row, const char *format, ...)
{
    char problem[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    return FAIL(row->error, "%s:%zu: %s", row->source_name, row->line, problem);
}

static void stop(Parse *parse, const char *problem)
{
    if (!parse->stopped)
        csv_fail(&parse->row, "%s", problem);
    parse->stopped = true;
}

static void on_field(void *bytes, size_t length, void *context)
{
    Parse *parse = context;
    if (parse->starts.count == MOST_FIELDS)
        stop(parse, "a row has more than 100,000 fields");
    if (parse->stopped)
        return;
    VECTOR_PUSH(parse->starts, parse->bytes.length);
    buffer_add(&parse->bytes, (Text){length ? bytes : "", length + 1});
}

static void visit_row(Parse *parse, const char *const *fields, size_t count, bool ends_in_newline)
{
    bool is_blank = (size_t)(fields[count] - fields[0]) == count;
    if (is_blank)
        return;
    parse->row.fields = fields;
    parse->row.count = count;
    parse->row.ends_in_newline = ends_in_newline;
    parse->stopped = !parse->visit(&parse->row, parse->context);
}

static void on_row(int terminator, void *context)
{
    Parse *parse = context;
    size_t count = parse->starts.count;
    if (!parse->stopped && count) {
        VECTOR_RESERVE(parse->fields, count + 1);
        for (size_t i = 0; i < count; i++)
            parse->fields.items[i] = parse->bytes.bytes + parse->starts.items[i];
        parse->fields.items[count] = parse->bytes.bytes + parse->bytes.length;
        visit_row(parse, parse->fields.items, count, terminator != -1);
    }
    buffer_truncate(&parse->bytes, 0);
    parse->starts.count = 0;
    parse->row_length = 0;
}

static int is_space(unsigned char byte)
{
    return byte == ' ';
}

static void parse_init(Parse *parse, const CsvDialect *dialect, const char *name, Error *error)
{
    *parse = (Parse){.row = {.dialect = dialect, .source_name = name, .error = error, .line = 1},
                     .line = 1};
    csv_init(&parse->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    csv_set_delim(&parse->parser, (unsigned char)dialect->delimiter);
    if (dialect->delimiter == '\t')
        csv_set_space_func(&parse->parser, is_space);
    if (dialect->unquoted)
        csv_set_quote(&parse->parser, '\0');
}

static void feed(Parse *parse, Text line)
{
    /* libcsv's buffer grows by a fixed step, which is quadratic where realloc copies. */
    csv_set_blk_size(&parse->parser, 128 + parse->row_length);
    if (csv_parse(&parse->parser, line.bytes, line.length, on_field, on_row, parse) == line.length)
        return;
    if (csv_error(&parse->parser) != CSV_EPARSE)
        memory_check(NULL);
    stop(parse, "a stray double quote: quote the whole field, and double the quotes inside it");
}

/* libcsv counts no lines, so it is given at most one at a time. */
static void parse_line(Parse *parse, Text line)
{
    if (!parse->row_length) {
        if (*line.bytes <= ' ' && strspn(line.bytes, " \r\n") >= line.length)
            return;
        parse->row.line = parse->line;
    }
    parse->row_length += line.length;
    if (!line.bytes[line.length - 1])
        stop(parse, "a NUL byte: the file is damaged, or is not saved as UTF-8");
    else if (parse->row_length > LONGEST_ROW)
        stop(parse, "a row is longer than 256 MiB");
    else
        feed(parse, line);
}

static bool parse_finish(Parse *parse)
{
    if (!parse->stopped && csv_fini(&parse->parser, on_field, on_row, parse) != 0)
        stop(parse, "cut short: a quoted field is never closed");
    csv_free(&parse->parser);
    buffer_release(&parse->bytes);
    free(parse->starts.items);
    free(parse->fields.items);
    return !parse->stopped;
}

/* The line that begins at `offset`, with its ending: LF, CRLF, a lone CR, or a NUL. */
static Text line_at(const Source *source, size_t offset)
{
    const char *start = source->bytes + offset;
    const char *end = start + strcspn(start, "\r\n");
    end += end[0] == '\r' && end[1] == '\n';
    end += end < source->bytes + source->length;
    return (Text){start, (size_t)(end - start)};
}

/* Gives the length of the line and of those that its visitor took; 0 if the line is not plain. */
static size_t read_plain_line(Parse *parse, const Source *source, size_t offset)
{
    const char *start = source->bytes + offset;
    PlainRow plain;
    size_t length = csv_plain_split(start, parse->row.dialect->delimiter, &plain);
    if (!length)
        return 0;
    CsvAhead ahead = {{start, length}, start + length, source->bytes + source->length, 0};
    parse->row.line = parse->line;
    parse->row.ahead = &ahead;
    visit_row(parse, plain.fields, plain.count, true);
    parse->row.ahead = NULL;
    parse->line += ahead.lines_taken;
    return (size_t)(ahead.next - start);
}

/* Gives how many bytes it read. */
static size_t read_line(Parse *parse, const Source *source, size_t offset)
{
    if (parse->line < parse->row.dialect->header_line)
        return line_at(source, offset).length;
    /* libcsv must finish a row that it has begun. */
    size_t length = parse->row_length ? 0 : read_plain_line(parse, source, offset);
    if (length)
        return length;
    Text line = line_at(source, offset);
    parse_line(parse, line);
    return line.length;
}

bool csv_read(Source *source, const CsvDialect *dialect, CsvVisitor *visit, void *context,
              Error *error)
{
    Parse parse;
    parse_init(&parse, dialect, source->name, error);
    parse.visit = visit;
    parse.context = context;
    for (char last = '\0'; source->length && !parse.stopped;) {
        /* A CRLF may be split between two windows. */
        if (last == '\r' && source->bytes[0] == '\n')
            parse.line--;
        for (size_t offset = 0; offset < source->length && !parse.stopped;) {
            offset += read_line(&parse, source, offset);
            last = source->bytes[offset - 1];
            parse.line += last == '\n' || last == '\r';
        }
        if (source->at_end || parse.stopped)
            break;
        source_next_window(source);
    }
    bool ok = parse_finish(&parse);
    return source_check(source, error) && ok;
}

typedef struct {
    bool (*is_header)(const CsvRow *);
    bool found;
    size_t widest_title;
} HeaderSearch;

static bool test_header(const CsvRow *row, void *context)
{
    HeaderSearch *search = context;
    /* A line as wide as the table is a row of it, and must not be dropped as a title. */
    size_t width = csv_width(row);
    search->found = search->widest_title < width && search->widest_title <= MOST_TITLE_FIELDS &&
                    search->is_header(row);
    search->widest_title = width > search->widest_title ? width : search->widest_title;
    return true;
}

static bool window_has(const Source *source, const char *expression)
{
    Pattern *pattern = pattern_new_builtin(expression);
    bool found = pattern_capture(pattern, source_window(source), NULL, 0);
    pattern_free(pattern);
    return found;
}

/* A whole field whose `mark` cannot be a thousands separator. It may end in a unit. */
#define DECIMAL_FIELD(mark)                                                  \
    "(?m)[;\\t][ \"]*-?(?![1-9]\\d{0,2}" mark "\\d{3}(?!\\d|[eE]))\\d+" mark \
    "\\d+([eE][-+]?\\d+)?(?: ?(?:[mun]?s|[kKMG]?i?B))?[ \"%]*([;\\t\\r]|$)"

static char decimal_mark(const Source *source, char delimiter)
{
    if (delimiter == ',')
        return '.';
    if (window_has(source, DECIMAL_FIELD(",")))
        return ',';
    return window_has(source, DECIMAL_FIELD("\\.")) ? '.' : '\0';
}

/* A line, and those after it that a quoted field runs on into. */
static Text row_from(const Source *source, Text line)
{
    const char *end = source->bytes + source->length;
    bool is_quoted = false;
    for (size_t i = 0; i < line.length; i++) {
        is_quoted ^= line.bytes[i] == '"';
        if (is_quoted && i + 1 == line.length && line.bytes + line.length < end)
            line.length +=
                line_at(source, (size_t)(line.bytes + line.length - source->bytes)).length;
    }
    return line;
}

bool csv_find_header(Source *source, bool (*is_header)(const CsvRow *), CsvDialect *dialect)
{
    static const char delimiters[] = {',', ';', '\t'};
    HeaderSearch searches[COUNT_OF(delimiters)] = {0};
    source_fill(source, SOURCE_CAPACITY);
    size_t offset = 0;
    for (size_t number = 1; number <= MOST_TITLE_LINES + 1 && offset < source->length; number++) {
        Text line = line_at(source, offset);
        offset += line.length;
        for (size_t i = 0; i < COUNT_OF(delimiters); i++) {
            *dialect = (CsvDialect){.delimiter = delimiters[i], .header_line = number};
            searches[i].is_header = is_header;
            Error ignored;
            Parse parse;
            parse_init(&parse, dialect, source->name, &ignored);
            parse.visit = test_header;
            parse.context = &searches[i];
            parse_line(&parse, row_from(source, line));
            parse_finish(&parse);
            if (searches[i].found) {
                dialect->decimal_mark = decimal_mark(source, delimiters[i]);
                return true;
            }
        }
    }
    return false;
}

static int column_from(const CsvRow *header, const char *name, size_t first)
{
    for (size_t i = first; i < header->count; i++) {
        Text field = text_trimmed(text_of(header->fields[i]));
        if (field.length == strlen(name) && strncasecmp(field.bytes, name, field.length) == 0)
            return (int)i;
    }
    return -1;
}

int csv_column(const CsvRow *header, const char *name)
{
    return column_from(header, name, 0);
}

bool csv_has_columns(const CsvRow *header, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (csv_column(header, names[i]) < 0)
            return false;
    return true;
}

bool csv_columns(const CsvRow *header, const char *const *names, size_t count, int *columns)
{
    for (size_t i = 0; i < count; i++) {
        columns[i] = csv_column(header, names[i]);
        if (columns[i] >= 0 && column_from(header, names[i], (size_t)columns[i] + 1) >= 0)
            return csv_fail(header, "the column '%s' is there twice", names[i]);
    }
    return true;
}

size_t csv_width(const CsvRow *row)
{
    size_t width = row->count;
    while (width && !*row->fields[width - 1])
        width--;
    return width;
}

bool csv_check_width(const CsvRow *row, size_t width)
{
    if (row->count == width || (row->count > width && csv_width(row) <= width))
        return true;
    bool is_cut = row->count < width && !row->ends_in_newline;
    return csv_fail(row, "%sexpected %zu fields, found %zu", is_cut ? "cut short: " : "", width,
                    row->count);
}

bool csv_choice(const CsvRow *row, int column, const char *const *names, size_t count, int *index)
{
    const char *text = csv_text(row, column);
    *index = !*text && !*names[0] ? 0 : string_index(text, names, count);
    if (*index >= 0)
        return true;
    Buffer choices = {0};
    buffer_add_list(&choices, names, count);
    csv_fail(row, "'%.40s' is not one of %s", text, buffer_string(&choices));
    buffer_release(&choices);
    return false;
}

/* The length of the thousands separator at `at`, if three digits and no more follow it. */
static size_t separator_length(const char *at)
{
    static const char *const separators[] = {",", ".", " ", "\u00a0", "\u202f"};
    for (size_t i = 0; i < COUNT_OF(separators); i++)
        if (string_starts_with(at, separators[i]) &&
            strspn(at + strlen(separators[i]), DIGITS) == 3)
            return strlen(separators[i]);
    return 0;
}

/* Takes the separators out of 1,234,567 or 1.234,5. A lone 1.234 or 1,234 is a thousand in some
 * places and about one in others: that is left, and gives false. */
static bool ungroup(char *number)
{
    char *first = number + (*number == '-');
    char *at = first + strspn(first, DIGITS);
    size_t length =
        *at && *first != '0' && at > first && at - first <= 3 ? separator_length(at) : 0;
    if (!length)
        return true;
    char separator = *at;
    if ((separator == '.' || separator == ',') && at[4] != '.' && at[4] != ',')
        return at[4] != '\0';
    for (; *at == separator && separator_length(at) == length; at += 3)
        memmove(at, at + length, strlen(at + length) + 1);
    /* The separator cannot be the decimal mark too. */
    if (*at == separator)
        *at = '?';
    return true;
}

bool csv_amount(const CsvRow *row, const char *field, Amount *amount)
{
    if (row->dialect->decimal_mark == '.' && amount_parse(field, amount))
        return true;
    char number[128] = "";
    Text text = text_trimmed(text_of(field));
    *amount = AMOUNT_ABSENT;
    if (!text.length)
        return true;
    if (text.length < sizeof number)
        memcpy(number, text.bytes, text.length);
    bool is_plain = ungroup(number);
    char *mark = strpbrk(number, ".,");
    bool is_ambiguous = !is_plain && mark && *mark != row->dialect->decimal_mark;
    if (mark)
        *mark = '.';
    if (!amount_parse(number, amount))
        return csv_fail(row, "expected a plain number, found '%.40s'", field);
    return !is_ambiguous ||
           csv_fail(row,
                    "'%s' could have decimals or a thousands separator; save the file with "
                    "commas between fields, decimal points and no thousands separators",
                    field);
}
