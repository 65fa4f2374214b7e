/* A table of the page as a drawing: its words, its bars over a numbered scale, and its shading. */
#include "plot/axes.h"
#include "plot/markup.h"
#include "report/figures/drawing.h"

#include <math.h>
#include <string.h>

enum {
    PAD_X = 8,
    PAD_Y = 3,
    BAR_WIDTH = 200,
    BAR_HEIGHT = 20,
    SWATCH_WIDTH = 30,
    WIDEST_TEXT = 210,
    WIDEST_HEADING = 130,
    SCALE_HEIGHT = 22,
};

typedef struct {
    char *text;
    ht_type type;
} text_line;

typedef struct {
    const ht_node *node, *bar, *swatch;
    GArray *lines;
    size_t row, column, span;
    double width, height; /* of its content */
} table_cell;

static void clear_line(void *line) {
    g_free(((text_line *)line)->text);
}

static void clear_cell(void *cell) {
    g_array_unref(((table_cell *)cell)->lines);
}

static double line_height(ht_type type) {
    return 1.25 * type.size;
}

static const char *shade_of(const ht_node *cell) {
    if (ht_node_is(cell, ".found"))
        return "#e3f0f9";
    const char *style = ht_node_attribute(cell, "style");
    return style && g_str_has_prefix(style, "background:") ? strchr(style, ':') + 1 : NULL;
}

/* The element that sets this part of the cell in small print, or NULL. */
static const ht_node *small_print(const table_cell *cell, const ht_node *part) {
    const ht_node *small = ht_node_ancestor(part, "small");
    return small || !cell->bar ? small : ht_node_ancestor(part, ".note");
}

/* Ends a paragraph of the cell, and empties `text`. */
static void add_lines(table_cell *cell, GString *text, bool is_small) {
    bool is_heading = ht_node_ancestor(cell->node, "thead") != NULL;
    ht_type type = {is_small     ? 10
                    : is_heading ? 11
                                 : 12,
                    is_heading && !is_small,
                    ht_node_is(cell->node, ".dark")     ? "#fff"
                    : is_small && !shade_of(cell->node) ? HT_GREY_INK
                                                        : HT_INK};
    bool is_narrow = is_heading && !ht_node_is(cell->node, ".plot");
    g_autofree char **lines =
        ht_text_wrap(text->str, type, is_narrow ? WIDEST_HEADING : WIDEST_TEXT);
    for (char **line = lines; *line; line++) {
        g_array_append_val(cell->lines, ((text_line){*line, type}));
        cell->width =
            fmax(cell->width, ht_text_width(*line, type) + (cell->swatch ? SWATCH_WIDTH : 0));
        cell->height += line_height(type);
    }
    g_string_truncate(text, 0);
}

static table_cell read_cell(const ht_node *node, size_t row, size_t column) {
    const char *span = ht_node_attribute(node, "colspan");
    table_cell cell = {node,
                       ht_node_find(node, ".bar"),
                       ht_node_find(node, ".swatch"),
                       g_array_new(false, false, sizeof(text_line)),
                       row,
                       column,
                       .span = span ? g_ascii_strtoull(span, NULL, 10) : 1};
    g_array_set_clear_func(cell.lines, clear_line);
    g_autoptr(GString) text = g_string_new(NULL);
    const ht_node *small = NULL;
    for (const ht_node *part = node; (part = ht_node_next(node, part, NULL));) {
        if (ht_node_is(part, "br") || (part->text && small_print(&cell, part) != small)) {
            add_lines(&cell, text, small != NULL);
            small = small_print(&cell, part);
        }
        if (part->text && !ht_node_ancestor(part, "svg"))
            g_string_append(text, part->text);
    }
    add_lines(&cell, text, small != NULL);
    if (cell.bar) {
        cell.width = fmax(cell.width, BAR_WIDTH + PAD_X);
        cell.height += BAR_HEIGHT;
    }
    return cell;
}

typedef struct {
    GArray *cells;
    size_t rows, columns;
    double *left, *top; /* of each column and row, and of the place after the last */
} layout;

#define CELL(table, index) (&g_array_index((table)->cells, table_cell, index))

static void read_rows(layout *table, const ht_node *root) {
    size_t indent = 0; /* only a first heading ever spans two rows */
    for (const ht_node *row = root; row && (row = ht_node_next(root, row, "tr")); table->rows++) {
        size_t column = indent;
        const ht_node *heading = ht_node_find(row, "th");
        indent = heading && g_strcmp0(ht_node_attribute(heading, "rowspan"), "2") == 0;
        for (const ht_node *node = row->first; node; node = node->next)
            if (!node->text) {
                table_cell cell = read_cell(node, table->rows, column);
                g_array_append_val(table->cells, cell);
                column += cell.span;
            }
        table->columns = MAX(table->columns, column);
    }
}

