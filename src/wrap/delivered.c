#include "wrap/delivered.h"

#include <stdlib.h>

#include "base/code_file.h"
#include "base/escape.h"
#include "base/symbol_name.h"
#include "compile/table.h"

/* These stand for the bytes of a file whose sections, or whose symbols, are not known. */
#define DELETED "(deleted files)"
#define STRIPPED "(stripped files)"

typedef struct {
    SizeEntry entry;
    /* The file that is being read, what that has of this, and what `entry.file` has. */
    const char *file;
    uintmax_t bytes_here, most_bytes;
} Sum;

typedef struct {
    Delivered *delivered;
    Secrets *secrets;
    const char *file;
} Reading;

static const char *printable(const Reading *reading, const char *name, Arena *arena)
{
    Buffer text = {0};
    escape_unprintable(&text, secrets_mask(reading->secrets, name));
    name = arena_copy(arena, buffer_string(&text), text.length);
    buffer_release(&text);
    return name;
}

static Sum *sum_named(const Reading *reading, SizeKind kind, Text name)
{
    Delivered *delivered = reading->delivered;
    Sum *sum = map_get(&delivered->by_name[kind], name, sizeof *sum);
    if (!sum->entry.name) {
        sum->entry.kind = kind;
        sum->entry.name = printable(reading, map_key(sum, name.length), &delivered->arena);
        VECTOR_PUSH(delivered->table, &sum->entry);
    }
    return sum;
}

/* The linker would join the sections that an object has for each function. */
static Text section_family(const char *name)
{
    static const char *const joined[] = {".text.",  ".rodata.",           ".data.rel.ro.", ".data.",
                                         ".tdata.", ".gcc_except_table.", ".init_array."};
    for (size_t i = 0; i < COUNT_OF(joined) && !string_is(name, ".data.rel.ro"); i++)
        if (string_starts_with(name, joined[i]))
            return (Text){name, strlen(joined[i]) - 1};
    return text_of(*name ? name : "(no name)");
}

static Sum *sum_of_symbol(const Reading *reading, const char *symbol)
{
    Sum **sum = map_get(&reading->delivered->by_symbol, text_of(symbol), sizeof *sum);
    if (!*sum) {
        Arena arena = {0};
        const char *family = compilers_symbol_family(&arena, symbol);
        *sum = sum_named(reading, SIZE_SYMBOL, text_of(*family ? family : symbol));
        arena_release(&arena);
    }
    return *sum;
}

static void add_bytes(const Reading *reading, Sum *sum, uintmax_t size, bool is_copy)
{
    sum->entry.bytes += size;
    sum->entry.copies += is_copy;
    sum->bytes_here = (sum->file == reading->file ? sum->bytes_here : 0) + size;
    sum->file = reading->file;
    /* Jobs end in any order, so a tie goes by the name. */
    if (sum->bytes_here > sum->most_bytes ||
        (sum->bytes_here == sum->most_bytes && string_order(sum->file, sum->entry.file) < 0)) {
        sum->most_bytes = sum->bytes_here;
        sum->entry.file = sum->file;
    }
}

static void add_size(void *untyped, const char *section, const char *symbol, uintmax_t size)
{
    const Reading *reading = untyped;
    if (section)
        add_bytes(reading, sum_named(reading, SIZE_SECTION, section_family(section)), size, true);
    else
        add_bytes(reading, sum_of_symbol(reading, symbol), size,
                  !strstr(symbol + symbol_without_suffix(symbol).length, ".cold"));
}

void delivered_add(Delivered *delivered, const DeliveredFile *file, Secrets *secrets)
{
    const char *path = file->path;
    uintmax_t size = file->loaded_bytes;
    Reading reading = {.delivered = delivered, .secrets = secrets};
    reading.file = printable(&reading, *file->name ? file->name : ".", &delivered->arena);
    if (!path)
        add_size(&reading, DELETED, NULL, size);
    if (!path || !code_file_visit_sizes(path, add_size, &reading))
        add_bytes(&reading, sum_named(&reading, SIZE_SYMBOL, text_of(path ? STRIPPED : DELETED)),
                  size, true);
}

void delivered_release(Delivered *delivered)
{
    for (SizeKind kind = 0; kind < SIZE_KIND_COUNT; kind++)
        map_release(&delivered->by_name[kind]);
    map_release(&delivered->by_symbol);
    free(delivered->table.items);
    arena_release(&delivered->arena);
}
