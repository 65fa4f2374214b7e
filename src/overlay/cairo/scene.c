#include "overlay/cairo/scene.h"

#include <math.h>

static const double LOW_CONFIDENCE = 0.5;
static const double TAG_HEIGHT = 22, TAG_MARGIN = 7, TAG_BASELINE = 15.7, TAG_CORNER = 5;
static const double CORNER_INSET = 8, LINE_PITCH = 26;

const ht_track_row *ht_scene_row(const ht_scene *scene, size_t step, int point) {
    return &scene->track->rows[step * (size_t)scene->track->point_count + (size_t)point];
}

ht_status ht_status_of(const ht_track_row *row) {
    if (isnan(row->x))
        return HT_STATUS_LOST;
    return row->confidence < LOW_CONFIDENCE ? HT_STATUS_DOUBTFUL : HT_STATUS_OK;
}

unsigned ht_colour_of(int point, ht_status status) {
    static const unsigned own[] = {0x22d3ff, 0x7dff5a, 0xe58bff, 0x7f9dff, 0x3dffc4};
    if (status == HT_STATUS_OK)
        return own[point % G_N_ELEMENTS(own)];
    return status == HT_STATUS_LOST ? 0xff5247 : 0xffc21a;
}

/* Cairo's red, green and blue stand for the canvas's channels, as in JPEG. */
void ht_set_colour(cairo_t *pen, unsigned colour, double opacity) {
    double red = colour >> 16 & 255, green = colour >> 8 & 255, blue = colour & 255;
    double brightness = 0.299 * red + 0.587 * green + 0.114 * blue;
    cairo_set_source_rgba(pen, brightness / 255, (128 + (blue - brightness) / 1.772) / 255,
                          (128 + (red - brightness) / 1.402) / 255, opacity);
}

static double text_width(cairo_t *pen, const char *text) {
    cairo_text_extents_t extents;
    cairo_text_extents(pen, text, &extents);
    return extents.x_advance;
}

static double tag_gap(const ht_scene *scene, const ht_tag *tag) {
    return *tag->lead && *tag->rest ? TAG_MARGIN * scene->unit_px : 0;
}

void ht_tag_measure(const ht_scene *scene, const ht_tag *tag, double size[2]) {
    size[0] = text_width(scene->pen, tag->lead) + tag_gap(scene, tag) +
              text_width(scene->pen, tag->rest) + 2 * TAG_MARGIN * scene->unit_px;
    size[1] = TAG_HEIGHT * scene->unit_px;
}

void ht_tag_paint(const ht_scene *scene, const ht_tag *tag, double left, double top) {
    cairo_t *pen = scene->pen;
    double size[2], radius = TAG_CORNER * scene->unit_px;
    ht_tag_measure(scene, tag, size);
    /* Letters stand on whole pixels, and would shake on a plate that did not. */
    left = round(left);
    top = round(top);
    cairo_new_path(pen);
    for (int corner = 0; corner < 4; corner++)
        cairo_arc(pen, left + (corner == 0 || corner == 3 ? size[0] - radius : radius),
                  top + (corner < 2 ? size[1] - radius : radius), radius, corner * G_PI_2,
                  (corner + 1) * G_PI_2);
    ht_set_colour(pen, HT_BLACK, 0.68);
    cairo_fill(pen);
    cairo_move_to(pen, left + TAG_MARGIN * scene->unit_px, top + TAG_BASELINE * scene->unit_px);
    ht_set_colour(pen, HT_WHITE, 1);
    cairo_show_text(pen, tag->lead);
    cairo_rel_move_to(pen, tag_gap(scene, tag), 0);
    ht_set_colour(pen, tag->colour, 1);
    cairo_show_text(pen, tag->rest);
    cairo_new_path(pen);
}

void ht_tag_paint_in_corner(const ht_scene *scene, const ht_tag *tag, int line) {
    ht_tag_paint(scene, tag, CORNER_INSET * scene->unit_px,
                 (CORNER_INSET + line * LINE_PITCH) * scene->unit_px);
}
