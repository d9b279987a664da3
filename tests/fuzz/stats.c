/* Stats files, through the tools themselves. scripts/fuzz renames their `main`s. */
#include <getopt.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/files.h"
#include "base/json.h"
#include "fuzz.h"

typedef int Main(int argc, char **argv);
Main collect_main, merge_main, compare_main, flame_main, export_main, process_stats_dir_main;

#define RULES INPUT_DIRECTORY "/rules.csv"
#define RUN(tool, ...) run(tool##_main, (const char *[]){#tool, __VA_ARGS__, NULL})
/* Takes the next choice out of a number. */
#define CHOOSE(choices, array) ((array)[choose(choices, COUNT_OF(array))])

static int run(Main *tool, const char *const *arguments)
{
    Words words = {0};
    words_add_all(&words, arguments);
    if (tool != process_stats_dir_main) {
        VECTOR_PUSH(words, "-j1");
        if (tool != collect_main && file_is_regular(RULES))
            VECTOR_PUSH(words, "--rules=" RULES);
    }
    optind = 0;
    int status = tool((int)words.count, (char **)words_terminated(&words));
    free(words.items);
    CHECK(status >= STATUS_OK && status <= STATUS_TROUBLE);
    return status;
}

static size_t choose(uint64_t *choices, size_t count)
{
    size_t chosen = *choices % count;
    *choices /= count;
    return chosen;
}

/* An input always gets the same options, so that a finding can be repeated. */
static uint64_t choices_for(Text input)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < input.length; i++)
        hash = (hash + (unsigned char)input.bytes[i]) * 6364136223846793005U;
    return hash >> 24;
}

static bool are_same(const char *left, const char *right, Arena *arena)
{
    const char *a = file_read(left, arena);
    const char *b = file_read(right, arena);
    return a && b && string_is(a, b);
}

static void check_json(const char *path)
{
    json_t *document = json_load_file(path, JSON_DECODE_INT_AS_REAL, NULL);
    CHECK(document);
    json_decref(document);
}

/* Records lose nothing. */
static void check_records(const char *path, const char *keys, Arena *arena)
{
    if (RUN(collect, "-orecords.csv", path) != STATUS_OK)
        return;
    CHECK(RUN(merge, "-oagain.csv", keys, "records.csv") == STATUS_OK);
    CHECK(are_same("summary.csv", "again.csv", arena));
}

/* A summary can be read, unless a compiler's metric has taken the name of a count of gaps. */
static void check_summary(Arena *arena)
{
    const char *summary = file_read("summary.csv", arena);
    CHECK(RUN(merge, "-oagain.csv", "summary.csv") == STATUS_OK || strstr(summary, "-jobs"));
}

static void write_comparison(const char *path, uint64_t *choices)
{
    static const char *const formats[] = {"json", "markdown", "text", "tsv"};
    const char *format = CHOOSE(choices, formats);
    int status = RUN(compare, "-oout", "--format", format, path, path);
    CHECK(status != STATUS_REGRESSION);
    if (status == STATUS_OK && string_is(format, "json"))
        check_json("out");
}

static void write_summary(const char *path, uint64_t *choices)
{
    static const char *const formats[] = {"json", "long", "markdown", "text", "oxcaml"};
    static const char *const options[] = {"--spread", "--top=2", "--keep-going"};
    const char *format = CHOOSE(choices, formats);
    if (RUN(merge, "-oout", "--format", format, CHOOSE(choices, options), path) == STATUS_OK &&
        string_is(format, "json"))
        check_json("out");
}

/* A line inside such a name can pass for another table's header. Rows end in CRLF. */
static bool has_name_of_several_lines(const char *baseline)
{
    for (const char *at = baseline; (at = strchr(at + 1, '\n'));)
        if (at[-1] != '\r')
            return true;
    return false;
}

static void write_baseline(const char *path, uint64_t *choices)
{
    (void)choices;
    Arena arena = {0};
    remove("baseline");
    if (RUN(merge, "--update-baseline=baseline", path) == STATUS_OK)
        CHECK(RUN(merge, "-oout", "baseline") == STATUS_OK ||
              has_name_of_several_lines(file_read("baseline", &arena)));
    arena_release(&arena);
}

static void write_flame(const char *path, uint64_t *choices)
{
    if (choose(choices, 2))
        RUN(flame, "-oout", "--format=svg", path);
    else
        RUN(flame, "-oout", path, path);
}

static void write_folded(const char *path, uint64_t *choices)
{
    (void)choices;
    RUN(export, "-oout", "--format=folded", path);
}

static void write_lnt(const char *path, uint64_t *choices)
{
    (void)choices;
    if (RUN(export, "-oout", "--format=lnt", "--machine=m", "--order=1", path) == STATUS_OK)
        check_json("out");
}

static bool write_trace(const char *path)
{
    bool ok = RUN(export, "-oout", "--format=trace", path) == STATUS_OK;
    if (ok)
        check_json("out");
    return ok;
}

static void write_any_trace(const char *path, uint64_t *choices)
{
    (void)choices;
    write_trace(path);
}

/* An archive is read as its directory is. A zip may change names: a backslash is a slash. */
static void check_archive(const char *path, uint64_t *choices)
{
    static const char *const names[] = {"in.tar", "in.zip"};
    const char *name = CHOOSE(choices, names);
    Arena arena = {0};
    if (string_is(path, INPUT_DIRECTORY) && files_pack(name)) {
        int status = RUN(merge, "-oagain.csv", "--keep-going", name);
        CHECK(name != names[0] ||
              (status == STATUS_OK && are_same("summary.csv", "again.csv", &arena)));
    }
    arena_release(&arena);
}

static bool merge_and_write(const char *path, uint64_t choices, Arena *arena)
{
    static const char *const groupings[] = {"--by=module,pass", "--by=run,module,file,pass",
                                            "--by=file,pass,entity", "--by=module"};
    static void (*const writers[])(const char *, uint64_t *) = {
        write_comparison, write_summary, write_baseline,  write_flame,
        write_folded,     write_lnt,     write_any_trace, check_archive};
    const char *keys = CHOOSE(&choices, groupings);
    if (RUN(merge, "-osummary.csv", "--keep-going", path) != STATUS_OK)
        return false;
    if (choose(&choices, 2))
        CHOOSE(&choices, writers)(path, &choices);
    else if (choose(&choices, 4) == 0)
        check_summary(arena);
    else if (RUN(merge, "-osummary.csv", keys, path) == STATUS_OK)
        check_records(path, keys, arena);
    return true;
}

bool fuzz_stats(Text input, const char *name)
{
    Arena arena = {0};
    const char *path = files_lay_out(input, name, &arena);
    /* Swift's trace gives no totals. */
    bool ok = string_starts_with(name, "trace-")
                  ? write_trace(path)
                  : merge_and_write(path, choices_for(input), &arena);
    arena_release(&arena);
    return ok;
}

/* Swift's files are also read as its script reads them. */
bool fuzz_script(Text input, const char *name)
{
    static const char *const modes[] = {"--catapult", "--incrementality", "--compare-stats-dirs",
                                        "--set-csv-baseline=out"};
    uint64_t choices = choices_for(input) >> 20;
    if (!fuzz_stats(input, name))
        return false;
    if (choose(&choices, 2))
        RUN(process_stats_dir, "--output=out", CHOOSE(&choices, modes), INPUT_DIRECTORY,
            INPUT_DIRECTORY);
    return true;
}
