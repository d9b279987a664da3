/* Paths, maps, patterns, escaping, and CSV in and out. */
#include "../support/support.h"

#include "base/csv_reader.h"
#include "base/csv_writer.h"
#include "base/escape.h"
#include "base/json.h"
#include "base/map.h"
#include "base/path.h"
#include "base/words.h"

TEST(paths_are_spelled_one_way)
{
    static const char *const cases[][3] = {
        {"./lib//a.ml", NULL, "lib/a.ml"},
        {"/ci/old/src/../inc/a.h", "/ci/old", "inc/a.h"},
        {"/ci/older/a.h", "/ci/old", "/ci/older/a.h"},
        {"../../a.h", NULL, "../../a.h"},
        {"/usr/../a.h", NULL, "/a.h"},
        {"C:\\src\\app\\a.h", "C:/src", "app/a.h"},
        {"/a.h", "/", "a.h"},
    };
    Buffer path = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        path_relative(&path, text_of(cases[i][0]), cases[i][1]);
        assert_string_equal(path.bytes, cases[i][2]);
    }
    buffer_release(&path);
}

TEST(a_map_keeps_its_values_as_it_grows)
{
    enum { KEYS = 5000 };
    Map map = {0};
    char key[64];
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < KEYS; i++) {
            snprintf(key, sizeof key, "%*d", i % 40, i);
            int *value = map_get(&map, text_of(key), sizeof *value);
            assert_int_equal(*value, pass ? i : 0);
            *value = i;
        }
    }
    assert_int_equal(map.count, KEYS);
    assert_null(map_find(&map, text_of("absent")));
    map_release(&map);
}

static bool describe_row(const CsvRow *row, void *description)
{
    buffer_format(description, "%zu:", row->line);
    for (size_t i = 0; i < row->count; i++)
        buffer_format(description, "<%s>", csv_text(row, (int)i));
    return true;
}

static void expect_rows(Text csv, const char *expected)
{
    Source source = {0};
    Buffer found = {0};
    for (size_t read_size = 1; read_size <= csv.length; read_size++) {
        Error error;
        buffer_truncate(&found, 0);
        open_bytes(&source, csv, read_size);
        if (!csv_read(&source, &(CsvDialect){.delimiter = ','}, describe_row, &found, &error))
            buffer_add_string(&found, error.text);
        source_close(&source);
        assert_string_equal(buffer_string(&found), expected);
    }
    buffer_release(&found);
    source_release(&source);
}

TEST(csv_lines_are_counted_at_every_boundary)
{
    expect_rows(text_of("a,b\r\n\r\n  \r\n\"two\r\n\r\nlines\", c \r\n,\r\nd,e\rf,"),
                "1:<a><b>4:<two\r\n\r\nlines><c>8:<d><e>9:<f><>");
    expect_rows(text_of("a\n\"open\nb\n"),
                "1:<a>standard input:2: cut short: a quoted field is never closed");
}

TEST(csv_text_reads_back_unchanged)
{
    static const char *const names[] = {"=1+1",    "'=x",      "'plain",     "-pp",
                                        "a,\"b\"", " padded ", "two\nlines", "@sum"};
    char *written;
    size_t length;
    CsvWriter writer;
    FILE *out = open_memstream(&written, &length);
    csv_writer_init(&writer, out, ',');
    csv_put_texts(&writer, names, COUNT_OF(names));
    csv_end_row(&writer);
    csv_writer_release(&writer);
    fclose(out);
    assert_string_equal(
        written, "'=1+1,''=x,'plain,'-pp,\"a,\"\"b\"\"\",\" padded \",\"two\nlines\",'@sum\n");
    expect_rows(text_of(written),
                "1:<=1+1><'=x><'plain><-pp><a,\"b\">< padded ><two\nlines><@sum>");
    free(written);
}

TEST(a_pattern_may_be_long)
{
#define LONG "-fan-option-whose-name-is-longer-than-any-that-a-compiler-has-today="
    assert_true(word_matches(LONG "1", "-o " LONG "*"));
    assert_false(word_matches(LONG "1", "-o " LONG "2*"));
}

TEST(text_stays_text_in_a_page_and_a_url)
{
    Buffer out = {0};
    escape_html(&out, "<a b='c'>&\"\n\u00e9\xef\xbf\xbf");
    assert_string_equal(out.bytes, "&#60;a b=&#39;c&#39;&#62;&#38;&#34;\\x0a\u00e9&#xfffd;");
    buffer_truncate(&out, 0);
    escape_url(&out, text_of("a b/c?\u00e9~%"), "/");
    assert_string_equal(out.bytes, "a%20b/c%3F%C3%A9~%25");
    buffer_release(&out);
}

TEST(json_cannot_end_its_script)
{
    char *written;
    size_t length;
    FILE *out = open_memstream(&written, &length);
    json_put_script_string(out, "</script>\"\xff");
    json_put_script_value(out, json_pack("{ss}", "<!--", "<"));
    fclose(out);
    assert_string_equal(written, "\"\\u003c/script>\\\"\\\\xff\"{\"\\u003c!--\":\"\\u003c\"}");
    free(written);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_spelled_one_way),
        cmocka_unit_test(a_map_keeps_its_values_as_it_grows),
        cmocka_unit_test(csv_lines_are_counted_at_every_boundary),
        cmocka_unit_test(csv_text_reads_back_unchanged),
        cmocka_unit_test(a_pattern_may_be_long),
        cmocka_unit_test(text_stays_text_in_a_page_and_a_url),
        cmocka_unit_test(json_cannot_end_its_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
