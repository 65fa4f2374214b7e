/* The whole picture: a caption, a timeline of the statuses along the bottom, and the marks. */
#include "overlay/cairo/scene.h"

#include <math.h>

static const double FONT_SIZE = 13, LANE_HEIGHT = 5, TALLEST_TIMELINE = 24;

typedef struct {
    ht_painter base;
    ht_scene scene;
    cairo_surface_t *timeline;
    double capture_rate, playing_rate;
    size_t last_seen[HT_MOST_POINTS];
} painter;

/* A column of pixels shows the worst of its frames, so that no short loss is hidden. */
static ht_status column_status(const ht_scene *scene, int column, int point) {
    size_t frames = scene->track->frames, width = (size_t)scene->canvas->width;
    size_t first = (size_t)column * frames / width, end = (size_t)(column + 1) * frames / width;
    ht_status worst = HT_STATUS_OK;
    for (size_t step = first; step < MAX(end, first + 1); step++)
        worst = MAX(worst, ht_status_of(ht_scene_row(scene, step, point)));
    return worst;
}

static cairo_surface_t *new_timeline(const ht_scene *scene) {
    int count = scene->track->point_count;
    int lane = MAX(1, (int)round(fmin(LANE_HEIGHT, TALLEST_TIMELINE / count) * scene->unit_px));
    cairo_surface_t *timeline =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, scene->canvas->width, count * (lane + 1));
    cairo_t *pen = cairo_create(timeline);
    ht_set_colour(pen, HT_BLACK, 1);
    cairo_paint(pen);
    for (int point = 0; point < count; point++)
        for (int column = 0; column < scene->canvas->width; column++) {
            ht_status status = column_status(scene, column, point);
            ht_set_colour(pen, ht_colour_of(point, status), status == HT_STATUS_OK ? 0.55 : 1);
            cairo_rectangle(pen, column, point * (lane + 1) + 1, 1, lane);
            cairo_fill(pen);
        }
    cairo_destroy(pen);
    return timeline;
}

static void paint_timeline(const painter *self, size_t step) {
    const ht_scene *scene = &self->scene;
    int height = cairo_image_surface_get_height(self->timeline),
        top = scene->canvas->height - height;
    cairo_set_source_surface(scene->pen, self->timeline, 0, top);
    cairo_paint(scene->pen);
    double now = ((double)step + 0.5) / (double)scene->track->frames * scene->canvas->width;
    double unit = scene->unit_px;
    cairo_rectangle(scene->pen, now - 1.5 * unit, top - 4 * unit, 3 * unit, height + 4 * unit);
    ht_set_colour(scene->pen, HT_WHITE, 1);
    cairo_fill(scene->pen);
}

static void paint_caption(const painter *self, size_t step) {
    const ht_scene *scene = &self->scene;
    const ht_track_row *row = ht_scene_row(scene, step, 0);
    const ht_track_row *last = ht_scene_row(scene, scene->track->frames - 1, 0);
    int decimals = (int)fmin(fmax(ceil(log10(self->capture_rate)), 3), 9);
    /* Figure spaces keep the caption still as the number grows. */
    char frame[24], speed[40] = "";
    int missing = g_snprintf(frame, sizeof frame, "%" G_GINT64_FORMAT, last->frame);
    missing -= g_snprintf(frame, sizeof frame, "%" G_GINT64_FORMAT, row->frame);
    g_autoptr(GString) text = g_string_new("frame ");
    for (; missing > 0; missing--)
        g_string_append(text, "\u2007");
    g_string_append_printf(text, "%s    %.*f s", frame, decimals, row->time_seconds);
    double slowing = self->capture_rate / self->playing_rate, factor = fmax(slowing, 1 / slowing);
    if (factor > 1.05)
        g_snprintf(speed, sizeof speed, "  %.*f\u00d7 %s", fabs(factor - round(factor)) >= 0.05,
                   factor, slowing > 1 ? "slower" : "faster");
    ht_tag_paint_in_corner(scene, &(ht_tag){text->str, speed, 0xc4c9d0}, 0);
}

static bool paint(ht_painter *base, size_t step, ht_error *error) {
    painter *self = (painter *)base;
    cairo_t *pen = self->scene.pen;
    for (int point = 0; point < self->scene.track->point_count; point++)
        if (ht_status_of(ht_scene_row(&self->scene, step, point)) != HT_STATUS_LOST)
            self->last_seen[point] = step;
    cairo_surface_mark_dirty(cairo_get_target(pen));
    paint_timeline(self, step);
    paint_caption(self, step);
    ht_marks_paint(&self->scene, step, self->last_seen);
    cairo_surface_flush(cairo_get_target(pen));
    return cairo_status(pen) == CAIRO_STATUS_SUCCESS ||
           ht_fail(error, "cairo cannot draw (%s); check that a font is installed, such as DejaVu",
                   cairo_status_to_string(cairo_status(pen)));
}

static void free_painter(ht_painter *base) {
    painter *self = (painter *)base;
    cairo_destroy(self->scene.pen);
    cairo_surface_destroy(self->timeline);
    g_free(self);
}

static cairo_t *new_pen(const ht_canvas *canvas, double unit_px) {
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)canvas->pixels, CAIRO_FORMAT_RGB24, canvas->width, canvas->height,
        canvas->width * (int)sizeof *canvas->pixels);
    cairo_t *pen = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
    cairo_select_font_face(pen, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(pen, FONT_SIZE * unit_px);
    /* A desktop's setting for its screen's coloured stripes would tint the letters. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(pen, options);
    cairo_font_options_destroy(options);
    return pen;
}

static ht_painter *new_painter(const ht_canvas *canvas, const ht_overlay_track *track,
                               double capture_rate, double playing_rate) {
    double unit_px = fmax(0.8, sqrt((double)canvas->width * canvas->height) / 650);
    painter *self = g_new(painter, 1);
    *self = (painter){{paint, free_painter},
                      {new_pen(canvas, unit_px), canvas, track, unit_px},
                      .capture_rate = capture_rate,
                      .playing_rate = playing_rate};
    self->timeline = new_timeline(&self->scene);
    return &self->base;
}

const ht_cairo_plugin ht_plugin = {new_painter};
