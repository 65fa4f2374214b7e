/* A figure's parts, set one below the other in SVG. Lengths are CSS pixels. */
#ifndef HT_REPORT_FIGURES_DRAWING_H
#define HT_REPORT_FIGURES_DRAWING_H

#include "report/figures/node.h"

#define HT_INK "#1c2530"
#define HT_GREY_INK "#55606e"

typedef struct {
    GString *svg;
    double width, height; /* taken so far */
} ht_drawing;

typedef struct {
    int size;
    bool bold;
    const char *colour;
} ht_type;

/* An estimate that errs on the wide side, since the reader's font is not known. */
double ht_text_width(const char *text, ht_type type);

/* The text in lines no wider than `width`, unless one word is. The caller frees them. */
GStrv ht_text_wrap(const char *text, ht_type type, double width);

/* `y` is the baseline, and `anchor` is start, middle or end. */
void ht_draw_text(ht_drawing *drawing, double x, double y, const char *anchor, ht_type type,
                  const char *text);

/* The content of one of the page's <svg> elements, in a box. */
void ht_draw_inset(ht_drawing *drawing, const ht_node *svg, double x, double y, double width,
                   double height);

/* Typesets the rows of `count` tables, under the first one's headings, below what is there. */
void ht_draw_tables(ht_drawing *drawing, const ht_node *const *tables, size_t count);

#endif
