/* The detector gives a score, a box and key points for each of a fixed set of anchors. Boxes that
 * overlap the best one are averaged with it, by score. All constants are MediaPipe's. */
#include "trackers/palms.h"

#include <math.h>

enum {
    FINE_CELLS = 24,
    FINE_ANCHORS_PER_CELL = 2,
    FINE_ANCHORS = FINE_CELLS * FINE_CELLS * FINE_ANCHORS_PER_CELL,
    COARSE_CELLS = 12,
    COARSE_ANCHORS_PER_CELL = 6,
    ROW_VALUES = 18,
};

/* A row begins with these pairs of x and y. */
enum {
    CENTRE,
    SIZE,
    WRIST,
    INDEX_KNUCKLE,
    MIDDLE_KNUCKLE,
    PAIRS,
};

/* In sides of the input, from its centre. */
typedef struct {
    double score;
    ht_place pairs[PAIRS];
} detection;

static detection decode(const float *row, int anchor, double logit) {
    bool is_fine = anchor < FINE_ANCHORS;
    int cells = is_fine ? FINE_CELLS : COARSE_CELLS;
    int cell = is_fine ? anchor / FINE_ANCHORS_PER_CELL
                       : (anchor - FINE_ANCHORS) / COARSE_ANCHORS_PER_CELL;
    int cell_row = cell / cells;
    ht_place origin = {(cell % cells + 0.5) / cells - 0.5, (cell_row + 0.5) / cells - 0.5};
    detection found = {.score = 1 / (1 + exp(-logit))};
    for (int i = 0; i < PAIRS; i++)
        found.pairs[i] = (ht_place){row[2 * i] / HT_PALM_SIDE + (i == SIZE ? 0 : origin.x),
                                    row[2 * i + 1] / HT_PALM_SIDE + (i == SIZE ? 0 : origin.y)};
    return found;
}

static double shared_length(double distance, double first, double second) {
    return CLAMP((first + second) / 2 - fabs(distance), 0, MIN(first, second));
}

static bool overlap(const detection *first, const detection *second) {
    const double least_share_of_union = 0.3;
    const ht_place *a = first->pairs, *b = second->pairs;
    double shared = shared_length(a[CENTRE].x - b[CENTRE].x, a[SIZE].x, b[SIZE].x) *
                    shared_length(a[CENTRE].y - b[CENTRE].y, a[SIZE].y, b[SIZE].y);
    return shared > least_share_of_union * (a[SIZE].x * a[SIZE].y + b[SIZE].x * b[SIZE].y - shared);
}

/* Takes the first detection and those that overlap it from the list. */
static detection take_merged(GArray *detections) {
    detection best = g_array_index(detections, detection, 0), merged = {.score = best.score};
    double total = 0;
    for (guint index = detections->len; index-- > 0;) {
        const detection *other = &g_array_index(detections, detection, index);
        if (index > 0 && !overlap(&best, other))
            continue;
        total += other->score;
        for (int i = 0; i < PAIRS; i++) {
            merged.pairs[i].x += (other->pairs[i].x - merged.pairs[i].x) * other->score / total;
            merged.pairs[i].y += (other->pairs[i].y - merged.pairs[i].y) * other->score / total;
        }
        g_array_remove_index(detections, index);
    }
    return merged;
}

static ht_crop crop_around(const detection *palm, ht_crop seen) {
    const ht_place *pairs = palm->pairs;
    ht_crop box = {ht_crop_place(seen, pairs[CENTRE].x, pairs[CENTRE].y),
                   pairs[SIZE].y * seen.side_px,
                   seen.angle_radians + ht_crop_upright_angle(pairs[WRIST], pairs[MIDDLE_KNUCKLE])};
    return (ht_crop){ht_crop_place(box, 0, -0.5),
                     2.6 * MAX(pairs[SIZE].x, pairs[SIZE].y) * seen.side_px, box.angle_radians};
}

static int compare_scores(const void *first, const void *second) {
    double a = ((const detection *)first)->score, b = ((const detection *)second)->score;
    return (a < b) - (a > b);
}

int ht_palms_read(const ht_network_port *outputs, ht_crop seen, ht_palm palms[HT_MOST_PALMS]) {
    const ht_network_port *rows = &outputs[0], *logits = &outputs[1];
    g_autoptr(GArray) detections = g_array_new(FALSE, FALSE, sizeof(detection));
    for (int anchor = 0; anchor < (int)logits->count; anchor++)
        if (logits->values[anchor] >= 0) {
            detection found =
                decode(rows->values + anchor * ROW_VALUES, anchor, logits->values[anchor]);
            g_array_append_val(detections, found);
        }
    g_array_sort(detections, compare_scores);
    int count = 0;
    for (; count < HT_MOST_PALMS && detections->len > 0; count++) {
        detection palm = take_merged(detections);
        palms[count] = (ht_palm){palm.score, crop_around(&palm, seen)};
    }
    return count;
}
