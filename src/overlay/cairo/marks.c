/* A status shows in shape and in words as well as in colour. Every line has a dark edge, so that it
 * stands out on any footage. */
#include "overlay/cairo/scene.h"

#include <complex.h>
#include <math.h>

enum {
    MOST_TRAIL_FRAMES = 2000,
    TRAIL_SHADES = 12,
    MOST_TAGS = 5,
};

static const double TRAIL_SECONDS = 1.5, RING_RADIUS = 10, SMALL_RING_RADIUS = 3.5,
                    TAG_DISTANCE = 20;

/* The clip's pixel centres are whole numbers, and cairo's are halves. */
static double complex place_at(const ht_scene *scene, size_t step, int point) {
    const ht_track_row *row = ht_scene_row(scene, step, point);
    return (row->x + 0.5 + (row->y + 0.5) * I) * scene->canvas->zoom;
}

/* Many points get small marks and no tags, and only the foremost has a trail. */
static bool is_crowded(const ht_scene *scene) {
    return scene->track->point_count > MOST_TAGS;
}

static int point_of_joint(const ht_scene *scene, int joint) {
    for (int point = 0; point < scene->track->point_count; point++)
        if (g_strcmp0(scene->track->names[point], scene->track->joint_names[joint]) == 0)
            return point;
    return -1;
}

static void stroke(const ht_scene *scene, double width, unsigned colour, double opacity) {
    cairo_set_line_width(scene->pen, (width + 1.6) * scene->unit_px);
    ht_set_colour(scene->pen, HT_BLACK, 0.5 * opacity);
    cairo_stroke_preserve(scene->pen);
    cairo_set_line_width(scene->pen, width * scene->unit_px);
    ht_set_colour(scene->pen, colour, opacity);
    cairo_stroke(scene->pen);
}

/* From 0 for the present to TRAIL_SHADES and more for what has faded. */
static int shade_of(const ht_scene *scene, size_t now, size_t step) {
    double seconds =
        ht_scene_row(scene, now, 0)->time_seconds - ht_scene_row(scene, step, 0)->time_seconds;
    double age = fmax(seconds / TRAIL_SECONDS, (double)(now - step) / MOST_TRAIL_FRAMES);
    return (int)(TRAIL_SHADES * fmin(age, 1));
}

/* Adds the trail from `step` back to the path, while its shade and status hold. Gives its end. */
static size_t trace_stretch(const ht_scene *scene, size_t now, size_t step, int point) {
    ht_status status = ht_status_of(ht_scene_row(scene, step, point));
    int shade = shade_of(scene, now, step);
    double complex drawn = place_at(scene, step, point);
    cairo_move_to(scene->pen, creal(drawn), cimag(drawn));
    for (bool goes_on = true; goes_on && step > 0;) {
        ht_status earlier = ht_status_of(ht_scene_row(scene, --step, point));
        if (earlier == HT_STATUS_LOST)
            break;
        goes_on = earlier == status && shade_of(scene, now, step) == shade;
        double complex place = place_at(scene, step, point);
        /* A resting point would pile up thousands of lines in one pixel. */
        if (goes_on && cabs(place - drawn) < 0.5)
            continue;
        cairo_line_to(scene->pen, creal(place), cimag(place));
        drawn = place;
    }
    return step;
}

/* No line crosses a lost stretch, as none was measured there. */
static void paint_trail(const ht_scene *scene, size_t now, int point) {
    cairo_set_line_cap(scene->pen, CAIRO_LINE_CAP_BUTT);
    for (size_t step = now; step > 0 && shade_of(scene, now, step) < TRAIL_SHADES;) {
        ht_status status = ht_status_of(ht_scene_row(scene, step, point));
        if (status == HT_STATUS_LOST) {
            step--;
            continue;
        }
        double age = (double)shade_of(scene, now, step) / TRAIL_SHADES;
        step = trace_stretch(scene, now, step, point);
        stroke(scene, 2, ht_colour_of(point, status), 0.9 * (1 - age * age));
    }
}

static void paint_mark(const ht_scene *scene, double complex place, int point, ht_status status) {
    cairo_t *pen = scene->pen;
    double x = creal(place), y = cimag(place),
           radius = (is_crowded(scene) ? SMALL_RING_RADIUS : RING_RADIUS) * scene->unit_px;
    cairo_set_line_cap(pen, CAIRO_LINE_CAP_ROUND);
    if (status == HT_STATUS_LOST) {
        for (int slope = -1; slope <= 1; slope += 2) {
            cairo_move_to(pen, x - 0.6 * radius, y - 0.6 * slope * radius);
            cairo_line_to(pen, x + 0.6 * radius, y + 0.6 * slope * radius);
        }
    } else {
        int arcs = status == HT_STATUS_OK ? 1 : is_crowded(scene) ? 3 : 6;
        double turn = 2 * G_PI / arcs;
        for (int arc = 0; arc < arcs; arc++) {
            cairo_new_sub_path(pen);
            cairo_arc(pen, x, y, radius, arc * turn, (arc + (arcs > 1 ? 0.45 : 1)) * turn);
        }
        cairo_new_sub_path(pen);
        cairo_arc(pen, x, y, 0.08 * radius, 0, 2 * G_PI);
    }
    stroke(scene, is_crowded(scene) ? 1.4 : 2.2, ht_colour_of(point, status), 1);
}

