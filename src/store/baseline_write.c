#include "store/baseline_write.h"

#include <inttypes.h>

#include "base/csv_writer.h"
#include "base/output.h"

/* The script takes whatever is not quoted for a number. */
static void put_name(FILE *out, const char *name, Buffer *guarded)
{
    buffer_truncate(guarded, 0);
    buffer_format(guarded, "'%s", name);
    bool needs_guard = csv_unguarded(guarded->bytes) != guarded->bytes;
    putc('"', out);
    for (const char *at = needs_guard ? guarded->bytes : name; *at; at++) {
        if (*at == '"')
            putc('"', out);
        putc(*at, out);
    }
    putc('"', out);
}

static void put_value(FILE *out, Amount value)
{
    AmountText number = amount_format(value);
    const char *point = strchr(number.text, '.');
    /* Between tabs, 1.125 could be read as a thousand and more. */
    fprintf(out, "%s%s", number.text, point && strlen(point + 1) == 3 ? "0" : "");
}

bool baseline_write_file(const char *path, const Baseline *baseline, Error *error)
{
    Output output;
    if (!output_open(&output, path, error))
        return false;
    Buffer scratch = {0};
    for (size_t i = 0; i < baseline->rows.count; i++) {
        const BaselineRow *row = baseline->rows.items[i];
        fprintf(output.stream, "%" PRId64 "\t", row->epoch);
        put_name(output.stream, row->name, &scratch);
        putc('\t', output.stream);
        put_value(output.stream, row->value);
        fputs("\r\n", output.stream);
    }
    buffer_release(&scratch);
    return output_commit(&output, error);
}
