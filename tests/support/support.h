/* What every unit test includes. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "base/source.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* The same numbers on every system, which rand does not give. */
static inline uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % limit;
}

/* Opens bytes as a source that gets `read_size` of them from each read. They must fit in a pipe. */
static inline void open_bytes(Source *source, Text bytes, size_t read_size)
{
    int ends[2];
    Error error;
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], bytes.bytes, bytes.length), bytes.length);
    close(ends[1]);
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    if (ends[0] != STDIN_FILENO)
        close(ends[0]);
    source->read_size = read_size;
    assert_true(source_open(source, "-", 1, &error));
}

#endif
