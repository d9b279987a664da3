/* Counting what the programs that we start do, through Linux's perf_event_open. */
#ifndef PROCESS_COUNTER_H
#define PROCESS_COUNTER_H

#include "base/amount.h"

/* Page faults can be counted on any machine, which lets a test count something. */
typedef enum { COUNTER_INSTRUCTIONS, COUNTER_PAGE_FAULTS } CounterEvent;

/* Counts, in user space, every program that this process starts from now on, with their threads
 * and children. Gives -1 where the machine cannot. */
int counter_open(CounterEvent event);
/* The count, once they have ended. Absent for -1, and if the counter had to take turns with others.
 */
Amount counter_close(int counter);

#endif
