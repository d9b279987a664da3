/* A streaming, validating JSON scanner for bulk input. Unlike jansson it shows every repeated key,
 * keeps 64-bit integers exact, and needs no memory for the document.
 *
 * The caller pulls what it expects:
 *
 *     scanner_enter(s, '{');
 *     while (scanner_key(s, &key))
 *         scanner_skip(s);
 *
 * The first error sticks: every later call gives false, so loops end and `failed` is tested once.
 * Text is valid until the next call. The common cases are inline; whitespace in odd places,
 * escapes and the window's end go to the functions named `_slowly`. */
#ifndef BASE_SCANNER_H
#define BASE_SCANNER_H

#include <stdint.h>

#include "base/amount.h"
#include "base/source.h"

#if defined(__SSE2__) && !defined(SCANNER_PORTABLE)
#include <emmintrin.h>
#elif defined(__aarch64__) && defined(__AARCH64EL__) && !defined(SCANNER_PORTABLE)
#include <arm_neon.h>
#endif

enum { SCANNER_MAX_DEPTH = 2048, SCANNER_MAX_NUMBER = 1024, SCANNER_MAX_STRING = 64 << 20 };

typedef struct {
    const char *at;
    bool at_first; /* nothing was read since the last opening bracket */
    bool failed;
    Source *source;
    Error *error;
    Buffer decoded;
} Scanner;

void scanner_init(Scanner *scanner, Source *source, Error *error);
void scanner_release(Scanner *scanner);

/* The first byte of the next token; 0 at the end. */
char scanner_peek(Scanner *scanner);
/* Whether only whitespace is left. */
bool scanner_at_end(Scanner *scanner);
/* Fails unless only whitespace is left. */
bool scanner_finish(Scanner *scanner);

/* Records a problem at the current position, and gives false. */
bool scanner_fail(Scanner *scanner, const char *format, ...) __attribute__((format(printf, 2, 3)));

bool scanner_skip_slowly(Scanner *scanner);
bool scanner_enter_slowly(Scanner *scanner, char bracket);
bool scanner_item_slowly(Scanner *scanner, char closing);
bool scanner_key_slowly(Scanner *scanner, Text *key);
bool scanner_string_slowly(Scanner *scanner, Text *string);
bool scanner_number_slowly(Scanner *scanner, int decimals, Amount *number);

/* The first byte from `at` on that is a quote, a backslash, a control character or not ASCII. */
static inline const char *scanner_plain_end(const char *at)
{
#if defined(__SSE2__) && !defined(SCANNER_PORTABLE)
    for (;; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)at);
        /* The comparison is signed, so it catches the bytes from 0x80 up too. */
        __m128i special = _mm_or_si128(_mm_cmplt_epi8(bytes, _mm_set1_epi8(' ')),
                                       _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                                                    _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'))));
        unsigned mask = (unsigned)_mm_movemask_epi8(special);
        if (mask)
            return at + __builtin_ctz(mask);
    }
#elif defined(__aarch64__) && defined(__AARCH64EL__) && !defined(SCANNER_PORTABLE)
    for (;; at += 16) {
        int8x16_t bytes = vld1q_s8((const int8_t *)at);
        uint8x16_t special =
            vorrq_u8(vcltq_s8(bytes, vdupq_n_s8(' ')),
                     vorrq_u8(vceqq_s8(bytes, vdupq_n_s8('"')), vceqq_s8(bytes, vdupq_n_s8('\\'))));
        /* Narrowing leaves four bits for each byte. */
        uint8x8_t nibbles = vshrn_n_u16(vreinterpretq_u16_u8(special), 4);
        uint64_t mask = vget_lane_u64(vreinterpret_u64_u8(nibbles), 0);
        if (mask)
            return at + __builtin_ctzll(mask) / 4;
    }
#else
    while ((signed char)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    return at;
#endif
}

/* Reads the opening `bracket` of an object or array. */
static inline bool scanner_enter(Scanner *scanner, char bracket)
{
    if (*scanner->at != bracket)
        return scanner_enter_slowly(scanner, bracket);
    scanner->at++;
    scanner->at_first = true;
    return true;
}

/* Moves to an array's next item. False once it has read the closing bracket. */
static inline bool scanner_item(Scanner *scanner)
{
    if (*scanner->at != ',' || scanner->at_first)
        return scanner_item_slowly(scanner, ']');
    scanner->at++;
    return true;
}

/* Reads an object's next key and its colon. False once it has read the closing brace. */
static inline bool scanner_key(Scanner *scanner, Text *key)
{
    const char *at = scanner->at;
    if (*at == '}') {
        scanner->at++;
        scanner->at_first = false;
        return false;
    }
    if (!scanner->at_first && *at++ != ',')
        return scanner_key_slowly(scanner, key);
    while (*at == '\n' || *at == '\t' || *at == ' ')
        at++;
    if (*at++ != '"')
        return scanner_key_slowly(scanner, key);
    const char *end = scanner_plain_end(at);
    if (end[0] != '"' || end[1] != ':')
        return scanner_key_slowly(scanner, key);
    *key = (Text){at, (size_t)(end - at)};
    scanner->at = end[2] == ' ' ? end + 3 : end + 2;
    scanner->at_first = false;
    return true;
}

/* Reads the next key and its colon if it is this literal, spelled with no space or escape. A
 * reader that knows the usual order of keys is spared the search for their ends. */
#define SCANNER_TAKES_KEY(scanner, key) scanner_takes_key(scanner, "\"" key "\":", sizeof(key) + 2)

static inline bool scanner_takes_key(Scanner *scanner, const char *spelled, size_t length)
{
    const char *at = scanner->at;
    if (!scanner->at_first && *at != ',')
        return false;
    at += !scanner->at_first;
    if (memcmp(at, spelled, length) != 0)
        return false;
    scanner->at = at + length;
    scanner->at_first = false;
    return true;
}

static inline bool scanner_string(Scanner *scanner, Text *string)
{
    const char *at = scanner->at;
    if (*at++ != '"')
        return scanner_string_slowly(scanner, string);
    const char *end = scanner_plain_end(at);
    if (*end != '"')
        return scanner_string_slowly(scanner, string);
    *string = (Text){at, (size_t)(end - at)};
    scanner->at = end + 1;
    return true;
}

/* Reads a member's value if it is a short, unsigned whole number. Anything else is left unread. */
static inline bool scanner_whole_number(Scanner *scanner, uint64_t *number)
{
    const char *first = scanner->at;
    const char *at = first;
    uint64_t value = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        value = value * 10 + (unsigned)(*at - '0');
    if ((*at != ',' && *at != '}') || at == first || at - first >= 20 ||
        (*first == '0' && at - first > 1))
        return false;
    *number = value;
    scanner->at = at;
    return true;
}

/* Reads a number times 10^decimals, where decimals is at most AMOUNT_DECIMALS. */
static inline bool scanner_number(Scanner *scanner, int decimals, Amount *number)
{
    uint64_t value;
    if (!scanner_whole_number(scanner, &value))
        return scanner_number_slowly(scanner, decimals, number);
    static const uint32_t scales[AMOUNT_DECIMALS + 1] = {
        1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};
    *number = (Amount)((unsigned __int128)value * scales[decimals]);
    return true;
}

/* Reads past one value of any type. */
static inline bool scanner_skip(Scanner *scanner)
{
    uint64_t unused;
    return scanner_whole_number(scanner, &unused) || scanner_skip_slowly(scanner);
}

#endif
