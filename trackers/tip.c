/* Of the changed regions, the one that is growing fastest is what moves. Its tip is the sharp edge
 * farthest from where it enters the picture, or, if it does not, from where it began to move. The
 * tip's centre is that of the largest disc that fits into its very end. */
#include "trackers/tip.h"

#include "core/order.h"

#include <math.h>

/* In target sizes. Changed pixels in neighbouring cells belong together. */
static const double CELL_SIDE = 0.33, SMALLEST_RADIUS = 0.06, LARGEST_RADIUS = 0.6;
static const double LEAST_FRESH_AREA = 0.03, ORIGIN_REACH = 2;
static const double FEWEST_PIXELS = 2; /* of a radius, for roundness to mean anything */
/* A disc touches the end if it comes within this many radii of it, and a pixel. */
static const double TOUCHING = 1.15;
/* A tip stands out: most of a ring of this many radii is background. */
static const double RING_RADIUS = 1.8, MOST_OF_RING = 0.4;

/* A shadow's edge is softer than this share of the sharper edges. */
static const double SHARP_QUANTILE = 0.8, SHARP_SHARE = 0.65;
enum {
    EDGE_REACH = 3
};

typedef struct {
    int x, y;
} pixel;

typedef struct {
    int side, columns, rows;
    int *changed, *fresh, *group;
} cells;

static void cells_clear(cells *self) {
    g_free(self->changed);
    g_free(self->fresh);
    g_free(self->group);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cells, cells_clear)

static int cell_of(const cells *grid, int x, int y) {
    return y / grid->side * grid->columns + x / grid->side;
}

static cells count_cells(const ht_change *change, int side) {
    int columns = change->width / side + 1, rows = change->height / side + 1;
    cells grid = {side,
                  columns,
                  rows,
                  g_new0(int, columns *rows),
                  g_new0(int, columns *rows),
                  g_new0(int, columns *rows)};
    for (int y = 0, i = 0; y < change->height; y++)
        for (int x = 0; x < change->width; x++, i++)
            if (change->is_changed[i]) {
                grid.changed[cell_of(&grid, x, y)]++;
                grid.fresh[cell_of(&grid, x, y)] += change->is_fresh[i];
            }
    return grid;
}

/* Gives the group's fresh pixels. */
static int flood(const cells *grid, int seed, int group, int *stack) {
    int fresh = 0, height = 0;
    grid->group[stack[height++] = seed] = group;
    while (height > 0) {
        int cell = stack[--height], x = cell % grid->columns, y = cell / grid->columns;
        fresh += grid->fresh[cell];
        for (int row = MAX(y - 1, 0); row <= MIN(y + 1, grid->rows - 1); row++)
            for (int column = MAX(x - 1, 0); column <= MIN(x + 1, grid->columns - 1); column++) {
                int next = row * grid->columns + column;
                if (grid->changed[next] && !grid->group[next])
                    grid->group[stack[height++] = next] = group;
            }
    }
    return fresh;
}

/* 0 for none. */
static int moving_group(const cells *grid, int least_fresh) {
    g_autofree int *stack = g_new(int, grid->columns * grid->rows);
    int best = 0;
    for (int cell = 0; cell < grid->columns * grid->rows; cell++) {
        int fresh =
            grid->changed[cell] && !grid->group[cell] ? flood(grid, cell, cell + 1, stack) : 0;
        if (fresh > least_fresh) {
            least_fresh = fresh;
            best = cell + 1;
        }
    }
    return best;
}

static GArray *moving_pixels(const ht_change *change, double size) {
    g_auto(cells) grid = count_cells(change, MAX(1, (int)(CELL_SIDE * size)));
    int group = moving_group(&grid, (int)(LEAST_FRESH_AREA * size * size));
    GArray *pixels = g_array_new(FALSE, FALSE, sizeof(pixel));
    for (int y = 0, i = 0; group && y < change->height; y++)
        for (int x = 0; x < change->width; x++, i++)
            if (change->is_changed[i] && grid.group[cell_of(&grid, x, y)] == group)
                g_array_append_val(pixels, ((pixel){x, y}));
    return pixels;
}

static ht_origin centre_of(const ht_change *change, const GArray *pixels, bool only_at_border) {
    double x = 0, y = 0, count = 0;
    for (guint i = 0; i < pixels->len; i++) {
        pixel at = g_array_index(pixels, pixel, i);
        if (only_at_border && at.x > 0 && at.y > 0 && at.x < change->width - 1 &&
            at.y < change->height - 1)
            continue;
        x += at.x;
        y += at.y;
        count++;
    }
    return count > 0 ? (ht_origin){true, only_at_border, x / count * change->factor,
                                   y / count * change->factor}
                     : (ht_origin){0};
}

static double distance_px(const ht_change *change, pixel at, ht_origin origin) {
    return hypot(at.x * change->factor - origin.x, at.y * change->factor - origin.y);
}

/* An origin far from all that moves now was that of something else, such as a screen. */
static void update_origin(const ht_change *change, const GArray *pixels, double size_px,
                          ht_origin *origin) {
    bool holds = origin->is_entry;
    for (guint i = 0; origin->is_known && !holds && i < pixels->len; i++)
        holds =
            distance_px(change, g_array_index(pixels, pixel, i), *origin) < ORIGIN_REACH * size_px;
    ht_origin entry = centre_of(change, pixels, true);
    if (entry.is_known || !holds)
        *origin = entry.is_known ? entry : centre_of(change, pixels, false);
}

