#include "merge/lanes.h"

#include <stdlib.h>

typedef struct {
    Round *round;
    VECTOR(bool) is_busy;
    /* Every lane before this one is busy. */
    size_t first_free;
    Level level;
} Lanes;

static int end_order(const void *left, const void *right)
{
    const Booking *a = *(const Booking *const *)left;
    const Booking *b = *(const Booking *const *)right;
    return a->end == b->end ? ORDER(a, b) : ORDER(a->end, b->end);
}

static void change_level(Lanes *lanes, const Booking *booking, Amount time, int sign)
{
    Round *round = lanes->round;
    for (PeakKind kind = 0; kind < PEAK_COUNT; kind++) {
        if (booking->peaks[kind] != AMOUNT_ABSENT) {
            lanes->level.peaks[kind] += sign * booking->peaks[kind];
            round->has_peaks[kind] = true;
        }
    }
    if (round->levels.count && lanes->level.time == time)
        round->levels.count--;
    lanes->level.time = time;
    VECTOR_PUSH(round->levels, lanes->level);
}

static void occupy(Lanes *lanes, Booking *booking)
{
    while (lanes->first_free < lanes->is_busy.count && lanes->is_busy.items[lanes->first_free])
        lanes->first_free++;
    if (lanes->first_free == lanes->is_busy.count)
        VECTOR_PUSH(lanes->is_busy, false);
    booking->lane = lanes->first_free;
    lanes->is_busy.items[booking->lane] = true;
    change_level(lanes, booking, booking->start, 1);
}

static void vacate(Lanes *lanes, const Booking *booking)
{
    lanes->is_busy.items[booking->lane] = false;
    if (booking->lane < lanes->first_free)
        lanes->first_free = booking->lane;
    change_level(lanes, booking, booking->end, -1);
}

void lanes_assign(Round *round)
{
    size_t count = round->booking_count;
    const Booking **by_end = memory_zeroed(count, sizeof(Booking *));
    for (size_t i = 0; i < count; i++)
        by_end[i] = &round->bookings[i];
    qsort(by_end, count, sizeof(Booking *), end_order);

    Lanes lanes = {.round = round};
    VECTOR_RESERVE(lanes.is_busy, count);
    Booking *next = round->bookings;
    for (size_t ended = 0; ended < count;) {
        const Booking *ending = by_end[ended];
        /* A job that took no time must still start before it ends. */
        if (next < round->bookings + count && (next->start < ending->end || next <= ending))
            occupy(&lanes, next++);
        else
            vacate(&lanes, by_end[ended++]);
    }
    round->lane_count = lanes.is_busy.count;
    free(lanes.is_busy.items);
    free(by_end);
}
