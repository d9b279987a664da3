#include "base/json.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "base/output.h"

static void *allocate(size_t size)
{
    return memory_check(malloc(size ? size : 1));
}

/* Short of memory, jansson would leave members out of what is written. */
__attribute__((constructor)) static void set_allocator(void)
{
    json_set_alloc_funcs(allocate, free);
}

typedef struct {
    Source *source;
    /* jansson takes 1 KiB at a time, so the window is dropped only when it is used up. */
    size_t taken;
} Intake;

static size_t take_bytes(void *bytes, size_t most, void *context)
{
    Intake *intake = context;
    Source *source = intake->source;
    if (intake->taken == source->length) {
        source_drop(source, intake->taken);
        source_fill(source, 1);
        intake->taken = 0;
    }
    size_t left = source->length - intake->taken;
    size_t count = left < most ? left : most;
    memcpy(bytes, source->bytes + intake->taken, count);
    intake->taken += count;
    return count;
}

static json_t *read_source(Source *source, size_t flags, Error *error)
{
    json_error_t problem;
    json_t *document = json_load_callback(take_bytes, &(Intake){source, 0}, flags, &problem);
    if (!source_check(source, error)) {
        json_decref(document);
        return NULL;
    }
    if (!document)
        error_format(error, "%s:%d:%d: %s", source->name, problem.line, problem.column,
                     problem.text);
    return document;
}

json_t *json_read_source(Source *source, Error *error)
{
    return read_source(source, 0, error);
}

json_t *json_read_strictly(Source *source, Error *error)
{
    return read_source(source, JSON_REJECT_DUPLICATES, error);
}

json_t *json_read_file(const char *path, Error *error)
{
    Source source = {0};
    json_t *document = source_open(&source, path, SOURCE_CAPACITY, error)
                           ? json_read_strictly(&source, error)
                           : NULL;
    source_release(&source);
    return document;
}

bool json_write_file(const char *path, json_t *document, Error *error)
{
    Output output;
    bool ok = output_open(&output, path, error);
    if (ok) {
        json_dumpf(memory_check(document), output.stream, JSON_INDENT(2));
        fputc('\n', output.stream);
        ok = output_commit(&output, error);
    }
    json_decref(document);
    return ok;
}

void buffer_add_utf8(Buffer *buffer, const char *string)
{
    json_t *valid = json_string(string);
    for (; *string; string++) {
        if (valid || (unsigned char)*string < 0x80)
            buffer_add_char(buffer, *string);
        else
            buffer_format(buffer, "\\x%02x", (unsigned char)*string);
    }
    json_decref(valid);
}

json_t *json_text(const char *string)
{
    Buffer valid = {0};
    buffer_add_utf8(&valid, string);
    json_t *text = memory_check(json_string(buffer_string(&valid)));
    buffer_release(&valid);
    return text;
}

void json_put_string(FILE *out, const char *string)
{
    json_t *value = string ? json_text(string) : json_null();
    json_dumpf(value, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    json_decref(value);
}

static int put_without_tags(const char *bytes, size_t size, void *out)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '<')
            fputs("\\u003c", out);
        else
            putc(bytes[i], out);
    }
    return 0;
}

void json_put_script_value(FILE *out, json_t *value)
{
    json_dump_callback(memory_check(value), put_without_tags, out, JSON_ENCODE_ANY | JSON_COMPACT);
    json_decref(value);
}

void json_put_script_string(FILE *out, const char *string)
{
    Buffer text = {0};
    escape_unprintable(&text, string);
    json_put_script_value(out, json_stringn_nocheck(buffer_string(&text), text.length));
    buffer_release(&text);
}

void json_put_amount(FILE *out, Amount amount)
{
    fputs(amount == AMOUNT_ABSENT ? "null" : amount_format(amount).text, out);
}

void json_put_amounts(FILE *out, const Amount *amounts, size_t count)
{
    fputc('[', out);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", out);
        json_put_amount(out, amounts[i]);
    }
    fputc(']', out);
}

void json_put_string_member(FILE *out, const char *before, const char *key, const char *string)
{
    fprintf(out, "%s\"%s\": ", before, key);
    json_put_string(out, string);
}

void json_put_amount_member(FILE *out, const char *before, const char *key, Amount amount)
{
    fprintf(out, "%s\"%s\": ", before, key);
    json_put_amount(out, amount);
}
