#include "input/bundle.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/path.h"
#include "model/stored.h"

enum {
    /* Linux's PATH_MAX. It bounds the depth of a walk. */
    LONGEST_PATH = 4096,
    LARGEST_MARKER = 16 * 1024,
    MOST_IDLE_CURSORS = 3,
};

typedef struct {
    ArchiveCursor *cursor;
    uint32_t next_place;
} Bookmark;

struct Bundle {
    const char *name;
    BundleOrigin origin;
    StreamCopy copy;
    Members members;
    /* The walk needs these before anything else is read. */
    Holding markers;
    pthread_mutex_t lock;
    VECTOR(Bookmark) idle;
};

static Stream *open_origin(void *context)
{
    Bundle *bundle = context;
    const BundleOrigin *origin = &bundle->origin;
    Stream *stream = bundle->copy.spool ? stream_of_copy(&bundle->copy)
                     : origin->outer    ? bundle_open(origin->outer, origin->path, NULL)
                                        : stream_of_file(origin->path);
    stream->tally = origin->tally;
    return stream;
}

static void keep(Holding *holding, uint32_t place, Text contents)
{
    *(Text *)map_get(&holding->by_place, MAP_KEY(place), sizeof contents) = contents;
}

static void keep_marker(Bundle *bundle, ArchiveCursor *cursor, uint32_t place)
{
    Buffer contents = {0};
    for (Text block; contents.length <= LARGEST_MARKER && (block = cursor_read(cursor)).length;)
        buffer_add(&contents, block);
    if (contents.length <= LARGEST_MARKER)
        keep(&bundle->markers, place,
             (Text){arena_copy(&bundle->markers.arena, contents.bytes, contents.length),
                    contents.length});
    buffer_release(&contents);
}

static bool read_members(Bundle *bundle, ArchiveCursor *cursor, Error *error)
{
    MemberHeader header;
    while (cursor_next(cursor, &header)) {
        if (strlen(header.path) >= LONGEST_PATH)
            return FAIL(error, "%s: the name of a member is longer than %d bytes: %.80s...",
                        bundle->name, LONGEST_PATH - 1, header.path);
        Member *member = members_add(&bundle->members, &header);
        if (string_starts_with(path_base_name(member->path), RUN_MARKER))
            keep_marker(bundle, cursor, member->place);
        member->size = cursor_check(cursor);
        if (cursor_failure(cursor))
            return FAIL(error, "%s/%s: %s", bundle->name, member->path, cursor_failure(cursor));
    }
    return !cursor_failure(cursor) ||
           FAIL(error, "%s%s%s: %s", bundle->name, header.path ? "/" : "",
                header.path ? header.path : "", cursor_failure(cursor));
}

static bool scan(Bundle *bundle, Error *error)
{
    ArchiveCursor *cursor = cursor_new((ArchiveOrigin){open_origin, bundle});
    bool ok = read_members(bundle, cursor, error);
    cursor_free(cursor);
    bundle->origin.tally = NULL;
    bundle_rest(bundle);
    const Member *broken = ok ? members_settle(&bundle->members) : NULL;
    return ok && (!broken || FAIL(error, "%s/%s: it is a hard link to %s, which is not there",
                                  bundle->name, broken->path, broken->target));
}

Bundle *bundle_new(const char *name, BundleOrigin origin, Error *error)
{
    Bundle *bundle = memory_zeroed(1, sizeof *bundle);
    pthread_mutex_init(&bundle->lock, NULL);
    bundle->name = arena_format(&bundle->members.arena, "%s", name);
    bundle->origin = origin;
    bundle->origin.path = arena_format(&bundle->members.arena, "%s", origin.path);
    if ((!origin.once || stream_copy(&bundle->copy, origin.once, error) ||
         FAIL(error, "%s: %s", name, error->text)) &&
        scan(bundle, error))
        return bundle;
    bundle_free(bundle);
    return NULL;
}

void bundle_free(Bundle *bundle)
{
    if (!bundle)
        return;
    bundle_rest(bundle);
    free(bundle->idle.items);
    pthread_mutex_destroy(&bundle->lock);
    holding_release(&bundle->markers);
    members_release(&bundle->members);
    stream_copy_release(&bundle->copy);
    free(bundle);
}

const char *bundle_name(const Bundle *bundle)
{
    return bundle->name;
}

const Members *bundle_members(const Bundle *bundle)
{
    return &bundle->members;
}

const char *bundle_inner_path(const Bundle *bundle, const char *path)
{
    return path_below(path, bundle->name);
}

