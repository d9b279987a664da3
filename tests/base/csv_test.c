/* The quick ways through a line of CSV must give what libcsv gives. */
#include <csv.h>

#include "../support/support.h"
#include "base/csv_plain.h"
#include "base/csv_similar.h"

#define PICK(seed, choices) ((choices)[random_below(seed, COUNT_OF(choices))])

static const char delimiters[] = {',', ';', '\t'};

/* Mostly plain, and of every length around a few blocks. */
static void add_line(Buffer *text, uint64_t *seed, char delimiter)
{
    static const char odd[] = {' ',  ' ',  ' ',    '\t',   '"', '\r',
                               '\0', '\1', '\x7f', '\xff', ',', ';'};
    static const char *const endings[] = {"\n", "\n", "\n", "\r\n", "\r", ""};
    uint32_t length = random_below(seed, 50) ? random_below(seed, 200)
                                             : CSV_PLAIN_LONGEST - 4 + random_below(seed, 8);
    uint32_t field_length = 1 + random_below(seed, 12);
    for (uint32_t i = 0; i < length; i++) {
        if (!random_below(seed, length + 8))
            buffer_add_char(text, PICK(seed, odd));
        else if (!random_below(seed, field_length))
            buffer_add_char(text, delimiter);
        else
            buffer_add_char(text, (char)('a' + random_below(seed, 26)));
    }
    buffer_add_string(text, PICK(seed, endings));
}

static void add_field(void *bytes, size_t length, void *fields)
{
    buffer_add(fields, (Text){length ? bytes : "", length});
    buffer_add_char(fields, '\0');
}

static void add_row_end(int terminator, void *fields)
{
    (void)terminator;
    buffer_add_char(fields, '\n');
}

static int is_space(unsigned char byte)
{
    return byte == ' ';
}

static void check_against_libcsv(Text line, char delimiter, const PlainRow *row)
{
    Buffer ours = {0};
    Buffer theirs = {0};
    for (size_t i = 0; i < row->count; i++) {
        assert_ptr_equal(row->fields[i] + strlen(row->fields[i]) + 1, row->fields[i + 1]);
        buffer_add(&ours, (Text){row->fields[i], strlen(row->fields[i]) + 1});
    }
    buffer_add_char(&ours, '\n');
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)delimiter);
    if (delimiter == '\t')
        csv_set_space_func(&parser, is_space);
    assert_int_equal(csv_parse(&parser, line.bytes, line.length, add_field, add_row_end, &theirs),
                     line.length);
    csv_free(&parser);
    /* libcsv gives no row for an empty line. */
    if (row->count > 1 || *row->fields[0])
        assert_true(text_equals(buffer_text(&ours), buffer_text(&theirs)));
    else
        assert_int_equal(theirs.length, 0);
    buffer_release(&ours);
    buffer_release(&theirs);
}

TEST(a_plain_line_splits_as_libcsv_splits_it)
{
    static const char padding[SOURCE_PADDING];
    enum { LINES = 50000 };
    uint64_t seed = 1;
    size_t plain_count = 0;
    Buffer text = {0};
    for (int i = 0; i < LINES; i++) {
        char delimiter = PICK(&seed, delimiters);
        buffer_truncate(&text, 0);
        add_line(&text, &seed, delimiter);
        add_line(&text, &seed, delimiter);
        buffer_add(&text, (Text){padding, sizeof padding});
        PlainRow row;
        size_t length = csv_plain_split(text.bytes, delimiter, &row);
        if (length)
            check_against_libcsv((Text){text.bytes, length}, delimiter, &row);
        plain_count += length > 0;
    }
    assert_in_range(plain_count, LINES / 4, LINES * 3 / 4);
    buffer_release(&text);
}

/* Rows of a job, a name, a number and a note. */
enum { NAME_COLUMN = 1, NUMBER_COLUMN, NOTE_COLUMN, WIDTH };

typedef struct {
    Buffer text;
    size_t lines_taken;
} Transcript;

static void add_row(Transcript *transcript, const CsvRow *row, size_t line, const char *number)
{
    buffer_format(&transcript->text, "%zu %d", line, row->ends_in_newline);
    for (size_t i = 0; i < row->count; i++)
        buffer_format(&transcript->text, "|%s", i == NUMBER_COLUMN ? number : row->fields[i]);
    buffer_add_char(&transcript->text, '\n');
}

static bool transcribe(const CsvRow *row, void *context)
{
    Transcript *transcript = context;
    const char *field = row->count > NUMBER_COLUMN ? row->fields[NUMBER_COLUMN] : "";
    Amount number;
    add_row(transcript, row, row->line,
            amount_parse(field, &number) ? amount_format(number).text : field);
    CsvSimilar similar;
    Text names;
    if (row->count < WIDTH || !csv_similar_init(&similar, row, NAME_COLUMN, NUMBER_COLUMN, &names))
        return true;
    for (size_t line = row->line + 1; csv_similar_take(&similar, names, &number); line++) {
        add_row(transcript, row, line, amount_format(number).text);
        transcript->lines_taken++;
    }
    return true;
}

static void read_text(Transcript *transcript, Text text, size_t read_size)
{
    static const CsvDialect dialect = {.delimiter = ',', .decimal_mark = '.'};
    Source source = {0};
    Error error;
    buffer_truncate(&transcript->text, 0);
    open_bytes(&source, text, read_size);
    if (!csv_read(&source, &dialect, transcribe, transcript, &error))
        buffer_add_string(&transcript->text, error.text);
    source_release(&source);
}

static void add_similar_line(Buffer *text, uint64_t *seed)
{
    static const char *const usual[] = {"job", ",", "a name", ",", "1.5", ",", "note", "\n"};
    static const char *const odd[] = {"",
                                      "0",
                                      "-2",
                                      "+.5",
                                      "1e3",
                                      "1e",
                                      "1e40",
                                      "1.5 ",
                                      " 7",
                                      "x",
                                      ",",
                                      "\n",
                                      "\r\n",
                                      "\r",
                                      "\"",
                                      "\"a,b\"",
                                      "\"a\njob,a name,1,note\n\""};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        buffer_add_string(text, random_below(seed, i == 4 ? 3 : 40) ? usual[i] : PICK(seed, odd));
}

/* Read a byte at a time, no line is ever whole in the window, so libcsv gets them all. */
TEST(rows_line_numbers_and_errors_are_those_of_libcsv)
{
    uint64_t seed = 2;
    Buffer text = {0};
    Transcript slow = {0};
    Transcript quick = {0};
    for (int i = 0; i < 1000; i++) {
        buffer_truncate(&text, 0);
        for (int line = 0; line < 12; line++)
            add_similar_line(&text, &seed);
        read_text(&slow, buffer_text(&text), 1);
        read_text(&quick, buffer_text(&text), i % 2 ? 0 : 2 + random_below(&seed, 100));
        assert_string_equal(buffer_string(&quick.text), buffer_string(&slow.text));
    }
    assert_int_equal(slow.lines_taken, 0);
    assert_true(quick.lines_taken > 1000);
    buffer_release(&text);
    buffer_release(&slow.text);
    buffer_release(&quick.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_line_splits_as_libcsv_splits_it),
        cmocka_unit_test(rows_line_numbers_and_errors_are_those_of_libcsv),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
