#include "base/scanner.h"

#include <stdarg.h>

enum { LONGEST_ESCAPE = sizeof "\\ud83d\\ude00" - 1, LONGEST_QUOTE = 24 };

/* Where a failed scanner points, so that every inline case falls through to a slow one. */
static const char nothing[SOURCE_PADDING];

void scanner_init(Scanner *scanner, Source *source, Error *error)
{
    *scanner = (Scanner){.at = source->bytes, .source = source, .error = error};
}

void scanner_release(Scanner *scanner)
{
    buffer_release(&scanner->decoded);
}

bool scanner_fail(Scanner *scanner, const char *format, ...)
{
    if (!scanner->failed) {
        char problem[512];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(problem, sizeof problem, format, arguments);
        va_end(arguments);
        source_error(scanner->source, scanner->at, problem, scanner->error);
    }
    scanner->failed = true;
    scanner->at = nothing;
    return false;
}

static size_t bytes_left(const Scanner *scanner)
{
    const Source *source = scanner->source;
    return scanner->failed ? 0 : source->length - (size_t)(scanner->at - source->bytes);
}

/* Brings `count` bytes into the window, or all that are left. */
static void look_ahead(Scanner *scanner, size_t count)
{
    Source *source = scanner->source;
    if (bytes_left(scanner) >= count || source->at_end || scanner->failed)
        return;
    source_drop(source, (size_t)(scanner->at - source->bytes));
    source_fill(source, count);
    scanner->at = source->bytes;
}

static bool fail_expecting(Scanner *scanner, const char *expected)
{
    look_ahead(scanner, LONGEST_QUOTE);
    const char *at = scanner->at;
    if (!bytes_left(scanner))
        return scanner_fail(scanner, "cut short: expected %s", expected);
    int length = 0;
    while (length < LONGEST_QUOTE && (signed char)at[length] >= ' ' &&
           (!length || at[length] != ','))
        length++;
    if (!length)
        return scanner_fail(scanner, "expected %s, found the byte 0x%02x", expected,
                            (unsigned char)*at);
    return scanner_fail(scanner, "expected %s, found '%.*s'", expected, length, at);
}

char scanner_peek(Scanner *scanner)
{
    for (;; scanner->at++) {
        if (!*scanner->at)
            look_ahead(scanner, 1);
        char byte = *scanner->at;
        if (byte != ' ' && byte != '\t' && byte != '\n' && byte != '\r')
            return byte;
    }
}

bool scanner_at_end(Scanner *scanner)
{
    return !scanner_peek(scanner) && !bytes_left(scanner);
}

bool scanner_finish(Scanner *scanner)
{
    if (!scanner_at_end(scanner) || scanner->source->read_errno)
        fail_expecting(scanner, "the end of the file");
    return !scanner->failed;
}

static bool take(Scanner *scanner, char byte)
{
    bool found = scanner_peek(scanner) == byte;
    scanner->at += found;
    return found;
}

bool scanner_enter_slowly(Scanner *scanner, char bracket)
{
    scanner->at_first = true;
    return take(scanner, bracket) || fail_expecting(scanner, bracket == '{' ? "'{'" : "'['");
}

bool scanner_item_slowly(Scanner *scanner, char closing)
{
    bool at_first = scanner->at_first;
    scanner->at_first = false;
    if (take(scanner, closing) || scanner->failed)
        return false;
    return at_first || take(scanner, ',') ||
           fail_expecting(scanner, closing == '}' ? "',' or '}'" : "',' or ']'");
}

bool scanner_key_slowly(Scanner *scanner, Text *key)
{
    return scanner_item_slowly(scanner, '}') && scanner_string_slowly(scanner, key) &&
           (take(scanner, ':') || fail_expecting(scanner, "':'"));
}

/* The code unit of the \uXXXX at `at`, or -1. */
static long code_unit(const char *at)
{
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    long unit = 0;
    for (int i = 2; i < 6; i++) {
        const char *digit = at[i] ? strchr(digits, at[i]) : NULL;
        if (!digit)
            return -1;
        unit = unit * 16 + (digit - digits) % 16;
    }
    return unit;
}

static void add_code_point(Buffer *buffer, long code)
{
    static const int leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_add_char(buffer, (char)(leads[following] | code >> 6 * following));
    while (following--)
        buffer_add_char(buffer, (char)(0x80 | (code >> 6 * following & 0x3f)));
}

/* These two add one character to the decoded string, and give its length in the input; 0 if it
 * is not valid. */
static size_t decode_escape(Buffer *decoded, const char *at)
{
    static const char letters[] = "\"\\/bfnrt";
    const char *letter = at[1] ? strchr(letters, at[1]) : NULL;
    if (letter) {
        buffer_add_char(decoded, "\"\\/\b\f\n\r\t"[letter - letters]);
        return 2;
    }
    long high = code_unit(at);
    if (high <= 0 || (high >= 0xdc00 && high <= 0xdfff))
        return 0;
    if (high < 0xd800 || high > 0xdbff) {
        add_code_point(decoded, high);
        return 6;
    }
    long low = code_unit(at + 6);
    if (low < 0xdc00 || low > 0xdfff)
        return 0;
    add_code_point(decoded, 0x10000 + (high - 0xd800) * 0x400 + (low - 0xdc00));
    return LONGEST_ESCAPE;
}

static size_t decode_utf8(Buffer *decoded, const char *at)
{
    static const long least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)at[0];
    if (lead < 0xc0 || lead > 0xf7)
        return 0;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    long code = lead & 0x7f >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return 0;
    buffer_add(decoded, (Text){at, length});
    return length;
}

