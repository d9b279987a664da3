#include "store/includes_write.h"

#include <stdlib.h>

#include "base/output.h"
#include "model/stored.h"

/* Files and texts are numbered from 1 as they are written, so their ids leave no trace. */
typedef struct {
    FILE *out;
    size_t *file_numbers, *text_numbers;
    size_t files_written, texts_written;
} Writer;

static void put_name(FILE *out, const char *name)
{
    fputc('\t', out);
    text_write_visible(out, name);
}

static void put_file(Writer *writer, const IncludeFile *file)
{
    if (writer->file_numbers[file->id])
        return;
    writer->file_numbers[file->id] = ++writer->files_written;
    fputs(file->is_own ? "own" : "other", writer->out);
    put_name(writer->out, file->path);
    fputc('\n', writer->out);
}

static void put_text(Writer *writer, const IncludeText *text)
{
    if (writer->text_numbers[text->id])
        return;
    writer->text_numbers[text->id] = ++writer->texts_written;
    for (size_t i = 0; i < text->line_count; i++) {
        const IncludeLine *line = text->lines[i];
        fprintf(writer->out, "include\t%u\t%zu", line->number, writer->file_numbers[line->to->id]);
        put_name(writer->out, line->spelling);
        fputc('\n', writer->out);
    }
    fprintf(writer->out, "text\t%zu\t%zu\t%jx\n", writer->file_numbers[text->file->id], text->bytes,
            (uintmax_t)text->digest);
}

static void put_graph(Writer *writer, const IncludeGraph *graph)
{
    for (size_t i = 0; i < graph->count; i++)
        put_file(writer, graph->texts[i]->file);
    for (size_t i = 0; i < graph->count; i++)
        put_text(writer, graph->texts[i]);
    fputs("compile", writer->out);
    put_name(writer->out, graph->file);
    put_name(writer->out, graph->variant);
    put_name(writer->out, graph->directory);
    for (size_t i = 0; i < graph->count; i++)
        fprintf(writer->out, "\t%zu", writer->text_numbers[graph->texts[i]->id]);
    fputc('\n', writer->out);
}

static int graph_order(const void *left, const void *right)
{
    const IncludeGraph *a = *(const IncludeGraph *const *)left;
    const IncludeGraph *b = *(const IncludeGraph *const *)right;
    int order = strcmp(a->file, b->file);
    return order ? order : strcmp(a->variant, b->variant);
}

void includes_put(FILE *out, const Includes *includes, bool has_roots)
{
    Writer writer = {.out = out,
                     .file_numbers = memory_zeroed(includes->files.count, sizeof(size_t)),
                     .text_numbers = memory_zeroed(includes->texts.count, sizeof(size_t))};
    VECTOR(const IncludeGraph *) graphs = {0};
    for (size_t i = 0; i < includes->graphs.count; i++)
        VECTOR_PUSH(graphs, includes->graphs.items[i]);
    VECTOR_SORT(graphs, graph_order);
    fprintf(out, INCLUDES_OPENING "\t%d\n", INCLUDES_VERSION);
    for (size_t i = 0; i < graphs.count; i++) {
        const char *root = graphs.items[i]->root;
        if (has_roots && root && string_order(root, i ? graphs.items[i - 1]->root : NULL) != 0) {
            fputs("root", out);
            put_name(out, root);
            fputc('\n', out);
        }
        put_graph(&writer, graphs.items[i]);
    }
    fputs("end\n", out);
    free(graphs.items);
    free(writer.file_numbers);
    free(writer.text_numbers);
}

bool includes_write(const Includes *includes, const char *directory, Error *error)
{
    Buffer path = {0};
    Output output;
    buffer_format(&path, "%s/" INCLUDES_FILE, directory);
    bool ok = output_open(&output, path.bytes, error);
    if (ok) {
        includes_put(output.stream, includes, false);
        ok = output_commit(&output, error);
    }
    buffer_release(&path);
    return ok;
}
