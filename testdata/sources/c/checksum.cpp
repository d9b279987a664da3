// Needs no system header, so that any clang can compile it.
#include "digits.h"

long checksum(const long *values, int count)
{
    long total = 0;
    for (int i = 0; i < count; i++)
        total += Digits<12>::sum(values[i]);
    return total;
}
