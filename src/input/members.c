#include "input/members.h"

#include <stdlib.h>

#include "base/path.h"

/* As many as Linux follows. */
enum { MOST_LINKS = 40 };

/* Adds the parts of a path, less the empty ones and ".". */
static void add_parts(Buffer *out, const char *path, bool climbs)
{
    buffer_add_string(out, "");
    while (*(path += strspn(path, "/"))) {
        Text part = {path, strcspn(path, "/")};
        const char *last = path_base_name(out->bytes);
        path += part.length;
        if (climbs && text_is(part, "..") && *last && !string_is(last, "..")) {
            buffer_truncate(out, last > out->bytes ? (size_t)(last - out->bytes) - 1 : 0);
        } else if (!text_is(part, ".")) {
            path_append(out, "");
            buffer_add(out, part);
        }
    }
}

static const char *copy_path(Members *members, const char *path)
{
    buffer_truncate(&members->scratch, 0);
    add_parts(&members->scratch, path, false);
    return arena_copy(&members->arena, members->scratch.bytes, members->scratch.length);
}

Member *members_add(Members *members, const MemberHeader *header)
{
    uint32_t place = (uint32_t)members->all.count;
    Member member = {.path = copy_path(members, header->path),
                     .place = place,
                     .contents = place,
                     .type = header->type};
    if (header->type == DT_LNK)
        member.target = arena_format(&members->arena, "%s", header->target ? header->target : "");
    else if (header->type == DT_REG && header->target)
        member.target = copy_path(members, header->target);
    members->lists_directories |= header->type == DT_DIR;
    VECTOR_PUSH(members->all, member);
    return &members->all.items[place];
}

static int member_order(const void *left, const void *right)
{
    const Member *a = left;
    const Member *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : ORDER(a->place, b->place);
}

/* The index of the first member that is not before this path and place. */
static size_t first_from(const Members *members, const char *path, uint32_t place)
{
    const Member key = {.path = path, .place = place};
    size_t low = 0;
    for (size_t high = members->all.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (member_order(&members->all.items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Member *member_at(const Members *members, size_t index, const char *path)
{
    return index < members->all.count && string_is(members->all.items[index].path, path)
               ? &members->all.items[index]
               : NULL;
}

static bool is_hard_link(const Member *member)
{
    return member->type == DT_REG && member->target;
}

/* The last of that name before the link, or else the next. */
static Member *original_of(const Members *members, Member *link)
{
    for (int count = 0; link && is_hard_link(link); count++) {
        size_t index = first_from(members, link->target, link->place);
        Member *earlier = member_at(members, index - 1, link->target);
        link = count > MOST_LINKS ? NULL
               : earlier          ? earlier
                                  : member_at(members, index, link->target);
    }
    return link;
}

static const Member *resolve_hard_links(Members *members)
{
    Member *all = members->all.items;
    /* cpio stores the contents with the last of a file's names, and tar with the first. */
    for (size_t i = 0; i < members->all.count; i++) {
        Member *original = original_of(members, &all[i]);
        if (!original)
            return &all[i];
        if (all[i].size) {
            original->size = all[i].size;
            original->contents = all[i].contents;
        }
    }
    for (size_t i = 0; i < members->all.count; i++) {
        Member same = *original_of(members, &all[i]);
        same.path = all[i].path;
        same.place = all[i].place;
        all[i] = same;
    }
    return NULL;
}

const Member *members_settle(Members *members)
{
    if (!members->all.items)
        return NULL;
    VECTOR_SORT(members->all, member_order);
    const Member *broken = resolve_hard_links(members);
    if (broken)
        return broken;
    /* As in unpacking, the last of one name replaces the others. */
    size_t kept = 0;
    for (size_t i = 0; i < members->all.count; i++)
        if (!member_at(members, i + 1, members->all.items[i].path))
            members->all.items[kept++] = members->all.items[i];
    members->all.count = kept;
    return NULL;
}

void members_release(Members *members)
{
    free(members->all.items);
    arena_release(&members->arena);
    buffer_release(&members->scratch);
}

const Member *members_find(const Members *members, const char *path)
{
    return member_at(members, first_from(members, path, 0), path);
}

/* The members below a directory lie together, up to the byte that follows the slash. */
static void find_below(const Members *members, Text directory, size_t *first, size_t *end)
{
    Buffer bound = {0};
    buffer_add(&bound, directory);
    buffer_add_char(&bound, '/');
    *first = directory.length ? first_from(members, bound.bytes, 0) : 0;
    bound.bytes[directory.length]++;
    *end = directory.length ? first_from(members, bound.bytes, 0) : members->all.count;
    buffer_release(&bound);
}

void members_list(const Members *members, const char *directory, Listing *listing)
{
    *listing = (Listing){0};
    size_t prefix = *directory ? strlen(directory) + 1 : 0;
    size_t next;
    size_t end;
    for (find_below(members, text_of(directory), &next, &end); next < end;) {
        const Member *member = &members->all.items[next++];
        DirectoryEntry entry = {.name = member->path + prefix, .type = member->type};
        size_t length = strcspn(entry.name, "/");
        if (entry.name[length]) {
            size_t first;
            find_below(members, (Text){member->path, prefix + length}, &first, &next);
            const char *path = arena_copy(&listing->arena, member->path, prefix + length);
            const Member *own = members_find(members, path);
            length = own && own->type == DT_DIR ? 0 : length;
            entry = (DirectoryEntry){.name = path + prefix, .type = DT_DIR};
        }
        if (length)
            VECTOR_PUSH(listing->entries, entry);
    }
    listing_sort(listing);
}

int members_follow(const Members *members, const char *path, const Member **file)
{
    const Member *member = members_find(members, path);
    Buffer target = {0};
    for (int count = 0; member && member->type == DT_LNK && count < MOST_LINKS; count++) {
        buffer_truncate(&target, 0);
        buffer_add_string(&target, *member->target == '/' ? "/" : member->path);
        add_parts(&target, "..", true);
        add_parts(&target, member->target, true);
        path = target.bytes;
        member = members_find(members, path);
    }
    size_t first = 0;
    size_t end = 0;
    if (!member)
        find_below(members, text_of(path), &first, &end);
    buffer_release(&target);
    *file = member && member->type == DT_REG ? member : NULL;
    return first < end ? DT_DIR : member && member->type != DT_LNK ? member->type : DT_UNKNOWN;
}
