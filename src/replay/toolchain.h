/* The files that each side's compilers are made of, and making the page cache treat them alike.
 *
 * How a file came into the cache decides the size of its pages there, and with that what starting
 * it costs. A fresh copy of clang runs 1 to 3% faster than the installed one, round after round. */
#ifndef REPLAY_TOOLCHAIN_H
#define REPLAY_TOOLCHAIN_H

#include "base/map.h"
#include "replay/plan.h"

typedef struct {
    /* Those that only one side uses. */
    Words files;
    Map programs;
    Arena arena;
} Toolchains;

/* Runs the shortest compile of each program once, to see which files it maps. Leaves out the pairs
 * whose compiler has changed since they were collected. */
void toolchains_survey(Toolchains *toolchains, Plan *plan, const char *scratch, Amount deadline);
/* Whether the guest library gets loaded into a compile's program, as it cannot into a static one.
 */
bool toolchains_host_guest(const Toolchains *toolchains, const Recorded *recorded);
/* Drops the files from the cache and reads them back, the same way for both sides. Gives one that
 * could not be dropped, or NULL. */
const char *toolchains_level(const Toolchains *toolchains);
void toolchains_release(Toolchains *toolchains);

#endif
