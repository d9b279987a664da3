/* Short texts: numbers, durations, conditions, paths, names, and a forge's headers. Nothing is
 * sent anywhere. */
#include <math.h>
#include <stdlib.h>

#include "base/csv_reader.h"
#include "base/path.h"
#include "fuzz.h"
#include "model/key.h"
#include "post/client.h"
#include "store/baseline.h"
#include "store/folded.h"
#include "swift-script/expression.h"

/* The C library reads the same digits, to 19 places. */
static bool try_number(const char *text)
{
    Amount amount;
    Amount again;
    if (!amount_parse(text, &amount))
        return false;
    long double expected = strtold(text, NULL);
    CHECK(amount_magnitude(amount) < AMOUNT_LIMIT);
    CHECK(fabsl(amount_to_real(amount) - expected) <= 5.0001e-10L + 1e-18L * fabsl(expected));
    CHECK(amount_parse(amount_format(amount).text, &again) && again == amount);
    return true;
}

static bool try_field(const char *text, char decimal_mark)
{
    Error error;
    Amount amount;
    CsvDialect dialect = {.decimal_mark = decimal_mark};
    CsvRow row = {.dialect = &dialect, .source_name = "", .error = &error};
    bool ok = csv_amount(&row, text, &amount);
    CHECK(!ok || amount == AMOUNT_ABSENT || amount_magnitude(amount) < AMOUNT_LIMIT);
    return ok;
}

static bool try_option(const char *text)
{
    Error error;
    Amount seconds;
    unsigned number;
    Keys keys = {0};
    bool is_duration = unit_parse_duration(text, &seconds);
    bool is_count = text_to_unsigned(text_of(text), 1, 1000000, &number);
    CHECK(!is_duration || (seconds >= 0 && seconds < AMOUNT_LIMIT));
    CHECK(!is_count || number == strtoul(text, NULL, 10));
    return keys_parse(text, &keys, &error) || is_duration || is_count;
}

static bool look_up(const char *name, long double *value, void *context, Error *error)
{
    (void)context;
    *value = (long double)strlen(name) - 1;
    return *name != '_' || FAIL(error, "unknown");
}

/* Brackets change nothing, but for the depth. */
static bool try_condition(const char *text, Arena *arena)
{
    Error error;
    long double value;
    long double again;
    if (!expression_evaluate(text, look_up, NULL, &value, &error))
        return false;
    CHECK(!isnan(value));
    if (expression_evaluate(arena_format(arena, "(%s)", text), look_up, NULL, &again, &error))
        CHECK(again == value);
    else
        CHECK(strstr(error.text, "nested"));
    return true;
}

static void try_name(const char *text, Arena *arena)
{
    Buffer written = {0};
    Buffer read = {0};
    folded_add_name(&written, text);
    folded_add_decoded(&read, buffer_text(&written));
    CHECK(string_is(buffer_string(&read), text));
    path_relative(&written, text_of(text), "/root");
    baseline_name_read(text, true, arena);
    baseline_name_spell("module", text, "time", UNIT_SECONDS, arena);
    buffer_release(&written);
    buffer_release(&read);
}

static bool try_headers(Text input)
{
    Error error;
    Client client = {0};
    Buffer next = {0};
    buffer_add_string(&client.url, "https://forge.invalid/comments");
    buffer_add(&client.reply.headers, input);
    bool has_next = client_next_page(&client, &next, &error) && next.length;
    CHECK(!has_next || (string_starts_with(next.bytes, "http") && !strpbrk(next.bytes, "\r\n")));
    buffer_release(&next);
    client_release(&client);
    return has_next;
}

bool fuzz_values(Text input, const char *name)
{
    (void)name;
    Arena arena = {0};
    const char *line = arena_copy(&arena, input.bytes, strcspn(input.bytes, "\n"));
    bool ok = try_number(line);
    ok |= try_field(line, ',');
    ok |= try_field(line, '\0');
    ok |= try_option(line);
    ok |= try_condition(line, &arena);
    ok |= try_headers(input);
    try_name(line, &arena);
    arena_release(&arena);
    return ok;
}
