/* The picture: what the page shows when it opens, with no script, so that it can be embedded. */
#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "write/flame.h"

enum { WIDTH = 1200, MARGIN = 12, ROW = 18, COLUMNS = 163 };
#define CHARACTER_WIDTH 7.22
#define NARROWEST 0.3

static const char style[] =
    "<style>\n"
    "svg{--page:#fff;--ink:#1f2328;--plain:#dde1e6;--worse:#f4594e;--better:#4d9bf5;"
    "--warm:#f5a742}\n"
    "@media(prefers-color-scheme:dark){svg{--page:#0d1117;--ink:#f0f3f6;--plain:#333a44;"
    "--worse:#c9302c;--better:#1f66d0;--warm:#a85f0a}}\n"
    "text{font:12px monospace;fill:#1f2328;fill:var(--ink);pointer-events:none}\n"
    ".title{font:bold 17px sans-serif}.page{fill:#fff;fill:var(--page)}\n"
    ".plain{fill:#dde1e6;fill:var(--plain)}.warm{fill:#f5a742;fill:var(--warm)}\n"
    ".worse{fill:#f4594e;fill:var(--worse)}.better{fill:#4d9bf5;fill:var(--better)}\n"
    ".new,.gone{fill:none;stroke:#1f2328;stroke:var(--ink)}.gone{stroke-dasharray:3 2}\n"
    "</style>\n";

typedef struct {
    double left, width;
    /* Where its next child begins. */
    double next;
    bool is_on[MOST_TREE_SIDES];
} Box;

typedef struct {
    FILE *out;
    const Flame *flame;
    const Tree *tree;
    Box *boxes;
    uint32_t depth;
    double scale; /* the change that gets the strongest colour */
    Buffer text;
} Picture;

static double real(Amount amount)
{
    return (double)amount_to_real(amount);
}

/* At most `room` characters. */
static void put_text(FILE *out, const char *string, size_t room)
{
    Buffer text = {0};
    escape_unprintable(&text, string);
    size_t count = 0;
    for (size_t i = 0; i + 1 < text.length; i++) {
        if ((text.bytes[i] & 0xc0) != 0x80 && ++count == room) {
            buffer_truncate(&text, i);
            buffer_add_string(&text, "…");
            break;
        }
    }
    escape_put_html(out, buffer_string(&text));
    buffer_release(&text);
}

/* A frame is as wide as its new cost, and the old cost of what vanished from below it. */
static void measure_boxes(Picture *picture)
{
    const Tree *tree = picture->tree;
    size_t last = tree->side_count - 1;
    for (size_t i = tree->nodes.count; i--;) {
        const TreeNode *node = &tree->nodes.items[i];
        Box *box = &picture->boxes[i];
        Box *parent = &picture->boxes[node->parent];
        for (size_t side = 0; side <= last; side++)
            parent->is_on[side] |= box->is_on[side] |= node->self[side] != 0;
        box->width += fmax(0, real(node->self[box->is_on[last] ? last : 0]));
        parent->width += i ? box->width : 0;
        picture->scale = fmax(picture->scale, fabs(real(node->total[last] - node->total[0])));
    }
    picture->scale = fmax(picture->scale, FLAME_LEAST_SCALE * real(tree->nodes.items->total[0]));
}

static void place_boxes(Picture *picture)
{
    double whole = picture->boxes->width;
    for (size_t i = 0; i < picture->tree->nodes.count; i++) {
        const TreeNode *node = &picture->tree->nodes.items[i];
        Box *box = &picture->boxes[i];
        Box *parent = &picture->boxes[node->parent];
        box->width = whole > 0 ? box->width / whole * (WIDTH - 2 * MARGIN) : 0;
        box->left = box->next = i ? parent->next : (double)MARGIN;
        parent->next += i ? box->width : 0;
        if (box->width >= NARROWEST && node->depth > picture->depth)
            picture->depth = node->depth;
    }
}

/* Gives the class of a frame's colour, or NULL for none. */
static const char *tint_of(const Picture *picture, const TreeNode *node, double *strength)
{
    const Tree *tree = picture->tree;
    double old = real(node->total[0]);
    double new = real(node->total[1]);
    if (tree->side_count == 1) {
        *strength = 0.25 + (old > 0 ? 0.75 * fmin(1, fmax(0, real(node->self[0]) / old)) : 0);
        return "warm";
    }
    double variance =
        fabs(old) * flame_variance_rate(tree, 0) + fabs(new) * flame_variance_rate(tree, 1);
    if (fabs(new - old) <= FLAME_NOISE_LIMIT * sqrt(variance) ||
        (new < old && picture->flame->doubts_falls))
        return NULL;
    *strength = sqrt(fabs(new - old) / picture->scale);
    return (new > old) == (tree->direction == DIRECTION_HIGHER) ? "better" : "worse";
}

