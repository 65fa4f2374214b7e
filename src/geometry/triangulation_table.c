#include "datasets/samples.h"
#include "datasets/writer.h"
#include "geometry/triangulation.h"

static void append_column(GString *csv, const char *point, const char *part) {
    g_autofree char *column = ht_joint_column(point && *point ? point : NULL, part);
    ht_csv_text(csv, column);
}

static void append_header(GString *csv, const ht_triangulation *self, const char *const *names) {
    ht_csv_text(csv, "t");
    for (int point = 0; point < self->points; point++) {
        const char *name = names ? names[point] : NULL;
        for (int axis = 0; axis < self->axes; axis++)
            append_column(csv, name, HT_AXIS_NAMES[axis]);
        if (self->axes == 3) {
            append_column(csv, name, "reprojection_px");
            append_column(csv, name, "views");
        }
        append_column(csv, name, "status");
    }
    ht_csv_end_row(csv);
}

/* Such as 1+3. These cells need no quoting, and there are millions of them. */
static void append_views(GString *csv, unsigned used) {
    for (int view = 1; used; view++, used >>= 1) {
        if (!(used & 1))
            continue;
        if (view >= 10)
            g_string_append_c(csv, '1');
        g_string_append_c(csv, (char)('0' + view % 10));
        if (used > 1)
            g_string_append_c(csv, '+');
    }
    g_string_append_c(csv, ',');
}

void ht_triangulation_append(const void *table, size_t first, size_t end, GString *csv) {
    const ht_triangulation_table *self = table;
    const ht_triangulation *triangulation = self->triangulation;
    if (first == 0)
        append_header(csv, triangulation, self->names);
    const ht_world_place *place = triangulation->places + first * triangulation->points;
    for (size_t row = first; row < end; row++) {
        ht_csv_number(csv, triangulation->time_seconds[row]);
        for (int point = 0; point < triangulation->points; point++, place++) {
            double numbers[4] = {[3] = rint(place->reprojection_px * 1e4) / 1e4};
            /* A nanometre, if the unit is the metre. */
            for (int axis = 0; axis < triangulation->axes; axis++)
                numbers[axis] = rint(place->position[axis] * 1e9) / 1e9;
            ht_csv_numbers(csv, numbers, triangulation->axes == 3 ? 4 : 2);
            if (triangulation->axes == 3)
                append_views(csv, place->used);
            g_string_append(csv, HT_PLACE_STATUS_NAMES[place->status]);
            g_string_append_c(csv, ',');
        }
        ht_csv_end_row(csv);
    }
}
