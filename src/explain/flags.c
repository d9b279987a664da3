#include "explain/flags.h"

#include <stdlib.h>

#include "base/words.h"

typedef struct {
    const char *text;
    /* How many twins have it on one side alone. */
    size_t twins[SIDE_COUNT];
    /* The last twins that had it on each side. */
    const Twins *last[SIDE_COUNT];
} Flag;

typedef VECTOR(Flag *) FlagList;

/* False if the twins' options are not known, or are spelled the same. */
static bool may_differ(const Twins *twins)
{
    if (!twins_are_both_there(twins))
        return false;
    const char *first = twins->jobs[OLD].items[0]->settings[SETTING_FLAGS];
    bool differs = false;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < twins->jobs[side].count; i++) {
            const char *flags = twins->jobs[side].items[i]->settings[SETTING_FLAGS];
            if (!flags)
                return false;
            differs |= flags != first;
        }
    }
    return differs;
}

static void note_flags(Map *by_text, FlagList *all, const Twins *twins, Side side, FlagList *met)
{
    Arena arena = {0};
    Words words = {0};
    for (size_t i = 0; i < twins->jobs[side].count; i++)
        if (!twins->jobs[side].items[i]->sample)
            words_split_at(&words, twins->jobs[side].items[i]->settings[SETTING_FLAGS], '\t',
                           &arena);
    for (size_t i = 0; i < words.count; i++) {
        Flag *flag = map_get(by_text, text_of(words.items[i]), sizeof *flag);
        if (!flag->text)
            VECTOR_PUSH(*all, flag);
        flag->text = map_key(flag, strlen(words.items[i]));
        if (flag->last[OLD] != twins && flag->last[NEW] != twins)
            VECTOR_PUSH(*met, flag);
        flag->last[side] = twins;
    }
    free(words.items);
    arena_release(&arena);
}

static int flag_order(const void *left, const void *right)
{
    const Flag *a = *(const Flag *const *)left;
    const Flag *b = *(const Flag *const *)right;
    int order = ORDER(b->twins[OLD] + b->twins[NEW], a->twins[OLD] + a->twins[NEW]);
    return order ? order : strcmp(a->text, b->text);
}

static Flags own_flags(const FlagList *all, Side side, Arena *arena)
{
    const char **items = arena_alloc(arena, (all->count + 1) * sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i]->twins[side] > all->items[i]->twins[other_side(side)])
            items[count++] = arena_format(arena, "%s", all->items[i]->text);
    return (Flags){items, count};
}

void flags_compare(const TwinsList *list, Flags own[SIDE_COUNT], Arena *arena)
{
    Map by_text = {0};
    FlagList all = {0};
    FlagList met = {0};
    for (const Twins *twins = list->items; twins < list->items + list->count; twins++) {
        if (!may_differ(twins))
            continue;
        note_flags(&by_text, &all, twins, OLD, &met);
        note_flags(&by_text, &all, twins, NEW, &met);
        while (met.count) {
            Flag *flag = met.items[--met.count];
            for (Side side = OLD; side < SIDE_COUNT; side++)
                flag->twins[side] += flag->last[other_side(side)] != twins;
        }
    }
    VECTOR_SORT(all, flag_order);
    for (Side side = OLD; side < SIDE_COUNT; side++)
        own[side] = own_flags(&all, side, arena);
    free(all.items);
    free(met.items);
    map_release(&by_text);
}
