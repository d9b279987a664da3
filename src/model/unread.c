#include "model/unread.h"

#include "base/digest.h"
#include "base/map.h"
#include "base/path.h"

/* Stored lists were made with these. A list says nothing of an ending that is added later. */
#define SOURCE_NAMES                                                                             \
    "*.c *.cc *.cp *.cpp *.cxx *.c++ *.C *.cppm *.m *.mm *.cu *.[sS] *.f *.f90 *.ml *.mli *.rs " \
    "*.swift"

bool unread_is_source(const char *name)
{
    const char *base = path_base_name(name);
    /* A job that compiles a whole directory has a name such as DIRECTORY and "*.x". */
    return word_matches(base, SOURCE_NAMES) || string_starts_with(base, "*.");
}

void unread_add(Buffer *list, UnreadMark mark, Text name)
{
    buffer_format(list, "%s%c%08x", list->length ? " " : "", mark,
                  (unsigned)(digest_add_text(1, name) >> 32));
}

static bool has(const char *list, UnreadMark mark, Text name)
{
    Buffer word = {0};
    unread_add(&word, mark, name);
    bool found = strstr(list, word.bytes);
    buffer_release(&word);
    return found;
}

bool unread_accounts_for(const char *list, const char *name)
{
    Text path = text_of(name);
    while (unread_is_source(name) && !has(list, UNREAD_PRESENT, path)) {
        if (has(list, UNREAD_SEARCHED, path))
            return true;
        /* The next name would be that of a directory inside this one. */
        if (!path.length || (path.length >= 2 && !memcmp(name + path.length - 2, "..", 2)))
            break;
        path = path_parent(path);
        if (!path.length && *name == '/')
            break;
    }
    return false;
}

/* Goes through the digests that have a mark. Adds them to `set`; or, with `takes`, takes them out
 * and counts those that were in it. */
static size_t visit(const Words *lists, UnreadMark mark, Map *set, bool takes)
{
    size_t count = 0;
    for (size_t i = 0; i < lists->count; i++) {
        for (const char *word = lists->items[i]; *word; word += strspn(word, " ")) {
            size_t length = strcspn(word, " ");
            if (*word == (char)mark) {
                bool *is_in = map_get(set, (Text){word + 1, length - 1}, sizeof *is_in);
                count += *is_in;
                *is_in = !takes;
            }
            word += length;
        }
    }
    return count;
}

size_t unread_count_dropped(const Words *earlier, const Words *later)
{
    Map read = {0};
    visit(earlier, UNREAD_READ, &read, false);
    visit(later, UNREAD_READ, &read, true);
    size_t count = visit(later, UNREAD_PRESENT, &read, true);
    map_release(&read);
    return count;
}
