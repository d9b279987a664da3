#ifndef TRAITS_H
#define TRAITS_H

template <typename T> struct Twice {
    static T of(T value)
    {
        return value + value;
    }
};

#endif
