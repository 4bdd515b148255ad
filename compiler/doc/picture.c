/* Draws a lane map: inputs above, results below, lane 0 on the right. */
#include "compiler/doc/document.h"

enum {
    GAP = 18,
    BOX_HEIGHT = 24,
    LABEL_HEIGHT = 20,
    DIGIT_WIDTH = 8,
    TOP = LABEL_HEIGHT,
    BOTTOM = PICTURE_HEIGHT - LABEL_HEIGHT - BOX_HEIGHT,
};

/* White is for a lane that no line touches, and the last for a mixture. */
static const char *const colours[] = { "FFFFFF", "5B9BD5", "E8923A", "57B07A",
                                       "B79AD6" };
#define MIXED_COLOUR (G_N_ELEMENTS(colours) - 1)

/* The inputs, or the results, side by side and centred. */
typedef struct Shelf {
    const LaneRow *rows;
    unsigned count;
    double bits;                    /* of all the rows */
    double right[MAX_OPERANDS + 1]; /* the x of each one's right edge */
    double scale;                   /* the width of a bit */
} Shelf;

static Shelf shelf_of(const LaneRow *rows, unsigned count)
{
    Shelf shelf = { .rows = rows, .count = count };

    FOR_EACH (const LaneRow, row, rows, count) {
        shelf.bits += row->lanes * row->lane_bits;
    }
    return shelf;
}

static double largest_scale(const Shelf *shelf)
{
    return (PICTURE_WIDTH - 2.0 - GAP * (shelf->count - 1.0)) / shelf->bits;
}

static void arrange(Shelf *shelf, double scale)
{
    double x =
        (PICTURE_WIDTH + shelf->bits * scale + GAP * (shelf->count - 1.0)) / 2;

    shelf->scale = scale;
    for (unsigned i = 0; i < shelf->count; i++) {
        shelf->right[i] = x;
        x -= shelf->rows[i].lanes * shelf->rows[i].lane_bits * scale + GAP;
    }
}

static double lane_x(const Shelf *shelf, unsigned row, double lane)
{
    return shelf->right[row] - lane * shelf->rows[row].lane_bits * shelf->scale;
}

/* The colour of the input that the lane is joined to. */
static unsigned lane_colour(const LaneMap *map, bool is_input, unsigned row,
                            unsigned lane)
{
    unsigned colour = 0;

    FOR_EACH (const LaneEdge, e, map->edges, map->edge_count) {
        unsigned own = 1 + e->input % (MIXED_COLOUR - 1);

        if (is_input ? e->input == row && e->input_lane == lane
                     : e->output == row && e->output_lane == lane) {
            colour = colour == 0 || colour == own ? own : MIXED_COLOUR;
        }
    }
    return colour;
}

static void draw_shelf(Pen *pen, GString *out, const LaneMap *map,
                       const Shelf *shelf, bool is_input)
{
    double y = is_input ? TOP : BOTTOM;
    double label_y = is_input ? 0 : BOTTOM + BOX_HEIGHT;

    for (unsigned i = 0; i < shelf->count; i++) {
        const LaneRow *row = &shelf->rows[i];
        bool has_room = row->lane_bits * shelf->scale >=
                        DIGIT_WIDTH * (row->lanes > 10 ? 2 : 1);
        g_autofree char *label = g_strdup_printf("%s: %u x %u bits", row->name,
                                                 row->lanes, row->lane_bits);

        pen(out,
            &(Shape){ SHAPE_LABEL, lane_x(shelf, i, row->lanes), label_y,
                      shelf->right[i], label_y + LABEL_HEIGHT, NULL, label });
        for (unsigned lane = 0; lane < row->lanes; lane++) {
            g_autofree char *number = g_strdup_printf("%u", lane);

            pen(out, &(Shape){ SHAPE_BOX, lane_x(shelf, i, lane + 1), y,
                               lane_x(shelf, i, lane), y + BOX_HEIGHT,
                               colours[lane_colour(map, is_input, i, lane)],
                               has_room ? number : NULL });
        }
    }
}

void picture_draw(const LaneMap *map, Pen *pen, GString *out)
{
    Shelf inputs = shelf_of(map->inputs, map->input_count);
    Shelf outputs = shelf_of(map->outputs, map->output_count);
    double scale = MIN(largest_scale(&inputs), largest_scale(&outputs));

    arrange(&inputs, scale);
    arrange(&outputs, scale);
    FOR_EACH (const LaneEdge, e, map->edges, map->edge_count) {
        const double from = lane_x(&inputs, e->input, e->input_lane + 0.5);
        const double to = lane_x(&outputs, e->output, e->output_lane + 0.5);

        pen(out, &(Shape){ SHAPE_LINE, from, TOP + BOX_HEIGHT, to, BOTTOM,
                           colours[1 + e->input % (MIXED_COLOUR - 1)], NULL });
    }
    draw_shelf(pen, out, map, &inputs, true);
    draw_shelf(pen, out, map, &outputs, false);
}

static void draw_in_svg(GString *out, const Shape *s)
{
    if (s->kind == SHAPE_LINE) {
        g_string_append_printf(
            out, "<path d=\"M%.1f %.0fL%.1f %.0f\" stroke=\"#%s\"/>", s->x1,
            s->y1, s->x2, s->y2, s->colour);
    } else if (s->kind == SHAPE_BOX) {
        g_string_append_printf(
            out,
            "<path d=\"M%.1f %.0fH%.1fV%.0fH%.1fz\" fill=\"#%s\" "
            "stroke=\"#444\" stroke-width=\".5\"/>",
            s->x1, s->y1, s->x2, s->y2, s->x1, s->colour);
    }
    /* The text is only names and numbers, so it needs no escapes. */
    if (s->text) {
        g_string_append_printf(out, "<text x=\"%.1f\" y=\"%.0f\">%s</text>",
                               (s->x1 + s->x2) / 2, (s->y1 + s->y2) / 2 + 4,
                               s->text);
    }
    g_string_append_c(out, '\n');
}

void picture_append_svg(const LaneMap *map, GString *out)
{
    g_string_append_printf(out,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" "
                           "viewBox=\"0 0 %1$d %2$d\" width=\"%1$d\" "
                           "role=\"img\" font-family=\"sans-serif\" "
                           "font-size=\"12\" text-anchor=\"middle\">\n"
                           "<title>Which lane goes where</title>\n",
                           PICTURE_WIDTH, PICTURE_HEIGHT);
    picture_draw(map, draw_in_svg, out);
    g_string_append(out, "</svg>\n");
}
