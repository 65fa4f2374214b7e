/* The way onto the grid is by straight lines, since a cubic through two close times would magnify
 * their noise. The way back is by cubics, which on a smooth and even series lose next to nothing.
 */
#include "filters/grid.h"

#include "core/memory.h"
#include "filters/derivative.h"

/* The share of a step by which times that count as even may be off. */
static const double EVEN_ENOUGH = 1e-6;

bool ht_stretch_is_even(const ht_stretch *stretch, double tolerance) {
    const double *time = stretch->time_seconds;
    double step = (time[stretch->count - 1] - time[0]) / (double)(stretch->count - 1);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)stretch->count; i++)
        if (fabs(time[i] - time[0] - (double)i * step) > tolerance * step)
            return false;
    return true;
}

static void onto_grid(const ht_stretch *stretch, const ht_grid *grid) {
    const double *time = stretch->time_seconds;
    size_t before = 0, after = ht_next_time(time, stretch->count, 0);
    size_t end = ht_next_time(time, stretch->count, after);
    for (size_t i = 0; i < grid->count; i++) {
        double elapsed = (double)i * grid->step_seconds;
        while (end < stretch->count && time[after] - time[0] < elapsed) {
            before = after;
            after = end;
            end = ht_next_time(time, stretch->count, after);
        }
        double share = (elapsed - (time[before] - time[0])) / (time[after] - time[before]);
        for (int axis = 0; axis < grid->axes; axis++) {
            double from = ht_mean_of(stretch->position[axis], before, after);
            double to = ht_mean_of(stretch->position[axis], after, end);
            grid->position[axis][i] = from + share * (to - from);
        }
    }
}

/* Newton's form, so that equal values stay exactly equal. `at` is in steps from the first value. */
static inline double through(const double *values, size_t count, double at) {
    double first = values[1] - values[0];
    if (count < 4)
        return values[0] + at * first;
    double middle = values[2] - values[1], second = middle - first;
    double third = values[3] - values[2] - middle - second;
    return values[0] + at * (first + (at - 1) * (0.5 * second + (at - 2) * (1.0 / 6) * third));
}

static void off_grid(const ht_grid *grid, const ht_stretch *stretch) {
    size_t used = grid->count < 4 ? 2 : 4, last_start = grid->count - used;
    for (size_t i = 0; i < stretch->count; i++) {
        double at = (stretch->time_seconds[i] - stretch->time_seconds[0]) / grid->step_seconds;
        size_t start = MIN((size_t)MAX(at - (used == 4), 0), last_start);
        at -= (double)start;
        for (int axis = 0; axis < grid->axes; axis++) {
            stretch->position[axis][i] = through(grid->position[axis] + start, used, at);
            stretch->velocity[axis][i] = through(grid->velocity[axis] + start, used, at);
        }
    }
}

void ht_grid_apply(const ht_stretch *stretch, ht_grid_filter filter,
                   const ht_smooth_settings *settings) {
    const double *time = stretch->time_seconds;
    double seconds = time[stretch->count - 1] - time[0];
    bool even = ht_stretch_is_even(stretch, EVEN_ENOUGH);
    size_t count = even ? stretch->count : ht_count_times(time, stretch->count);
    ht_grid grid = {count, stretch->axes, .step_seconds = seconds / (double)(count - 1)};
    g_autofree double *memory = even ? NULL : ht_doubles_new(2 * count * grid.axes);
    for (int axis = 0; axis < grid.axes; axis++) {
        grid.position[axis] = even ? stretch->position[axis] : memory + 2 * count * axis;
        grid.velocity[axis] = even ? stretch->velocity[axis] : grid.position[axis] + count;
    }
    if (!even)
        onto_grid(stretch, &grid);
    filter(&grid, settings);
    if (!even)
        off_grid(&grid, stretch);
}

void ht_grid_differentiate(const ht_grid *grid) {
    size_t last = grid->count - 1;
    double rate = 1 / grid->step_seconds;
    for (int axis = 0; axis < grid->axes; axis++) {
        const double *position = grid->position[axis];
        double *velocity = grid->velocity[axis];
        velocity[0] = (position[1] - position[0]) * rate;
        for (size_t i = 1; i < last; i++)
            velocity[i] = (position[i + 1] - position[i - 1]) * (rate / 2);
        velocity[last] = (position[last] - position[last - 1]) * rate;
    }
}

void ht_grid_reflect(double *values, size_t count, size_t margin) {
    double *last = values + count - 1;
    for (ptrdiff_t i = 1; i <= (ptrdiff_t)margin; i++) {
        values[-i] = 2 * *values - values[i];
        last[i] = 2 * *last - last[-i];
    }
}
