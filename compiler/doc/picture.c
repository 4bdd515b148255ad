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

/* The inputs, or the results, side by side and centred. */
typedef struct Shelf {
    const LaneRow *rows;
    unsigned count;
    double right[MAX_OPERANDS + 1]; /* the x of each one's right edge */
    double scale;                   /* the width of a bit */
} Shelf;

static double shelf_bits(const Shelf *shelf)
{
    double bits = 0;

    for (unsigned i = 0; i < shelf->count; i++) {
        bits += shelf->rows[i].lanes * shelf->rows[i].lane_bits;
    }
    return bits;
}

static double largest_scale(const Shelf *shelf)
{
    return (PICTURE_WIDTH - 2.0 - GAP * (shelf->count - 1.0)) /
           shelf_bits(shelf);
}

static void arrange(Shelf *shelf, double scale)
{
    double x = (PICTURE_WIDTH + shelf_bits(shelf) * scale +
                GAP * (shelf->count - 1.0)) /
               2;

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

/* The colour of the input that the lane is joined to, or the last for several.
 */
static unsigned lane_colour(const LaneMap *map, bool is_input, unsigned row,
                            unsigned lane)
{
    unsigned colour = 0;

    for (const LaneEdge *e = map->edges; e < map->edges + map->edge_count;
         e++) {
        unsigned own = 1 + e->input % (PICTURE_COLOURS - 1);

        if (is_input ? e->input == row && e->input_lane == lane
                     : e->output == row && e->output_lane == lane) {
            colour = colour == 0 || colour == own ? own : PICTURE_COLOURS;
        }
    }
    return colour;
}

static void add_shelf(Arena *arena, GArray *shapes, const LaneMap *map,
                      const Shelf *shelf, bool is_input)
{
    double y = is_input ? TOP : BOTTOM;
    double label_y = is_input ? 0 : BOTTOM + BOX_HEIGHT;

    for (unsigned i = 0; i < shelf->count; i++) {
        const LaneRow *row = &shelf->rows[i];
        bool has_room = row->lane_bits * shelf->scale >=
                        DIGIT_WIDTH * (row->lanes > 10 ? 2 : 1);
        Shape label = { SHAPE_LABEL,
                        lane_x(shelf, i, row->lanes),
                        label_y,
                        shelf->right[i],
                        label_y + LABEL_HEIGHT,
                        0,
                        arena_printf(arena, "%s: %u x %u bits", row->name,
                                     row->lanes, row->lane_bits) };

        g_array_append_val(shapes, label);
        for (unsigned lane = 0; lane < row->lanes; lane++) {
            Shape box = { SHAPE_BOX,
                          lane_x(shelf, i, lane + 1),
                          y,
                          lane_x(shelf, i, lane),
                          y + BOX_HEIGHT,
                          lane_colour(map, is_input, i, lane),
                          has_room ? arena_printf(arena, "%u", lane) : NULL };

            g_array_append_val(shapes, box);
        }
    }
}

GArray *picture_shapes(Heap *heap, const LaneMap *map)
{
    GArray *shapes = HEAP_ARRAY(heap, Shape);
    Shelf inputs = { .rows = map->inputs, .count = map->input_count };
    Shelf outputs = { .rows = map->outputs, .count = map->output_count };
    double scale = MIN(largest_scale(&inputs), largest_scale(&outputs));

    arrange(&inputs, scale);
    arrange(&outputs, scale);
    for (const LaneEdge *e = map->edges; e < map->edges + map->edge_count;
         e++) {
        Shape line = { SHAPE_LINE,
                       lane_x(&inputs, e->input, e->input_lane + 0.5),
                       TOP + BOX_HEIGHT,
                       lane_x(&outputs, e->output, e->output_lane + 0.5),
                       BOTTOM,
                       1 + e->input % (PICTURE_COLOURS - 1),
                       NULL };

        g_array_append_val(shapes, line);
    }
    add_shelf(heap->arena, shapes, map, &inputs, true);
    add_shelf(heap->arena, shapes, map, &outputs, false);
    return shapes;
}

const char *picture_colour(unsigned colour)
{
    static const char *const colours[PICTURE_COLOURS + 1] = {
        "FFFFFF", "5B9BD5", "E8923A", "57B07A", "B79AD6"
    };

    return colours[colour];
}

void picture_append_svg(const LaneMap *map, GString *out)
{
    g_autoptr(Heap) heap = heap_new();
    const GArray *shapes = picture_shapes(heap, map);

    g_string_append_printf(out,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" "
                           "viewBox=\"0 0 %1$d %2$d\" width=\"%1$d\" "
                           "role=\"img\" font-family=\"sans-serif\" "
                           "font-size=\"12\" text-anchor=\"middle\">\n"
                           "<title>Which lane goes where</title>\n",
                           PICTURE_WIDTH, PICTURE_HEIGHT);
    for (unsigned i = 0; i < shapes->len; i++) {
        const Shape *s = &g_array_index(shapes, Shape, i);
        const char *colour = picture_colour(s->colour);

        if (s->kind == SHAPE_LINE) {
            g_string_append_printf(
                out, "<path d=\"M%.1f %.0fL%.1f %.0f\" stroke=\"#%s\"/>", s->x1,
                s->y1, s->x2, s->y2, colour);
        } else if (s->kind == SHAPE_BOX) {
            g_string_append_printf(
                out,
                "<path d=\"M%.1f %.0fH%.1fV%.0fH%.1fz\" fill=\"#%s\" "
                "stroke=\"#444\" stroke-width=\".5\"/>",
                s->x1, s->y1, s->x2, s->y2, s->x1, colour);
        }
        /* The text is only names and numbers, so it needs no escapes. */
        if (s->text) {
            g_string_append_printf(out, "<text x=\"%.1f\" y=\"%.0f\">%s</text>",
                                   (s->x1 + s->x2) / 2, (s->y1 + s->y2) / 2 + 4,
                                   s->text);
        }
        g_string_append_c(out, '\n');
    }
    g_string_append(out, "</svg>\n");
}
