/* Changes that leave text well formed. libFuzzer's own change bytes, which seldom gets past a
 * regular expression, and it cannot see into PCRE2 to learn what would. */
#include <stdint.h>
#include <stdlib.h>

#include "fuzz.h"

#define PICK(seed, array) ((array)[below(seed, COUNT_OF(array))])

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

/* The ends of our ranges, and of C's. */
static const char *const numbers[] = {"0",
                                      "1",
                                      "-1",
                                      "0.000000001",
                                      "1e-10",
                                      "1,5",
                                      "1.234",
                                      "1000000",
                                      "2147483648",
                                      "4294967296",
                                      "999999999999",
                                      "999999999999999",
                                      "999999999999999999",
                                      "9223372036854775807",
                                      "-9223372036854775808",
                                      "18446744073709551615",
                                      "99999999999999999999",
                                      "9e15",
                                      "9e21",
                                      "-9e21",
                                      "1e22",
                                      "1e400",
                                      "9999999999999999999999.9999999995"};
/* What has a meaning in our own files. */
static const char *const names[] = {
    "",         " ",       "total",  "job",         "other",   "time",        "self",
    "rss",      "calls",   "count",  "pass",        "module",  "file",        "run",
    "entity",   "metric",  "value",  "begin",       "end",     "entity-time", "time-samples",
    "time.n",   "time[s]", "failed", "failed-jobs", "skipped", "(all)",       "(profile)",
    "s",        "ms",      "B",      "GiB",         "1/s",     "/",           "\\",
    "\\/",      ";",       "'",      "'=",          "=",       "-",           ".",
    "\"",       "\\\"",    "\\n",    "\\t",         "\t",      "\r",          "\\x00",
    "\xc3\xa9", "\xe9",    "<&>",    "max",         "none"};

static size_t below(unsigned *seed, size_t limit)
{
    return (size_t)rand_r(seed) % limit;
}

typedef bool Class(char byte);

static bool is_of_number(char byte)
{
    return (byte >= '0' && byte <= '9') || byte == '.';
}

static bool is_of_name(char byte)
{
    return ((byte | ' ') >= 'a' && (byte | ' ') <= 'z') || byte == '-' || byte == '_';
}

static bool is_of_line(char byte)
{
    return byte != '\n';
}

/* A run of one class of bytes, from a random place on. */
static Text pick_run(Text text, Class *is_in, unsigned *seed)
{
    size_t start = below(seed, text.length);
    while (start < text.length && !is_in(text.bytes[start]))
        start++;
    size_t end = start;
    while (start && is_in(text.bytes[start - 1]))
        start--;
    while (end < text.length && is_in(text.bytes[end]))
        end++;
    return (Text){text.bytes + start, end - start};
}

static Text pick_line(Text text, unsigned *seed)
{
    Text line = pick_run(text, is_of_line, seed);
    line.length += line.bytes + line.length < text.bytes + text.length;
    return line;
}

/* Gives a part of the text, and sets what takes its place. */
static Text pick_change(Text text, unsigned *seed, Text *replacement)
{
    switch (below(seed, 6)) {
    case 0:
        *replacement = text_of(PICK(seed, numbers));
        return pick_run(text, is_of_number, seed);
    case 1:
        *replacement = pick_run(text, is_of_number, seed);
        return pick_run(text, is_of_number, seed);
    case 2:
        *replacement = text_of(PICK(seed, names));
        return pick_run(text, is_of_name, seed);
    case 3:
        *replacement = pick_run(text, is_of_name, seed);
        return pick_run(text, is_of_name, seed);
    case 4:
        *replacement = pick_line(text, seed);
        return (Text){pick_line(text, seed).bytes, 0};
    default:
        *replacement = text_of("");
        return pick_line(text, seed);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    if (!size || below(&seed, 5) < 2)
        return LLVMFuzzerMutate(data, size, most);
    Text text = {(const char *)data, size};
    Text replacement;
    Text part = pick_change(text, &seed, &replacement);
    size_t before = (size_t)(part.bytes - text.bytes);
    Buffer changed = {0};
    buffer_add(&changed, (Text){text.bytes, before});
    buffer_add(&changed, replacement);
    buffer_add(&changed, (Text){part.bytes + part.length, size - before - part.length});
    size = changed.length < most ? changed.length : most;
    memcpy(data, changed.bytes, size);
    buffer_release(&changed);
    return size;
}
