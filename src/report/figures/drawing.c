#include "report/figures/drawing.h"

#include "plot/markup.h"

#include <math.h>
#include <string.h>

double ht_text_width(const char *text, ht_type type) {
    double ems = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        ems += g_unichar_iswide(letter) || strchr("mwMW%", *text) ? 1
               : strchr(" .,:;()fijlrt", *text)                   ? 0.36
               : g_unichar_isupper(letter)                        ? 0.74
                                                                  : 0.61;
    }
    return ems * type.size * (type.bold ? 1.1 : 1);
}

GStrv ht_text_wrap(const char *text, ht_type type, double width) {
    g_autofree char *lines = g_strstrip(g_strdup(text));
    char *start = lines;
    for (char *space = strchr(lines, ' '); space; space = strchr(space + 1, ' ')) {
        g_autofree char *longer =
            g_strndup(start, (size_t)(space + 1 - start) + strcspn(space + 1, " "));
        if (ht_text_width(longer, type) > width) {
            *space = '\n';
            start = space + 1;
        }
    }
    return g_strsplit(lines, "\n", -1);
}

void ht_draw_text(ht_drawing *drawing, double x, double y, const char *anchor, ht_type type,
                  const char *text) {
    ht_markup(drawing->svg,
              "<text x=\"%s\" y=\"%s\" text-anchor=\"%s\" font-size=\"%d\" font-weight=\"%s\" "
              "fill=\"%s\">%s</text>\n",
              ht_fixed(x, 1).text, ht_fixed(y, 1).text, anchor, type.size,
              type.bold ? "bold" : "normal", type.colour, text);
    if (strcmp(anchor, "start") == 0)
        drawing->width = fmax(drawing->width, x + ht_text_width(text, type));
}

void ht_draw_inset(ht_drawing *drawing, const ht_node *svg, double x, double y, double width,
                   double height) {
    static const char *const replaced[] = {"width", "height", "overflow", NULL};
    ht_markup(drawing->svg,
              "<svg x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" overflow=\"visible\"",
              ht_fixed(x, 1).text, ht_fixed(y, 1).text, ht_fixed(width, 1).text,
              ht_fixed(height, 1).text);
    for (size_t i = 0; svg->names[i]; i++)
        if (!g_strv_contains(replaced, svg->names[i]))
            ht_markup(drawing->svg, " %s=\"%s\"", svg->names[i], svg->values[i]);
    ht_markup(drawing->svg, ">");
    ht_node_write_children(drawing->svg, svg);
    ht_markup(drawing->svg, "</svg>\n");
    drawing->width = fmax(drawing->width, x + width);
}
