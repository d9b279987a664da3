#include "load/feed.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/path.h"
#include "load/formats.h"
#include "model/stored.h"
#include "store/manifest_read.h"

enum {
    USUAL_BATCH = 1 << 20,
    /* Where the files of jobs lie among one another, each batch costs a reading of the archive. */
    LARGEST_BATCH = 48 << 20,
    /* A larger member is streamed. */
    LARGEST_HELD = 8 << 20,
    COST_OF_A_MEMBER = 128,
};

typedef struct {
    size_t file;
    /* The place of the first member that it needs. */
    uint32_t place;
} Turn;

/* The files of one archive. */
typedef struct Queue {
    Bundle *bundle;
    VECTOR(Turn) turns;
    /* Held while a batch is filled, so that they are filled in order. */
    pthread_mutex_t lock;
    size_t next;
} Queue;

typedef VECTOR(const Member *) Needs;

static void add_need(Needs *needs, const InputFile *file)
{
    const Member *member = bundle_file(file->bundle, input_file_name(file));
    if (member)
        VECTOR_PUSH(*needs, member);
}

/* Adds the members that reading a file will open. */
static void add_needs(Needs *needs, const InputFile *file)
{
    const char *name = path_base_name(file->path);
    bool is_job = string_is(name, JOB_MANIFEST);
    const Format *format = format_with_part(name);
    add_need(needs, file);
    if (!is_job && !format)
        return;
    Parts parts;
    Error impossible;
    input_file_parts(file, is_job ? manifest_has_part : format->has_part, &parts, &impossible);
    for (size_t i = 0; i < parts.files.count; i++)
        add_need(needs, &parts.files.items[i]);
    parts_release(&parts);
}

static void add_turn(Feed *feed, size_t index, Needs *needs)
{
    const InputFile *file = &feed->walk->files.items[index];
    Queue *queue = feed->queues.count ? feed->queues.items[feed->queues.count - 1] : NULL;
    if (!queue || queue->bundle != file->bundle) {
        queue = memory_zeroed(1, sizeof *queue);
        queue->bundle = file->bundle;
        pthread_mutex_init(&queue->lock, NULL);
        VECTOR_PUSH(feed->queues, queue);
    }
    Turn turn = {index, UINT32_MAX};
    needs->count = 0;
    add_needs(needs, file);
    for (size_t i = 0; i < needs->count; i++)
        if (needs->items[i]->contents < turn.place)
            turn.place = needs->items[i]->contents;
    VECTOR_PUSH(queue->turns, turn);
}

static int turn_order(const void *left, const void *right)
{
    const Turn *a = left;
    const Turn *b = right;
    return a->place == b->place ? ORDER(a->file, b->file) : ORDER(a->place, b->place);
}

static bool is_fed(const Feed *feed, size_t index)
{
    return (feed->walk->files.items[index].compressed_path != NULL) == feed->are_compressed;
}

size_t feed_init(Feed *feed, const Walk *walk, size_t first, bool are_compressed)
{
    *feed = (Feed){.walk = walk, .are_compressed = are_compressed, .next_on_disk = first};
    Needs needs = {0};
    size_t count = 0;
    for (size_t i = first; i < walk->files.count; i++) {
        if (!is_fed(feed, i))
            continue;
        count++;
        if (walk->files.items[i].bundle)
            add_turn(feed, i, &needs);
        else
            feed->end_on_disk = i + 1;
    }
    for (size_t i = 0; i < feed->queues.count; i++)
        VECTOR_SORT(feed->queues.items[i]->turns, turn_order);
    free(needs.items);
    return count;
}

/* Takes turns up to a place where no job is half read, and leaves the members to hold. */
static void take_turns(const Feed *feed, Queue *queue, Needs *needs)
{
    uint64_t work = 0;
    uint64_t held = 0;
    uint32_t reach = 0;
    for (; queue->next < queue->turns.count && held < LARGEST_BATCH; queue->next++) {
        const Turn *turn = &queue->turns.items[queue->next];
        if (work >= USUAL_BATCH && turn->place > reach)
            break;
        size_t kept = needs->count;
        add_needs(needs, &feed->walk->files.items[turn->file]);
        for (size_t i = kept; i < needs->count; i++) {
            const Member *member = needs->items[i];
            work += member->size + COST_OF_A_MEMBER;
            if (member->size > LARGEST_HELD || held > LARGEST_BATCH + LARGEST_HELD)
                continue;
            held += member->size + COST_OF_A_MEMBER;
            reach = member->contents > reach ? member->contents : reach;
            needs->items[kept++] = member;
        }
        needs->count = kept;
    }
}

static int need_order(const void *left, const void *right)
{
    return ORDER((*(const Member *const *)left)->contents,
                 (*(const Member *const *)right)->contents);
}

static bool fill(const Feed *feed, Queue *queue, Batch *batch)
{
    Needs needs = {0};
    holding_release(&batch->held);
    pthread_mutex_lock(&queue->lock);
    batch->next = queue->next;
    take_turns(feed, queue, &needs);
    batch->end = queue->next;
    VECTOR_SORT(needs, need_order);
    for (size_t i = 0; i < needs.count; i++)
        bundle_hold(queue->bundle, needs.items[i], &batch->held);
    pthread_mutex_unlock(&queue->lock);
    free(needs.items);
    return batch->next < batch->end;
}

/* Each thread begins at another archive, and then helps with the rest. */
static bool next_in_archives(Feed *feed, Batch *batch, size_t *file)
{
    if (!batch->has_begun)
        batch->queue = atomic_fetch_add(&feed->next_start, 1);
    batch->has_begun = true;
    for (; batch->queues_done < feed->queues.count; batch->queues_done++, batch->queue++) {
        Queue *queue = feed->queues.items[batch->queue % feed->queues.count];
        if (batch->next < batch->end || fill(feed, queue, batch)) {
            *file = queue->turns.items[batch->next++].file;
            return true;
        }
        bundle_rest(queue->bundle);
    }
    return false;
}

bool feed_next(Feed *feed, Batch *batch, size_t *file)
{
    while (!batch->has_begun &&
           (*file = atomic_fetch_add(&feed->next_on_disk, 1)) < feed->end_on_disk)
        if (is_fed(feed, *file) && !feed->walk->files.items[*file].bundle)
            return true;
    return next_in_archives(feed, batch, file);
}

void feed_release(Feed *feed)
{
    for (size_t i = 0; i < feed->queues.count; i++) {
        pthread_mutex_destroy(&feed->queues.items[i]->lock);
        free(feed->queues.items[i]->turns.items);
        free(feed->queues.items[i]);
    }
    free(feed->queues.items);
}
