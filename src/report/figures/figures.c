#include "report/figures/figures.h"

#include "plot/markup.h"
#include "report/figures/drawing.h"

#include <math.h>
#include <string.h>

enum {
    MARGIN = 6,
    LINE_HEIGHT = 16,
    LEAST_TITLE_WIDTH = 400,
    KEY_LINE = 24,
    KEY_GAP = 5,
    MOST_NAME_BYTES = 80,
};

/* What a reader has passed in a section, on coming to a figure. */
typedef struct {
    const ht_node *section, *heading, *legend, *table;
    bool simulated;
} context;

static void draw_lines(ht_drawing *drawing, const char *text, ht_type type) {
    g_auto(GStrv) lines = ht_text_wrap(text, type, LEAST_TITLE_WIDTH);
    for (char **line = lines; *line; line++) {
        ht_draw_text(drawing, 0, drawing->height + type.size, "start", type, *line);
        drawing->height += LINE_HEIGHT;
    }
    drawing->height += 4;
}

/* Makes room for an entry of the legend after `*x`, writes its text, and gives its left edge. */
static double add_key(ht_drawing *drawing, double *x, double indent, const ht_node *label) {
    g_autofree char *text = ht_node_text(label);
    ht_type type = {11, ht_node_is(label, "b"), HT_INK};
    double width = indent + ht_text_width(text, type);
    if (*x == 0 || *x + width > drawing->width) {
        *x = 0;
        drawing->height += LINE_HEIGHT;
    }
    double left = *x;
    ht_draw_text(drawing, left + indent, drawing->height - 2, "start", type, text);
    *x += width + 10;
    return left;
}

static void draw_legend(ht_drawing *drawing, const ht_node *legend) {
    double x = 0;
    for (const ht_node *item = legend->first; item; item = item->next) {
        if (item->text)
            continue;
        const ht_node *swatch = ht_node_find(item, "svg");
        const char *stated = swatch ? ht_node_attribute(swatch, "width") : NULL;
        double width = stated ? g_ascii_strtod(stated, NULL) : 0;
        double left = add_key(drawing, &x, stated ? width + KEY_GAP : 0, item);
        if (stated)
            ht_draw_inset(drawing, swatch, left, drawing->height - 11, width, 10);
    }
}

/* For a chart that has no legend on the page. */
static void draw_line_names(ht_drawing *drawing, const ht_node *chart) {
    double x = 0;
    for (const ht_node *line = chart; (line = ht_node_next(chart, line, ".bold"));) {
        double left = add_key(drawing, &x, KEY_LINE + KEY_GAP, line);
        ht_markup(
            drawing->svg,
            "<path d=\"M%s %sh%d\" stroke=\"%s\" stroke-dasharray=\"%s\" stroke-width=\"3.5\"/>",
            ht_fixed(left, 1).text, ht_fixed(drawing->height - 6, 1).text, KEY_LINE,
            ht_node_attribute(line, "stroke"), ht_node_attribute(line, "stroke-dasharray"));
    }
}

static void draw_chart(ht_drawing *drawing, const ht_node *chart, const ht_node *legend) {
    char *cursor = (char *)ht_node_attribute(chart, "viewBox");
    double box[4];
    for (size_t i = 0; i < G_N_ELEMENTS(box); i++)
        box[i] = g_ascii_strtod(cursor, &cursor);
    ht_draw_inset(drawing, chart, 0, drawing->height, box[2], box[3]);
    drawing->height += box[3];
    if (legend)
        draw_legend(drawing, legend);
    else
        draw_line_names(drawing, chart);
}

static GString *document_of(const ht_drawing *drawing, const char *title) {
    ht_numeral width = ht_fixed(ceil(drawing->width) + 2 * MARGIN, 0);
    ht_numeral height = ht_fixed(ceil(drawing->height) + 2 * MARGIN, 0);
    GString *svg = g_string_new(NULL);
    ht_markup(
        svg,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" "
        "width=\"%s\" height=\"%s\" viewBox=\"0 0 %s %s\" font-family=\"Arial, Helvetica, "
        "sans-serif\"><title>%s</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>"
        "<g transform=\"translate(%d %d)\">\n",
        width.text, height.text, width.text, height.text, title, MARGIN, MARGIN);
    return g_string_append(g_string_append(svg, drawing->svg->str), "</g></svg>\n");
}

static bool is_taken(const GArray *figures, const char *name) {
    for (guint i = 0; i < figures->len; i++)
        if (strcmp(g_array_index(figures, ht_figure, i).name, name) == 0)
            return true;
    return false;
}