static ht_tag tag_of(const ht_scene *scene, size_t step, int point) {
    static const char *const words[] = {"ok", "low confidence", "lost"};
    const char *name = scene->track->names[point];
    ht_status status = ht_status_of(ht_scene_row(scene, step, point));
    return (ht_tag){name ? name : "", words[status], ht_colour_of(point, status)};
}

/* The tag stands off from the mark in `direction`, which has length 1, and within the picture. */
static void paint_tag(const ht_scene *scene, ht_tag tag, double complex place,
                      double complex direction) {
    double size[2];
    ht_tag_measure(scene, &tag, size);
    double complex near = place + direction * TAG_DISTANCE * scene->unit_px;
    double left = creal(near) + size[0] / 2 * (CLAMP(G_SQRT2 * creal(direction), -1, 1) - 1);
    double top = cimag(near) + size[1] / 2 * (CLAMP(G_SQRT2 * cimag(direction), -1, 1) - 1);
    if (top < 0 || top + size[1] > scene->canvas->height)
        top = 2 * cimag(place) - top - size[1];
    ht_tag_paint(scene, &tag, fmax(0, fmin(left, scene->canvas->width - size[0])), top);
}

/* Each finger is four joints in a row, the first of which hangs from the wrist. */
static void paint_bones(const ht_scene *scene, size_t step) {
    for (int joint = HT_WRIST + 1; joint < HT_JOINTS; joint++) {
        int outer = point_of_joint(scene, joint);
        int inner = point_of_joint(scene, joint % 4 == 1 ? HT_WRIST : joint - 1);
        if (outer < 0 || inner < 0)
            continue;
        double complex from = place_at(scene, step, inner), to = place_at(scene, step, outer);
        if (isnan(creal(from + to)))
            continue;
        cairo_move_to(scene->pen, creal(from), cimag(from));
        cairo_line_to(scene->pen, creal(to), cimag(to));
    }
    stroke(scene, 1.2, HT_WHITE, 0.85);
}

static void paint_crowd(const ht_scene *scene, size_t step, const size_t *last_seen) {
    int count = scene->track->point_count, lost = 0;
    paint_trail(scene, step, MAX(0, point_of_joint(scene, HT_INDEX_TIP)));
    paint_bones(scene, step);
    for (int point = 0; point < count; point++) {
        ht_status status = ht_status_of(ht_scene_row(scene, step, point));
        double complex place = place_at(scene, last_seen[point], point);
        lost += status == HT_STATUS_LOST;
        if (!isnan(creal(place)))
            paint_mark(scene, place, point, status);
    }
    char text[40];
    g_snprintf(text, sizeof text, "%d of %d lost", lost, count);
    if (lost)
        ht_tag_paint_in_corner(scene, &(ht_tag){"", text, ht_colour_of(0, HT_STATUS_LOST)}, 1);
}

void ht_marks_paint(const ht_scene *scene, size_t step, const size_t *last_seen) {
    if (is_crowded(scene)) {
        paint_crowd(scene, step, last_seen);
        return;
    }
    int seen[HT_MOST_POINTS], count = 0, line = 1;
    double complex places[HT_MOST_POINTS], sum = 0;
    for (int point = 0; point < scene->track->point_count; point++) {
        places[point] = place_at(scene, last_seen[point], point);
        if (isnan(creal(places[point]))) {
            ht_tag tag = tag_of(scene, step, point);
            ht_tag_paint_in_corner(scene, &tag, line++);
            continue;
        }
        seen[count++] = point;
        sum += places[point];
        paint_trail(scene, step, point);
    }
    for (const int *point = seen; point < seen + count; point++) {
        /* Tags point away from each other; a lone one goes to the upper right. */
        double complex outward = places[*point] - sum / count;
        double angle = cabs(outward) > 0.5 ? carg(outward) : -G_PI_4;
        paint_tag(scene, tag_of(scene, step, *point), places[*point], cexp(I * angle));
    }
    for (const int *point = seen; point < seen + count; point++)
        paint_mark(scene, places[*point], *point, ht_status_of(ht_scene_row(scene, step, *point)));
}