static void put_rectangle(FILE *out, const char *class, double left, size_t top, double width,
                          double strength)
{
    fprintf(out, "<rect class=\"%s\" x=\"%.1f\" y=\"%zu\" width=\"%.1f\" height=\"%d\"", class,
            left, top, width > 2 ? width - 1 : width, ROW - 1);
    fprintf(out, strength < 1 ? " opacity=\"%.2f\"/>" : "/>", strength);
}

static void put_line(FILE *out, const char *class, double left, size_t top, const char *string,
                     size_t room)
{
    fprintf(out, "<text class=\"%s\" x=\"%.1f\" y=\"%zu\">", class, left, top + 13);
    put_text(out, string, room);
    fputs("</text>", out);
}

static void put_frame(Picture *picture, const TreeNode *node, const Box *box, size_t top)
{
    FILE *out = picture->out;
    const char *mark = picture->tree->side_count == 1 ? NULL
                       : !box->is_on[0]               ? "new"
                       : !box->is_on[1]               ? "gone"
                                                      : NULL;
    Buffer *text = &picture->text;
    buffer_truncate(text, 0);
    buffer_format(text, mark ? "%s [%s]" : "%s", node->name, mark);
    size_t label_length = text->length;
    buffer_add_string(text, " · total ");
    flame_add_costs(text, picture->tree, node->total);
    buffer_add_string(text, " · self ");
    flame_add_costs(text, picture->tree, node->self);
    fputs("<g><title>", out);
    put_text(out, text->bytes, SIZE_MAX);
    fputs("</title>", out);

    double strength;
    const char *tint = tint_of(picture, node, &strength);
    put_rectangle(out, "plain", box->left, top, box->width, 1);
    if (tint)
        put_rectangle(out, tint, box->left, top, box->width, strength);
    if (mark && box->width > 4)
        put_rectangle(out, mark, box->left, top, box->width, 1);
    buffer_truncate(text, label_length);
    if (box->width > 4 * CHARACTER_WIDTH)
        put_line(out, "name", box->left + 3, top, text->bytes,
                 (size_t)((box->width - 6) / CHARACTER_WIDTH));
    fputs("</g>\n", out);
}

static void put_legend(Picture *picture, size_t top)
{
    static const char *const keys[][2] = {{"worse", "worse"},
                                          {"better", "better"},
                                          {"plain", "no clear change"},
                                          {"new", "new"},
                                          {"gone", "gone, at its old width"}};
    FILE *out = picture->out;
    if (picture->tree->side_count == 1) {
        put_line(out, "key", MARGIN, top,
                 "Width is total cost. The stronger the colour, the more of it is the frame's own.",
                 COLUMNS);
        return;
    }
    double left = MARGIN;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        put_rectangle(out, keys[i][0], left, top, ROW, 1);
        put_line(out, "key", left + (ROW + 4), top, keys[i][1], COLUMNS);
        left += 2 * ROW + CHARACTER_WIDTH * (double)strlen(keys[i][1]);
    }
    put_line(out, "key", left, top, "Width is the new cost; colour is the change in total cost.",
             COLUMNS);
}

static void put_headings(Picture *picture)
{
    const Flame *flame = picture->flame;
    Buffer *text = &picture->text;
    flame_add_title(text, flame);
    put_line(picture->out, "title", MARGIN, MARGIN, text->bytes, COLUMNS);
    buffer_truncate(text, 0);
    flame_add_subtitle(text, flame);
    put_line(picture->out, "note", MARGIN, (size_t)2 * ROW, text->bytes, COLUMNS);
    for (size_t i = 0; i < flame->notes.count; i++)
        put_line(picture->out, "note", MARGIN, (3 + i) * ROW, flame->notes.items[i], COLUMNS);
}

void flame_write_svg(FILE *out, const Flame *flame)
{
    const Tree *tree = flame->tree;
    Picture picture = {out, flame, tree, .boxes = memory_zeroed(tree->nodes.count, sizeof(Box))};
    measure_boxes(&picture);
    place_boxes(&picture);
    size_t top = (3 + flame->notes.count) * ROW + MARGIN;
    size_t bottom = top + ((size_t)picture.depth + 1) * ROW + MARGIN;
    size_t height = bottom + ROW + MARGIN;
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" "
            "viewBox=\"0 0 %d %zu\">\n%s<rect class=\"page\" width=\"100%%\" height=\"100%%\"/>\n",
            WIDTH, height, WIDTH, height, style);
    put_headings(&picture);
    fputc('\n', out);
    for (size_t i = 0; i < tree->nodes.count; i++)
        if (picture.boxes[i].width >= NARROWEST)
            put_frame(&picture, &tree->nodes.items[i], &picture.boxes[i],
                      top + (size_t)tree->nodes.items[i].depth * ROW);
    put_legend(&picture, bottom);
    fputs("\n</svg>\n", out);
    free(picture.boxes);
    buffer_release(&picture.text);
}
