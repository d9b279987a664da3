/* Sharing a walk's files out among threads. An archive can be read only from the front, so its
 * files go out in its own order, in batches that wait in memory. */
#ifndef LOAD_FEED_H
#define LOAD_FEED_H

#include "load/walk.h"

typedef struct {
    const Walk *walk;
    bool are_compressed;
    atomic_size_t next_on_disk, next_start;
    size_t end_on_disk;
    VECTOR(struct Queue *) queues;
} Feed;

/* One thread's. Zeroed is ready, and it has nothing to release once the feed has ended. */
typedef struct {
    Holding held;
    size_t queue, queues_done, next, end;
    bool has_begun;
} Batch;

/* Of the files from `first` on, takes those that are compressed, or else those that are not. Gives
 * how many there are. */
size_t feed_init(Feed *feed, const Walk *walk, size_t first, bool are_compressed);
/* Gives the index of a file that no thread has had. False if there is none. */
bool feed_next(Feed *feed, Batch *batch, size_t *file);
void feed_release(Feed *feed);

#endif
