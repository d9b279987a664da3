#include "model/needs.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/digest.h"

uint64_t needs_id(int64_t start, const char *name)
{
    return digest_add_text(digest_add_number(1, (uint64_t)start), text_of(name)) >> 16;
}

static int need_order(const void *left, const void *right)
{
    const Need *a = left;
    const Need *b = right;
    return a->id == b->id ? ORDER(b->part, a->part) : ORDER(a->id, b->id);
}

void needs_add_node(Buffer *out, NeedsNode *node)
{
    buffer_format(out, "%s%" PRIx64, out->length ? ";" : "", node->id);
    if (node->name.length)
        buffer_format(out, ",%" PRId64 ",%" PRId64 ",", node->start, node->end);
    for (const char *at = node->name.bytes; at < node->name.bytes + node->name.length; at++)
        buffer_add_char(out, (char)(*at > ' ' && *at <= '~' && *at != ';' ? *at : '_'));
    VECTOR_SORT(node->needs, need_order);
    for (size_t i = 0; i < node->needs.count; i++) {
        const Need *need = &node->needs.items[i];
        if (need->id == node->id || (i && need->id == need[-1].id))
            continue;
        buffer_format(out, " %" PRIx64, need->id);
        if (need->part < NEED_WHOLE)
            buffer_format(out, "@%u", need->part);
    }
}

bool needs_read_node(const char **text, NeedsNode *node)
{
    char *at;
    node->id = strtoull(*text, &at, 16);
    if (at == *text)
        return false;
    if (*at == ',') {
        node->start = strtoll(at + 1, &at, 10);
        node->end = *at == ',' ? strtoll(at + 1, &at, 10) : 0;
        at += *at == ',';
        node->name = (Text){at, strcspn(at, " ;")};
        at += node->name.length;
    }
    while (*at == ' ') {
        Need need = {strtoull(at + 1, &at, 16), NEED_WHOLE};
        unsigned long part = *at == '@' ? strtoul(at + 1, &at, 10) : NEED_WHOLE;
        need.part = part < NEED_WHOLE ? (unsigned)part : NEED_WHOLE;
        VECTOR_PUSH(node->needs, need);
    }
    *text = at + (*at == ';');
    return true;
}
