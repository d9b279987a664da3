// A stand-in for a compiler: `busy N` spends N units of work in `planted`, and the same every time
// in the rest.
#include <cstdlib>

#define KEPT __attribute__((noinline))

static volatile unsigned sink;

static inline __attribute__((always_inline)) void work(int units)
{
    for (int i = 0; i < units * 2000000; i++)
        sink = sink * 31 + 7;
}

template <class Key, class Value> struct Table {
    KEPT static void fill() { work(10); }
};

KEPT void descend(int depth)
{
    work(2);
    if (depth)
        descend(depth - 1);
}

KEPT void planted(int units)
{
    work(units);
}

int main(int, char **argv)
{
    Table<unsigned int, char const *>::fill();
    descend(4);
    planted(std::atoi(argv[1]));
}
