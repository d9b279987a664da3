/* The page: the files in flame/, with the tree as JSON. Its script does all the drawing. */
#include "base/json.h"
#include "base/map.h"
#include "write/flame.h"
#include "write/web_page.h"

extern const WebPage flame_page;

static void put_string(FILE *out, const char *before, const char *string)
{
    fputs(before, out);
    json_put_script_string(out, string);
}

static void put_heading(FILE *out, const char *before, const Flame *flame,
                        void (*add)(Buffer *, const Flame *))
{
    Buffer text = {0};
    add(&text, flame);
    put_string(out, before, text.bytes);
    buffer_release(&text);
}

static void put_about(FILE *out, const Flame *flame)
{
    const Tree *tree = flame->tree;
    put_heading(out, "\"title\":", flame, flame_add_title);
    put_heading(out, ",\"subtitle\":", flame, flame_add_subtitle);
    put_string(out, ",\"metric\":", tree->metric);
    put_string(out, ",\"unit\":", unit_name(tree->unit));
    put_string(out, ",\"better\":", direction_names[tree->direction]);
    fprintf(out,
            ",\"sides\":%zu,\"doubtsFalls\":%s,\"varianceRates\":[%.17g,%.17g],"
            "\"noiseLimit\":%d,\"leastScale\":%g,\"notes\":[",
            tree->side_count, flame->doubts_falls ? "true" : "false", flame_variance_rate(tree, 0),
            flame_variance_rate(tree, 1), FLAME_NOISE_LIMIT, FLAME_LEAST_SCALE);
    for (size_t i = 0; i < flame->notes.count; i++)
        put_string(out, i ? "," : "", flame->notes.items[i]);
    fprintf(out, "],\"byFile\":%s", flame->is_by_file ? "true" : "false");
}

/* There are millions of these, which is too many for printf. */
static void add_index(Buffer *out, size_t index)
{
    if (index >= 10)
        add_index(out, index / 10);
    buffer_add_char(out, (char)('0' + index % 10));
}

/* Each frame, in the tree's order, is its name's index, its depth, and each side's self cost. */
static void put_frames(FILE *out, const Tree *tree)
{
    Map numbers = {0};
    Buffer frames = {0};
    fputs(",\n\"names\":[", out);
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const TreeNode *node = &tree->nodes.items[i];
        size_t *number = map_get(&numbers, text_of(node->name), sizeof *number);
        if (!*number) {
            put_string(out, i ? "," : "", node->name);
            *number = numbers.count;
        }
        add_index(&frames, *number - 1);
        buffer_add_char(&frames, ',');
        add_index(&frames, node->depth);
        for (size_t side = 0; side < tree->side_count; side++) {
            buffer_add_char(&frames, ',');
            if (node->self[side])
                buffer_add_string(&frames, amount_format(node->self[side]).text);
            else
                buffer_add_char(&frames, '0');
        }
        buffer_add_char(&frames, i + 1 < tree->nodes.count ? ',' : ']');
    }
    fprintf(out, "],\n\"frames\":[%s", frames.bytes);
    buffer_release(&frames);
    map_release(&numbers);
}

void flame_write_html(FILE *out, const Flame *flame)
{
    web_page_begin(out, &flame_page);
    put_about(out, flame);
    put_frames(out, flame->tree);
    web_page_end(out, &flame_page);
}
