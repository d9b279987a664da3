#include "../shared.h"

template <typename T> static T twice(T value)
{
    return value + value;
}

int doubled(int value)
{
    return twice(value);
}
