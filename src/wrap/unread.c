#include "wrap/unread.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "compile/table.h"
#include "model/manifest.h"
#include "model/unread.h"

/* About a second's work. What is left is listed as not entered. */
enum { MOST_ENTRIES = 500000 };

typedef struct {
    const char *root;
    const Map *read;
    size_t entries;
    Buffer list, name;
    Arena arena;
} Search;

static void add(Search *search, UnreadMark mark, const char *path)
{
    /* The slash lets a directory that holds the root be named by way of "..". */
    manifest_relative(&search->name, arena_format(&search->arena, "%s/.", path), search->root);
    Text name = buffer_text(&search->name);
    name.length -= name.length < 2 ? name.length : 2;
    unread_add(&search->list, mark, name);
}

static void look_at(Search *search, const char *directory, const struct dirent *entry,
                    Words *waiting)
{
    bool is_source = unread_is_source(entry->d_name);
    if (entry->d_type == DT_REG && !is_source)
        return;
    const char *path = arena_format(&search->arena, "%s/%s", directory, entry->d_name);
    struct stat status;
    bool is_directory = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    if (is_directory && *entry->d_name != '.' && lstat(path, &status) == 0 &&
        S_ISDIR(status.st_mode))
        VECTOR_PUSH(*waiting, path);
    else if (is_directory || is_source)
        add(search, map_find(search->read, text_of(path)) ? UNREAD_READ : UNREAD_PRESENT, path);
}

/* A directory whose files are one job counts as one source, which is read if any of them is. */
static void look_at_packages(Search *search, const char *directory, struct dirent **entries,
                             int count)
{
    for (const Compiler *const *compiler = compilers_all(); *compiler; compiler++) {
        const char *files = (*compiler)->package_files;
        bool is_there = false;
        bool is_read = false;
        for (int i = 0; files && !is_read && i < count; i++) {
            if (!word_matches(entries[i]->d_name, files))
                continue;
            is_there = true;
            is_read = map_find(search->read, text_of(arena_format(&search->arena, "%s/%s",
                                                                  directory, entries[i]->d_name)));
        }
        if (is_there)
            add(search, is_read ? UNREAD_READ : UNREAD_PRESENT,
                arena_format(&search->arena, "%s/%s", directory, files));
    }
}

static int is_entry(const struct dirent *entry)
{
    return !string_is(entry->d_name, ".") && !string_is(entry->d_name, "..");
}

static void search_tree(Search *search, const char *top)
{
    Words waiting = {0};
    VECTOR_PUSH(waiting, top);
    for (size_t next = 0; next < waiting.count; next++) {
        const char *directory = waiting.items[next];
        struct dirent **entries = NULL;
        int count =
            search->entries < MOST_ENTRIES ? scandir(directory, &entries, is_entry, alphasort) : -1;
        if (count < 0)
            add(search, UNREAD_PRESENT, directory);
        else if (!next || string_is(directory, search->root) || path_below(search->root, directory))
            add(search, UNREAD_SEARCHED, directory);
        look_at_packages(search, directory, entries, count);
        for (int i = 0; i < count; i++, search->entries++) {
            look_at(search, directory, entries[i], &waiting);
            free(entries[i]);
        }
        free(entries);
    }
    free(waiting.items);
}

static const char *parent_of(const char *path, Arena *arena)
{
    return arena_copy(arena, path, path_parent(text_of(path)).length);
}

static const char *project_of(Search *search, const char *source)
{
    Arena *arena = &search->arena;
    for (const char *above = parent_of(source, arena); strlen(above) > 1;
         above = parent_of(above, arena))
        if (access(arena_format(arena, "%s/.git", above), F_OK) == 0)
            return above;
    return path_below(source, search->root) ? search->root : parent_of(source, arena);
}

const char *unread_find(const char *root, const Words *sources, const Map *read, Arena *arena)
{
    Search search = {.root = root, .read = read};
    Words tops = {0};
    for (size_t i = 0; i < sources->count; i++) {
        bool is_searched = *sources->items[i] != '/';
        for (size_t top = 0; !is_searched && top < tops.count; top++)
            is_searched = path_below(sources->items[i], tops.items[top]);
        const char *top = is_searched ? "" : project_of(&search, sources->items[i]);
        if (strlen(top) > 1) {
            VECTOR_PUSH(tops, top);
            search_tree(&search, top);
        }
    }
    const char *list =
        search.list.length ? arena_copy(arena, search.list.bytes, search.list.length) : NULL;
    free(tops.items);
    buffer_release(&search.list);
    buffer_release(&search.name);
    arena_release(&search.arena);
    return list;
}
