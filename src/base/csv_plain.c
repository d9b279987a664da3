#include "base/csv_plain.h"

#include <stdint.h>

#include "base/source.h"

#if defined(__SSE2__) && !defined(CSV_PLAIN_PORTABLE)
#include <emmintrin.h>
#endif

enum { BLOCK_SIZE = 64 };
_Static_assert(SOURCE_PADDING - BLOCK_SIZE >= 0, "a block may begin at the end of the window");
_Static_assert(CSV_PLAIN_LONGEST % BLOCK_SIZE == 0, "whole blocks are copied");

typedef unsigned char Bytes __attribute__((vector_size(16)));

/* A bit for each byte of a block. A stop is a byte that ends the line, or needs the parser. */
typedef struct {
    uint64_t delimiters, spaces, stops;
} Marks;

/* A bit for each byte of a comparison's result. */
static uint64_t bits_of(Bytes matches)
{
#if defined(__SSE2__) && !defined(CSV_PLAIN_PORTABLE)
    return (unsigned)_mm_movemask_epi8((__m128i)matches);
#else
    /* Each byte keeps a bit of its own, and multiplying adds up a word's bytes. */
    matches &= (Bytes){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t words[2];
    memcpy(words, &matches, sizeof words);
    return (words[0] * 0x0101010101010101U >> 56) | (words[1] * 0x0101010101010101U >> 56 << 8);
#endif
}

/* Copies a block, with a NUL for each delimiter. */
static Marks copy_block(char *to, const char *from, unsigned char delimiter)
{
    Marks marks = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < BLOCK_SIZE; i += sizeof(Bytes)) {
        Bytes bytes;
        memcpy(&bytes, from + i, sizeof bytes);
        Bytes delimiters = (Bytes)(bytes == delimiter);
        marks.delimiters |= bits_of(delimiters) << i;
        marks.spaces |= bits_of((Bytes)(bytes == ' ')) << i;
        marks.stops |= bits_of((Bytes)((bytes < ' ') | (bytes == '"'))) << i;
        bytes &= ~delimiters;
        memcpy(to + i, &bytes, sizeof bytes);
    }
    marks.stops &= ~marks.delimiters;
    return marks;
}

static bool has_space_to_trim(const PlainRow *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (*row->fields[i] && (*row->fields[i] == ' ' || row->fields[i + 1][-2] == ' '))
            return true;
    return false;
}

size_t csv_plain_split(const char *line, char delimiter, PlainRow *row)
{
    const char **field = row->fields;
    *field++ = row->bytes;
    uint64_t spaces = 0;
    for (size_t offset = 0; offset < CSV_PLAIN_LONGEST; offset += BLOCK_SIZE) {
        char *block = row->bytes + offset;
        Marks marks = copy_block(block, line + offset, (unsigned char)delimiter);
        uint64_t before_stop = (marks.stops - 1) & ~marks.stops;
        spaces |= marks.spaces & before_stop;
        for (uint64_t left = marks.delimiters & before_stop; left; left &= left - 1)
            *field++ = block + (unsigned)__builtin_ctzll(left) + 1;
        if (!marks.stops)
            continue;

        size_t length = offset + (unsigned)__builtin_ctzll(marks.stops);
        row->bytes[length] = '\0';
        *field = row->bytes + length + 1;
        row->count = (size_t)(field - row->fields);
        length += line[length] == '\r';
        return line[length] == '\n' && !(spaces && has_space_to_trim(row)) ? length + 1 : 0;
    }
    return 0;
}