bool scanner_string_slowly(Scanner *scanner, Text *string)
{
    Buffer *decoded = &scanner->decoded;
    if (!take(scanner, '"'))
        return fail_expecting(scanner, "a string");
    buffer_truncate(decoded, 0);
    while (decoded->length <= SCANNER_MAX_STRING) {
        const char *end = scanner_plain_end(scanner->at);
        buffer_add(decoded, (Text){scanner->at, (size_t)(end - scanner->at)});
        scanner->at = end;
        look_ahead(scanner, LONGEST_ESCAPE);

        const char *at = scanner->at;
        if (*at == '"') {
            scanner->at++;
            *string = buffer_text(decoded);
            return true;
        }
        if (*at != '\\' && (signed char)*at >= ' ')
            continue;
        if (*at != '\\' && (signed char)*at >= 0)
            return fail_expecting(scanner, "the end of a string");
        size_t length = *at == '\\' ? decode_escape(decoded, at) : decode_utf8(decoded, at);
        if (!length)
            return fail_expecting(scanner, *at == '\\' ? "a valid escape" : "UTF-8 text");
        scanner->at += length;
    }
    return scanner_fail(scanner, "a string is longer than %d MiB", SCANNER_MAX_STRING >> 20);
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* JSON is stricter than amount_scan about what stands before the exponent. */
static bool begins_as_number(const char *at)
{
    at += *at == '-';
    if (!is_digit(at[0]) || (at[0] == '0' && is_digit(at[1])))
        return false;
    while (is_digit(*at))
        at++;
    return at[0] != '.' || is_digit(at[1]);
}

/* Where the next number ends, without moving past it; NULL on failure. */
static const char *measure_number(Scanner *scanner, int decimals, Amount *number)
{
    scanner_peek(scanner);
    look_ahead(scanner, SCANNER_MAX_NUMBER + sizeof "e+0");
    const char *at = scanner->at;
    const char *end = begins_as_number(at) ? amount_scan(at, decimals, number) : NULL;
    if (!end)
        fail_expecting(scanner, "a number");
    else if (end - at > SCANNER_MAX_NUMBER)
        scanner_fail(scanner, "a number is longer than %d characters", SCANNER_MAX_NUMBER);
    return scanner->failed ? NULL : end;
}

/* Eight characters as a number, or false if they are not all digits. */
static bool read_eight_digits(const char *at, uint64_t *number)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word;
    memcpy(&word, at, sizeof word);
    word ^= '0' * ones;
    if ((word | (word + 6 * ones)) & 0xf0 * ones)
        return false;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
    *number = (word * 10000 + (word >> 32)) & 0xffffffffU;
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
}

/* Half of Swift's bytes are timers in the form 1.2345678901234567e-05. */
static bool read_scientific(Scanner *scanner, int decimals, Amount *number)
{
    enum { FRACTION = 16, LENGTH = sizeof "0.e+00" - 1 + FRACTION };
    const char *at = scanner->at;
    const char *exponent = at + LENGTH - strlen("e+00");
    uint64_t high;
    uint64_t low;
    if (!is_digit(at[0]) || at[1] != '.' || !read_eight_digits(at + 2, &high) ||
        !read_eight_digits(at + 10, &low) || exponent[0] != 'e' ||
        (exponent[1] != '-' && exponent[1] != '+') || exponent[2] != '0' ||
        !is_digit(exponent[3]) || at[LENGTH] != ',')
        return false;
    int dropped = FRACTION - decimals + (exponent[1] == '-' ? 1 : -1) * (exponent[3] - '0');
    if (dropped < 0 || dropped > AMOUNT_WORD_DIGITS)
        return false;
    uint64_t mantissa = ((uint64_t)(at[0] - '0') * 100000000 + high) * 100000000 + low;
    *number = amount_drop_digits(mantissa, dropped);
    scanner->at += LENGTH;
    return true;
}

bool scanner_number_slowly(Scanner *scanner, int decimals, Amount *number)
{
    if (read_scientific(scanner, decimals, number))
        return true;
    const char *end = measure_number(scanner, decimals, number);
    if (!end)
        return false;
    if (*number == AMOUNT_ABSENT)
        return fail_expecting(scanner, "a number of a size that can be measured");
    scanner->at = end;
    return true;
}

static bool skip_word(Scanner *scanner)
{
    static const char *const words[] = {"true", "false", "null"};
    look_ahead(scanner, sizeof "false");
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (string_starts_with(scanner->at, words[i])) {
            scanner->at += strlen(words[i]);
            return true;
        }
    }
    return fail_expecting(scanner, "a value");
}

static bool skip_value(Scanner *scanner, int depth)
{
    Text text;
    char first = scanner_peek(scanner);
    if (first == '"')
        return scanner_string(scanner, &text);
    if (first == '-' || is_digit(first)) {
        Amount number;
        const char *end = measure_number(scanner, 0, &number);
        if (end)
            scanner->at = end;
        return end != NULL;
    }
    if (first != '{' && first != '[')
        return skip_word(scanner);
    if (depth == SCANNER_MAX_DEPTH)
        return scanner_fail(scanner, "nested deeper than %d levels", SCANNER_MAX_DEPTH);
    scanner_enter(scanner, first);
    while (first == '{' ? scanner_key(scanner, &text) : scanner_item(scanner))
        skip_value(scanner, depth + 1);
    return !scanner->failed;
}

bool scanner_skip_slowly(Scanner *scanner)
{
    return skip_value(scanner, 0);
}
