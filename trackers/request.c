/* The options that say what to track. */
#include "trackers/track.h"

#include <string.h>

enum {
    LARGEST_COORDINATE = 1000000
};

ht_track_request ht_track_request_defaults(void) {
    return (ht_track_request){.end_frame = -1, .point_frame = -1};
}

ht_start_point ht_start_point_of_box(const double box[4]) {
    return (ht_start_point){NULL, box[0] + box[2] / 2, box[1] + box[3] / 2, box[2], box[3], true};
}

bool ht_request_add_point(ht_track_request *request, ht_start_point point, ht_error *error) {
    if (point.name && !g_regex_match_simple("^[a-z][a-z0-9_]{0,39}\\z", point.name, 0, 0))
        return ht_fail_usage(error,
                             "'%s' cannot name a point; use up to 40 small letters, digits and "
                             "underscores, as in index_tip",
                             point.name);
    if (request->point_count > 0 && !(point.name && request->points[0].name))
        return ht_fail_usage(error, "give one point or box, or name each of them, as in --point "
                                    "thumb_tip=412,300 --point index_tip=455,280");
    for (int i = 0; i < request->point_count; i++)
        if (strcmp(request->points[i].name, point.name) == 0)
            return ht_fail_usage(error, "the point '%s' is given twice; keep one", point.name);
    if (request->point_count == HT_MOST_POINTS)
        return ht_fail_usage(error, "at most %d points can be followed in one pass; split them",
                             HT_MOST_POINTS);
    request->points[request->point_count++] = point;
    return true;
}

/* Several may stand in one value, since a study.ini has each key once. */
static bool parse_starts(const char *text, bool is_box, ht_track_request *request,
                         ht_error *error) {
    const ht_option form = {is_box ? "box" : "point", is_box ? "X,Y,W,H" : "X,Y",
                            .minimum = -LARGEST_COORDINATE, .maximum = LARGEST_COORDINATE,
                            .count = is_box ? 4 : 2};
    g_auto(GStrv) parts = g_strsplit(*text ? text : " ", ";", -1);
    for (char **part = parts; *part; part++) {
        char *equals = strchr(*part, '=');
        double numbers[4];
        if (!ht_option_parse_numbers(&form, equals ? equals + 1 : *part, numbers, error))
            return false;
        ht_start_point point = is_box ? ht_start_point_of_box(numbers)
                                      : (ht_start_point){.x = numbers[0], .y = numbers[1]};
        if (equals) {
            *equals = '\0';
            point.name = g_intern_string(g_strstrip(*part));
        }
        if (!ht_request_add_point(request, point, error))
            return false;
    }
    return true;
}

static char *format_starts(const ht_track_request *request, bool is_box) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const ht_start_point *point = request->points;
         point < request->points + request->point_count; point++) {
        if (point->is_box != is_box)
            continue;
        const double numbers[] = {point->x - point->width / 2, point->y - point->height / 2,
                                  point->width, point->height};
        g_autofree char *place = ht_option_format_numbers(numbers, is_box ? 4 : 2);
        g_string_append_printf(text, "%s%s%s%s", text->len ? "; " : "",
                               point->name ? point->name : "", point->name ? "=" : "", place);
    }
    return text->len ? g_strdup(text->str) : NULL;
}

static bool parse_points(const char *text, void *request, ht_error *error) {
    return parse_starts(text, false, request, error);
}

static bool parse_boxes(const char *text, void *request, ht_error *error) {
    return parse_starts(text, true, request, error);
}

static char *format_points(const void *request) {
    return format_starts(request, false);
}

static char *format_boxes(const void *request) {
    return format_starts(request, true);
}

const ht_option ht_track_request_options[] = {
    {"point", "[NAME=]X,Y", "the pixel to follow; repeat it, with names, to follow several",
     HT_OPTION_CUSTOM, .parse = parse_points, .format = format_points},
    {"box", "[NAME=]X,Y,W,H",
     "or a box around the target, by its top left corner; its centre is followed", HT_OPTION_CUSTOM,
     .parse = parse_boxes, .format = format_boxes},
    HT_FRAME_RANGE_OPTIONS(0),
    HT_FRAME_OPTION(0, "point-frame", point_frame,
                    "the frame in which the point or box is given; tracking goes both ways from it "
                    "(default: the start frame)"),
    {0},
};