static char *name_for(const GArray *figures, const char *section, const char *heading,
                      const char *ending) {
    g_autofree char *words = g_strjoin(" ", section, heading, NULL);
    GString *name = g_string_new(NULL);
    for (const char *letter = words; *letter && name->len < MOST_NAME_BYTES; letter++)
        if (g_ascii_isalnum(*letter)) {
            if (name->len && !g_ascii_isalnum(letter[-1]))
                g_string_append_c(name, '-');
            g_string_append_c(name, g_ascii_tolower(*letter));
        }
    size_t stem = g_string_append(name, ending)->len;
    for (int use = 2; is_taken(figures, name->str); use++)
        g_string_append_printf(g_string_truncate(name, stem), "-%d", use);
    return g_string_free(name, false);
}

/* The title, the figure's own caption, and the notes that stand under the same heading. */
static char *caption_for(const context *at, const ht_node *figure, const char *title) {
    GString *caption = g_string_new(title);
    g_autofree char *own = ht_node_text(figure ? ht_node_find(figure, "figcaption") : NULL);
    g_string_append_printf(caption, ".%s%s%s", *own ? " " : "", own,
                           *own && !g_str_has_suffix(own, ".") ? "." : "");
    for (const ht_node *node = at->heading ? at->heading->next : at->section->first;
         node && !ht_node_is(node, "h3"); node = node->next)
        if (ht_node_is(node, ".note") || ht_node_is(node, ".warning")) {
            g_autofree char *note = ht_node_text(node);
            g_string_append_printf(caption, " %s", note);
        }
    return g_string_free(caption, false);
}

/* A folded table that continues the one before is drawn with it. */
static bool continues(const context *at, const ht_node *table) {
    const ht_node *following = at->table ? at->table->parent->next : NULL;
    while (following && following->text)
        following = following->next;
    return following && following == ht_node_ancestor(table, "details") &&
           ht_node_find(following, "table") == table;
}

static void add_figure(GArray *figures, const context *at, const ht_node *node) {
    const ht_node *figure = ht_node_ancestor(node, "figure");
    const ht_node *own_heading = figure ? ht_node_find(figure, "h3") : NULL;
    const ht_node *own_legend = figure ? ht_node_find(figure, ".legend") : NULL;
    g_autofree char *section = ht_node_text(ht_node_find(at->section, "h2"));
    g_autofree char *heading = ht_node_text(own_heading ? own_heading : at->heading);
    g_autofree char *subject = own_heading && !ht_node_is(node, ".confusion")
                                   ? g_strdup(heading)
                                   : g_strjoin(*heading ? ": " : "", section, heading, NULL);
    g_autofree char *title = g_strconcat(subject, at->simulated ? " (simulated data)" : "", NULL);
    bool is_chart = ht_node_is(node, "svg"), is_rest = !is_chart && continues(at, node);
    g_autoptr(GString) body = g_string_new(NULL);
    ht_drawing drawing = {.svg = body};
    draw_lines(&drawing, title, (ht_type){12, true, HT_INK});
    if (is_chart)
        draw_chart(&drawing, node, own_legend ? own_legend : at->legend);
    else
        ht_draw_tables(&drawing, (const ht_node *[]){is_rest ? at->table : node, node},
                       1 + is_rest);
    /* Bars have no axis title, so their unit is in the caption. */
    g_autofree char *note =
        ht_node_text(figure && !is_chart ? ht_node_find(figure, "figcaption") : NULL);
    if (*note)
        draw_lines(&drawing, note, (ht_type){10, false, HT_GREY_INK});
    ht_figure result = {
        name_for(figures, ht_node_attribute(at->section, "id"), heading, is_rest ? "-all" : ""),
        caption_for(at, figure, title), document_of(&drawing, title)};
    g_array_append_val(figures, result);
}

static void add_section(GArray *figures, const ht_node *section, bool simulated) {
    context at = {.section = section, .simulated = simulated};
    for (const ht_node *node = section; (node = ht_node_next(section, node, NULL));) {
        bool is_shared = !ht_node_ancestor(node, "figure");
        if (is_shared && ht_node_is(node, "h3")) {
            at.heading = node;
        } else if (is_shared && ht_node_is(node, ".legend")) {
            at.legend = node;
        } else if (ht_node_is(node, "svg") && ht_node_is(node, ".chart")) {
            add_figure(figures, &at, node);
        } else if (ht_node_is(node, "table") &&
                   (ht_node_find(node, ".bar") || ht_node_is(node, ".confusion") ||
                    ht_node_is(node, ".candidates"))) {
            add_figure(figures, &at, node);
            at.table = ht_node_is(node, ".candidates") ? NULL : node;
        }
    }
}

static void clear_figure(void *element) {
    ht_figure *figure = element;
    g_free(figure->name);
    g_free(figure->caption);
    g_string_free(figure->svg, true);
}

GArray *ht_figures_of(const char *page, bool simulated, ht_error *error) {
    g_autoptr(ht_node) root = ht_node_parse(page, error);
    if (!root)
        return NULL;
    GArray *figures = g_array_new(false, false, sizeof(ht_figure));
    g_array_set_clear_func(figures, clear_figure);
    for (const ht_node *section = root; (section = ht_node_next(root, section, "section"));)
        add_section(figures, section, simulated);
    return figures;
}
