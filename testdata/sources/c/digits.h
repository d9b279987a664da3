#ifndef DIGITS_H
#define DIGITS_H

#include "traits.h"

// Each instantiation starts another, so a trace has events inside events of the same name.
template <int N> struct Digits {
    static long sum(long value)
    {
        return Twice<long>::of(value % 10) + Digits<N - 1>::sum(value / 10);
    }
};

template <> struct Digits<0> {
    static long sum(long)
    {
        return 0;
    }
};

#endif
