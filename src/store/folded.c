#include "store/folded.h"

#include <ctype.h>
#include <stdlib.h>

static Amount step_of(Unit unit)
{
    return unit == UNIT_SECONDS ? AMOUNT_ONE / 1000000 : AMOUNT_ONE;
}

Amount folded_value(Amount value, Unit unit)
{
    return amount_divide(value, step_of(unit)) * AMOUNT_ONE;
}

Amount folded_rounded(Amount value, Unit unit)
{
    return amount_divide(value, step_of(unit)) * step_of(unit);
}

void folded_put_header(FILE *out, const FoldedHeader *header)
{
    Buffer metric = {0};
    folded_add_name(&metric, header->metric);
    fprintf(out, FOLDED_MARK " metric=%s stacks=%zu jobs=%zu samples=%s unit=%s\n",
            buffer_string(&metric), header->stacks, header->jobs,
            amount_format(header->samples).text,
            header->unit == UNIT_SECONDS ? "us" : unit_name(header->unit));
    buffer_release(&metric);
}

static bool could_be_misread(const char *name, const char *at)
{
    /* Some tools take a number at the end of a name for a second value. */
    if (*at == ' ')
        return at == name || !at[1 + strspn(at + 1, "0123456789.")];
    return *at == ';' || (unsigned char)*at < ' ' || (*at == '#' && at == name) ||
           (*at == '\\' && at[1] == 'x');
}

void folded_add_name(Buffer *out, const char *name)
{
    for (const char *at = name; *at; at++) {
        if (could_be_misread(name, at))
            buffer_format(out, "\\x%02x", (unsigned char)*at);
        else
            buffer_add_char(out, *at);
    }
}

/* The byte that text beginning \xNN stands for, or 0. */
static char escaped_byte(Text text)
{
    if (text.length < 4 || !text_starts_with(text, "\\x") ||
        !isxdigit((unsigned char)text.bytes[2]) || !isxdigit((unsigned char)text.bytes[3]))
        return 0;
    return (char)strtol((char[]){text.bytes[2], text.bytes[3], 0}, NULL, 16);
}

void folded_add_decoded(Buffer *out, Text name)
{
    for (size_t i = 0; i < name.length; i++) {
        char byte = escaped_byte((Text){name.bytes + i, name.length - i});
        buffer_add(out, (Text){byte ? &byte : name.bytes + i, 1});
        i += byte ? 3 : 0;
    }
}
