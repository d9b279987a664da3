#include "store/size_table.h"

#include <errno.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/path.h"
#include "model/stored.h"
#include "read/reader.h"

#define HEADER "kind\tbytes\tcopies\tfile\tname"
/* The last line, without which the table was cut short. */
#define CLOSING "end"

const char *const size_kind_names[SIZE_KIND_COUNT] = {
    [SIZE_SECTION] = "section", [SIZE_SYMBOL] = "symbol"};

static int entry_order(const void *left, const void *right)
{
    const SizeEntry *a = *(SizeEntry *const *)left;
    const SizeEntry *b = *(SizeEntry *const *)right;
    int order = strcmp(a->file, b->file);
    order = order ? order : ORDER(a->kind, b->kind);
    return order ? order : strcmp(a->name, b->name);
}

bool size_table_write(SizeTable *table, const char *directory, Error *error)
{
    if (!table->count)
        return true;
    Buffer text = {0};
    Buffer path = {0};
    VECTOR_SORT(*table, entry_order);
    buffer_add_string(&text, HEADER "\n");
    for (size_t i = 0; i < table->count; i++) {
        const SizeEntry *entry = table->items[i];
        bool is_repeated = i && string_is(entry->file, table->items[i - 1]->file);
        buffer_format(&text, "%s\t%ju\t%ju\t%s\t%s\n", size_kind_names[entry->kind], entry->bytes,
                      entry->copies, is_repeated ? "" : entry->file, entry->name);
    }
    buffer_add_string(&text, CLOSING "\n");
    buffer_format(&path, "%s/" SYMBOLS_FILE, directory);
    bool ok = file_write(path.bytes, buffer_text(&text)) ||
              FAIL(error, "%s: cannot write: %s", path.bytes, strerror(errno));
    buffer_release(&text);
    buffer_release(&path);
    return ok;
}

static bool identify(Reader *reader)
{
    return !reader->is_reading_part && reader->file->run->is_marked &&
           string_is(path_base_name(reader->file->path), SYMBOLS_FILE);
}

static void store_last_job(Reader *reader)
{
    if (reader->jobs.count)
        reader_store(reader, &reader->jobs.items[reader->jobs.count - 1]);
}

static bool add_count(Reader *reader, SeriesName name, const char *number)
{
    Amount value;
    if (!amount_parse(number, &value) || value < 0 || value > INT64_MAX * (AMOUNT_ONE >> 16))
        return false;
    reader_add(reader, reader_series(reader, &name), value);
    return true;
}

static bool read_row(Reader *reader, char *line)
{
    const char *kind = strsep(&line, "\t");
    const char *bytes = strsep(&line, "\t");
    const char *copies = strsep(&line, "\t");
    const char *file = strsep(&line, "\t");
    int index = string_index(kind, size_kind_names, SIZE_KIND_COUNT);
    if (!line || !*line || index < 0 || (!*file && !reader->jobs.count))
        return false;
    if (*file) {
        store_last_job(reader);
        Job *job = reader_begin_job(reader, "", text_of(""), text_of(file));
        job->status = JOB_RUN_COMMAND;
        job->variant = reader_name(reader, text_of(SIZE_VARIANT));
        memset(job->settings, 0, sizeof job->settings);
    }
    const char *pass = size_kind_names[index];
    return add_count(
               reader,
               (SeriesName){.pass = pass, .metric = SIZE_BYTES, .entity = line, .unit = UNIT_BYTES},
               bytes) &&
           add_count(reader,
                     (SeriesName){
                         .pass = pass, .metric = SIZE_COPIES, .entity = line, .unit = UNIT_COUNT},
                     copies);
}

static ReadResult read_file(Reader *reader)
{
    if (!reader->wants_details)
        return READ_DONE;
    Lines lines;
    Buffer row = {0};
    bool is_closed = false;
    lines_init(&lines, &reader->source, &reader->error);
    for (Text line; lines_next(&lines, &line);) {
        buffer_truncate(&row, 0);
        buffer_add(&row, line);
        is_closed = text_is(line, CLOSING);
        if (lines.number == 1 ? !text_is(line, HEADER) : !is_closed && !read_row(reader, row.bytes))
            lines_fail(&lines,
                       "expected a kind, bytes, copies, a file and a name, with tabs between");
    }
    if (!is_closed && !lines.failed)
        lines_fail(&lines, "cut short: the last line is not \"" CLOSING "\"");
    buffer_release(&row);
    if (!lines_finish(&lines)) {
        reader->jobs.count = 0;
        return READ_DAMAGED;
    }
    store_last_job(reader);
    return READ_DONE;
}

const Format size_table_format = {
    .description = "a wrapped build's " SYMBOLS_FILE,
    .state_size = 1,
    .identify = identify,
    .read = read_file,
};
