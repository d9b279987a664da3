/* What -Zdump-mono-stats writes: for each function, how many instances a crate has of it. */
#include "base/scanner.h"
#include "compilers/rust/rust.h"
#include "read/pattern_cache.h"
#include "read/reader.h"

/* A path in the standard library, or a method of one of its traits for a type that is not the
 * project's, as in "<T as std::Into<U>>::into" and "<std::Vec<T> as Trait>::method". */
#define STD "(?:std|core|alloc|hashbrown)::"
#define OF_LIBRARY \
    "^(?:" STD "|<(?:&(?:mut )?)?(?:" STD "|(?:[A-Z]|[^A-Za-z].*?|[a-z0-9]+) as " STD "))"

typedef struct {
    Buffer name;
    Amount copies, statements;
} Function;

static bool identify(Reader *reader)
{
    return reader->is_reading_part && string_ends_with(reader->file->path, ".mono_items.json");
}

static bool scan_function(Scanner *scanner, Function *function)
{
    buffer_truncate(&function->name, 0);
    function->copies = function->statements = AMOUNT_ABSENT;
    scanner_enter(scanner, '{');
    for (Text key, name; scanner_key(scanner, &key);) {
        if (text_is(key, "instantiation_count"))
            scanner_number(scanner, AMOUNT_DECIMALS, &function->copies);
        else if (text_is(key, "total_estimate"))
            scanner_number(scanner, AMOUNT_DECIMALS, &function->statements);
        else if (!text_is(key, "name"))
            scanner_skip(scanner);
        else if (scanner_string(scanner, &name))
            buffer_add(&function->name, name);
    }
    return !scanner->failed &&
           ((function->name.length && function->copies >= 0 && function->statements >= 0) ||
            scanner_fail(scanner, "expected a name, an instantiation_count and a total_estimate"));
}

/* A closure has a copy for each of its function's, and is a part of that. */
static void add_function(Reader *reader, Function *function)
{
    const char *closure = strstr(buffer_string(&function->name), "::{closure#");
    if (closure)
        buffer_truncate(&function->name, (size_t)(closure - function->name.bytes));
    bool is_of_library = cached_match(reader->state, OF_LIBRARY, buffer_text(&function->name));
    SeriesName name = {.producer = PRODUCER_RUSTC,
                       .pass = is_of_library ? "std-instances" : "own-instances",
                       .metric = "statements",
                       .entity = function->name.bytes,
                       .unit = UNIT_COUNT};
    reader_add(reader, reader_series(reader, &name), function->statements);
    name.metric = metric_name(KIND_COUNTER);
    reader_add(reader, reader_series(reader, &name), closure ? 0 : function->copies);
}

/* These only break the job down, so it has no stats if it has no others. */
static ReadResult read_file(Reader *reader)
{
    /* It is empty for a crate with no code. */
    if (!reader->wants_details || !reader->source.length)
        return READ_NOT_STATS;
    Scanner scanner;
    Function function = {0};
    scanner_init(&scanner, &reader->source, &reader->error);
    scanner_enter(&scanner, '[');
    while (scanner_item(&scanner) && scan_function(&scanner, &function))
        add_function(reader, &function);
    bool ok = scanner_finish(&scanner);
    reader_store(reader, reader->jobs.items);
    scanner_release(&scanner);
    buffer_release(&function.name);
    return ok ? READ_NOT_STATS : READ_DAMAGED;
}

const Format rust_instances_format = {
    .description = "a wrapped rustc's *.mono_items.json",
    .state_size = sizeof(PatternCache),
    .identify = identify,
    .read = read_file,
    .release = pattern_cache_release,
};