const Member *bundle_file(const Bundle *bundle, const char *path)
{
    const Member *file;
    members_follow(&bundle->members, bundle_inner_path(bundle, path), &file);
    return file;
}

static int bookmark_order(const void *left, const void *right)
{
    return ORDER(((const Bookmark *)left)->next_place, ((const Bookmark *)right)->next_place);
}

/* The idle cursor that has the least way to go to a place, or else a new one. */
static Bookmark take_cursor(Bundle *bundle, uint32_t place)
{
    Bookmark taken = {0};
    pthread_mutex_lock(&bundle->lock);
    VECTOR_SORT(bundle->idle, bookmark_order);
    size_t before = 0;
    while (before < bundle->idle.count && bundle->idle.items[before].next_place <= place)
        before++;
    if (before) {
        taken = bundle->idle.items[before - 1];
        bundle->idle.items[before - 1] = bundle->idle.items[--bundle->idle.count];
    } else if (bundle->idle.count >= MOST_IDLE_CURSORS) {
        cursor_free(bundle->idle.items[--bundle->idle.count].cursor);
    }
    pthread_mutex_unlock(&bundle->lock);
    return before ? taken : (Bookmark){cursor_new((ArchiveOrigin){open_origin, bundle}), 0};
}

void bundle_rest(Bundle *bundle)
{
    for (; bundle; bundle = bundle->origin.outer) {
        pthread_mutex_lock(&bundle->lock);
        while (bundle->idle.count)
            cursor_free(bundle->idle.items[--bundle->idle.count].cursor);
        pthread_mutex_unlock(&bundle->lock);
    }
}

typedef struct {
    Stream stream;
    Bundle *bundle;
    Bookmark bookmark;
} MemberStream;

static Text fail_member(MemberStream *own)
{
    const char *failure = cursor_failure(own->bookmark.cursor);
    return stream_fail(&own->stream, "%s",
                       failure ? failure : "the archive has changed while it was being read");
}

static Text fetch_from_member(Stream *stream)
{
    MemberStream *own = (MemberStream *)stream;
    Text block = cursor_read(own->bookmark.cursor);
    uint64_t end = stream->fetched + block.length;
    bool is_sound = block.length ? end <= stream->size
                                 : end == stream->size && !cursor_failure(own->bookmark.cursor);
    return is_sound ? block : fail_member(own);
}

static void return_cursor(Stream *stream)
{
    MemberStream *own = (MemberStream *)stream;
    if (*stream->failure) {
        cursor_free(own->bookmark.cursor);
        return;
    }
    pthread_mutex_lock(&own->bundle->lock);
    VECTOR_PUSH(own->bundle->idle, own->bookmark);
    pthread_mutex_unlock(&own->bundle->lock);
}

static Stream *open_member(Bundle *bundle, const Member *member)
{
    MemberStream *own = stream_new(sizeof *own, fetch_from_member, return_cursor);
    Bookmark *bookmark = &own->bookmark;
    own->bundle = bundle;
    own->stream.size = member->size;
    *bookmark = take_cursor(bundle, member->contents);
    for (MemberHeader header; bookmark->next_place <= member->contents; bookmark->next_place++) {
        if (!cursor_next(bookmark->cursor, &header)) {
            fail_member(own);
            break;
        }
    }
    return &own->stream;
}

static const Text *find_held(const Holding *holding, const Member *member)
{
    return holding ? map_find(&holding->by_place, MAP_KEY(member->contents)) : NULL;
}

Stream *bundle_open(Bundle *bundle, const char *path, const Holding *held)
{
    const Member *member = bundle_file(bundle, path);
    if (!member) {
        Stream *nothing = stream_of_bytes(text_of(""));
        stream_fail(nothing, "cannot open: it is a link to something that the archive lacks");
        return nothing;
    }
    const Text *contents = find_held(held, member);
    contents = contents ? contents : find_held(&bundle->markers, member);
    return contents ? stream_of_bytes(*contents) : open_member(bundle, member);
}

void bundle_hold(Bundle *bundle, const Member *member, Holding *holding)
{
    if (find_held(holding, member))
        return;
    Stream *stream = open_member(bundle, member);
    char *bytes = arena_alloc(&holding->arena, member->size);
    char *end = bytes;
    for (Text block; (block = stream_take(stream, SIZE_MAX)).length; end += block.length)
        memcpy(end, block.bytes, block.length);
    /* On failure it is not held, and so whoever opens it meets that failure. */
    if (!*stream->failure)
        keep(holding, member->contents, (Text){bytes, member->size});
    stream_free(stream);
}

void holding_release(Holding *holding)
{
    map_release(&holding->by_place);
    arena_release(&holding->arena);
}