static bool is_inside(const ht_change *change, int x, int y) {
    return x >= 0 && y >= 0 && x < change->width && y < change->height;
}

static bool is_changed(const ht_change *change, int x, int y) {
    return is_inside(change, x, y) && change->is_changed[y * change->width + x];
}

/* The step across the pixel, as a share of the largest difference near it. 0 away from the outline.
 */
static double sharpness(const ht_change *change, pixel at) {
    if (!is_inside(change, at.x - EDGE_REACH, at.y - EDGE_REACH) ||
        !is_inside(change, at.x + EDGE_REACH, at.y + EDGE_REACH) ||
        (is_changed(change, at.x - 1, at.y) && is_changed(change, at.x + 1, at.y) &&
         is_changed(change, at.x, at.y - 1) && is_changed(change, at.x, at.y + 1)))
        return 0;
    int width = change->width;
    const float *here = &change->difference[at.y * width + at.x];
    float largest = 1;
    for (int y = -EDGE_REACH; y <= EDGE_REACH; y++)
        for (int x = -EDGE_REACH; x <= EDGE_REACH; x++)
            largest = MAX(largest, here[y * width + x]);
    return hypotf(here[1] - here[-1], here[width] - here[-width]) / largest;
}

static pixel farthest_edge(const ht_change *change, const GArray *pixels, ht_origin base) {
    g_autofree double *all = g_new(double, pixels->len), *edges = g_new(double, pixels->len);
    size_t count = 0;
    for (guint i = 0; i < pixels->len; i++)
        if ((all[i] = sharpness(change, g_array_index(pixels, pixel, i))) > 0)
            edges[count++] = all[i];
    double least = count > 0 ? SHARP_SHARE * ht_quantile(edges, count, SHARP_QUANTILE) : 0,
           most = -1;
    pixel farthest = {0};
    for (guint i = 0; i < pixels->len; i++) {
        pixel at = g_array_index(pixels, pixel, i);
        double distance = all[i] < least ? -1 : distance_px(change, at, base);
        if (distance > most) {
            most = distance;
            farthest = at;
        }
    }
    return farthest;
}

/* To the edge of the changed region, or `most` if that is less. */
static double clearance(const ht_change *change, pixel centre, int most) {
    int least = most * most;
    for (int y = -most; y <= most; y++)
        for (int x = -most; x <= most; x++)
            if (x * x + y * y < least && !is_changed(change, centre.x + x, centre.y + y))
                least = x * x + y * y;
    return sqrt(least) - 0.5;
}

static ht_tip fit_disc(const ht_change *change, pixel end, int most) {
    ht_tip disc = {0};
    double best = 0;
    for (pixel at = {0, end.y - most}; at.y <= end.y + most; at.y++)
        for (at.x = end.x - most; at.x <= end.x + most; at.x++) {
            double radius = is_changed(change, at.x, at.y) ? clearance(change, at, most) : 0;
            double distance = hypot(at.x - end.x, at.y - end.y);
            /* Along a finger all discs are about as large, and the outermost is meant. */
            double worth = radius - distance / 10;
            if (distance <= TOUCHING * radius + 1 && worth > best) {
                best = worth;
                disc = (ht_tip){at.x, at.y, .radius = radius};
            }
        }
    return disc;
}

/* How far the disc differs from the ring's background, in either frame, tells which one shows it.
 */
static bool stands_out(const ht_change *change, ht_tip *disc) {
    enum {
        SPOKES = 32
    };
    double now = 0, then = 0;
    int free = 0;
    for (int spoke = 0; spoke < SPOKES; spoke++) {
        double across = disc->radius * cos(2 * G_PI * spoke / SPOKES);
        double down = disc->radius * sin(2 * G_PI * spoke / SPOKES);
        pixel in = {(int)lround(disc->x + across / 2), (int)lround(disc->y + down / 2)};
        pixel out = {(int)lround(disc->x + RING_RADIUS * across),
                     (int)lround(disc->y + RING_RADIUS * down)};
        if (!is_inside(change, out.x, out.y))
            return false;
        if (is_changed(change, out.x, out.y))
            continue;
        free++;
        for (int plane = 0; plane < change->planes; plane++) {
            now += fabsf(ht_image_row(&change->now.shrunk, plane, in.y)[in.x] -
                         ht_image_row(&change->now.shrunk, plane, out.y)[out.x]);
            then += fabsf(ht_image_row(&change->then, plane, in.y)[in.x] -
                          ht_image_row(&change->then, plane, out.y)[out.x]);
        }
    }
    disc->has_left = then > now;
    disc->contrast = fabs(now - then) / SPOKES;
    return free >= (1 - MOST_OF_RING) * SPOKES;
}

bool ht_tip_find(const ht_change *change, double size_px, ht_origin *origin, ht_tip *tip) {
    double size = size_px / change->factor;
    g_autoptr(GArray) pixels = moving_pixels(change, size);
    if (pixels->len == 0)
        return false;
    update_origin(change, pixels, size_px, origin);
    *tip =
        fit_disc(change, farthest_edge(change, pixels, *origin), (int)ceil(LARGEST_RADIUS * size));
    tip->is_round =
        tip->radius >= MAX(SMALLEST_RADIUS * size, FEWEST_PIXELS) && stands_out(change, tip);
    tip->x = (tip->x + 0.5) * change->factor - 0.5;
    tip->y = (tip->y + 0.5) * change->factor - 0.5;
    tip->radius *= change->factor;
    return true;
}