static void place_cells(const layout *table) {
    double *width = table->left + 1, *height = table->top + 1, shaded = 0;
    for (guint i = 0; i < table->cells->len; i++) {
        const table_cell *cell = CELL(table, i);
        if (cell->span == 1)
            width[cell->column] = fmax(width[cell->column], cell->width + 2 * PAD_X);
        height[cell->row] = fmax(height[cell->row], cell->height + 2 * PAD_Y);
        if (shade_of(cell->node))
            shaded = fmax(shaded, width[cell->column]);
    }
    for (guint i = 0; i < table->cells->len; i++) {
        const table_cell *cell = CELL(table, i);
        for (size_t part = 0;
             cell->span > 1 && ht_node_is(cell->node, ".model") && part < cell->span; part++)
            width[cell->column + part] =
                fmax(width[cell->column + part], (cell->width + 2 * PAD_X) / (double)cell->span);
    }
    /* In a shaded matrix, equal cells keep any one from looking weightier. */
    for (guint i = 0; i < table->cells->len; i++)
        if (shade_of(CELL(table, i)->node))
            width[CELL(table, i)->column] = shaded;
    for (size_t i = 0; i < table->columns; i++)
        width[i] += table->left[i];
    for (size_t i = 0; i < table->rows; i++)
        height[i] += table->top[i];
}

static void draw_cell(ht_drawing *drawing, const layout *table, const table_cell *cell,
                      bool is_matrix) {
    double left = table->left[cell->column], right = table->left[cell->column + cell->span];
    double top = table->top[cell->row], bottom = table->top[cell->row + 1];
    if (shade_of(cell->node))
        ht_markup(
            drawing->svg,
            "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\" stroke=\"#b8c0ca\"/>",
            ht_fixed(left, 1).text, ht_fixed(top, 1).text, ht_fixed(right - left, 1).text,
            ht_fixed(bottom - top, 1).text, shade_of(cell->node));
    bool centred = is_matrix && cell->column > 0, is_number = ht_node_is(cell->node, ".number");
    double x = centred ? (left + right) / 2 : is_number ? right - PAD_X : left + PAD_X;
    double y = (top + bottom - cell->height) / 2;
    if (cell->swatch) {
        ht_draw_inset(drawing, cell->swatch, x, y + 3, SWATCH_WIDTH, 10);
        x += SWATCH_WIDTH;
    }
    for (guint i = 0; i < cell->lines->len; i++) {
        const text_line *line = &g_array_index(cell->lines, text_line, i);
        ht_draw_text(drawing, x, y + 0.95 * line->type.size,
                     centred     ? "middle"
                     : is_number ? "end"
                                 : "start",
                     line->type, line->text);
        y += line_height(line->type);
    }
    if (cell->bar)
        ht_draw_inset(drawing, cell->bar, left + PAD_X, y, BAR_WIDTH, BAR_HEIGHT);
}

/* False if the column has no bars, or they differ in scale. A share is numbered in per cent where
 * its cell says it so. */
static bool find_scale(const layout *table, size_t column, ht_axis *axis) {
    const char *scale = NULL;
    double factor = 1;
    for (guint i = 0; i < table->cells->len; i++) {
        const table_cell *cell = CELL(table, i);
        if (cell->column != column || !cell->bar)
            continue;
        const char *own = ht_node_attribute(cell->bar, "data-scale");
        if (scale && g_strcmp0(scale, own) != 0)
            return false;
        scale = own;
        g_autofree char *text = ht_node_text(cell->node);
        factor = strchr(text, '%') && g_strcmp0(scale, "0 1") == 0 ? 100 : factor;
    }
    if (!scale)
        return false;
    char *end = NULL;
    double low = g_ascii_strtod(scale, &end), left = table->left[column] + PAD_X;
    *axis = (ht_axis){factor * low, factor * g_ascii_strtod(end, NULL), left, left + BAR_WIDTH};
    return axis->high > axis->low;
}

void ht_draw_tables(ht_drawing *drawing, const ht_node *const *tables, size_t count) {
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(table_cell));
    g_array_set_clear_func(cells, clear_cell);
    layout table = {.cells = cells};
    for (size_t i = 0; i < count; i++)
        read_rows(&table, i ? ht_node_find(tables[i], "tbody") : tables[i]);
    g_autofree double *left = table.left = g_new0(double, table.columns + 1);
    g_autofree double *top = table.top = g_new0(double, table.rows + 1);
    top[0] = drawing->height;
    place_cells(&table);
    bool is_matrix = !ht_node_find(tables[0], ".bar"), has_scale = false;
    for (size_t row = 1; row < table.rows && !ht_node_is(tables[0], ".confusion"); row++)
        ht_markup(drawing->svg, "<path d=\"M0 %sH%s\" stroke=\"#e6e9ed\"/>",
                  ht_fixed(top[row], 1).text, ht_fixed(left[table.columns], 1).text);
    for (guint i = 0; i < cells->len; i++)
        draw_cell(drawing, &table, CELL(&table, i), is_matrix);
    ht_axis axis;
    for (size_t column = 0; column < table.columns; column++)
        if (find_scale(&table, column, &axis)) {
            ht_axis_draw_alone(drawing->svg, &axis, top[table.rows] + 2);
            has_scale = true;
        }
    drawing->width = fmax(drawing->width, left[table.columns]);
    drawing->height = top[table.rows] + (has_scale ? SCALE_HEIGHT : 0);
}
