/* Both signals are put on an even grid, with a mask for their gaps. Six cross-correlations by FFT
 * then give, for every lag, the variance of the signals and of their difference over just the
 * samples that overlap. That takes N log N time. Short tracks are correlated directly, in less time
 * than FFTW takes to plan. */
#include "geometry/lags.h"

#include <fftw3.h>

enum {
    MOST_POINTS = 3,
    MOST_CELLS = 1 << 21,
    MOST_DIRECT_PRODUCTS = 1 << 17,
    CELLS_A_ROW = 64,
    FEWEST_CELLS = 6,
    BY_EVIDENCE = 10, /* of the lags given; the rest are those that fit most closely */
};

enum {
    COUNT,
    FIRST,
    FIRST_SQUARED,
    SECOND,
    SECOND_SQUARED,
    PRODUCT,
    SUMS
};
static const int POWERS[SUMS][2] = {{0, 0}, {1, 0}, {2, 0}, {0, 1}, {0, 2}, {1, 1}};

static const double GRID_SECONDS = 0.025, NOISE_PX2 = 0.25;
/* A constant difference may be the calibration's, and so counts for less. */
static const double BIAS_SHARE = 0.1;

G_LOCK_DEFINE_STATIC(planner);

typedef struct {
    const ht_epipolar_pair *pair;
    double steps[2]; /* on each view's own clock */
    size_t cells[2], size;
    /* Transformed in place, so each has room for size / 2 + 1 complex numbers. */
    double *powers[2][3], *sums[SUMS];
    fftw_plan forward, backward; /* NULL for direct sums */
} grid;

typedef struct {
    double lag, merit;
} peak;

static void lay_grid(grid *self, double drift) {
    const ht_epipolar_view *views = self->pair->views;
    double spans[2] = {views[0].end - views[0].start,
                       (views[1].end - views[1].start) * (1 + drift)};
    double step = fmin(GRID_SECONDS, fmin(spans[0], spans[1]) / 100);
    step = fmax(step, fmax(views[0].period, views[1].period * (1 + drift)) / 2);
    /* One wild time stamp must not make the grid huge. */
    size_t most = CELLS_A_ROW * (views[0].view->count + views[1].view->count);
    step =
        fmax(step, (spans[0] + spans[1]) / (double)(CLAMP(most, MOST_CELLS / 32, MOST_CELLS) - 4));
    for (int i = 0; i < 2; i++) {
        self->steps[i] = i ? step / (1 + drift) : step;
        self->cells[i] = (size_t)(spans[i] / step) + 1;
    }
    for (self->size = 64; self->size < self->cells[0] + self->cells[1];)
        self->size *= 2;
    for (int i = 0; i < SUMS; i++) {
        self->powers[i / 3][i % 3] = g_aligned_alloc(self->size + 2, sizeof(double), 64);
        self->sums[i] = g_aligned_alloc0(self->size + 2, sizeof(double), 64);
    }
    if (self->cells[0] * self->cells[1] <= MOST_DIRECT_PRODUCTS)
        return;
    double *any = self->sums[0];
    G_LOCK(planner);
    self->forward = fftw_plan_dft_r2c_1d((int)self->size, any, (fftw_complex *)any, FFTW_ESTIMATE);
    self->backward = fftw_plan_dft_c2r_1d((int)self->size, (fftw_complex *)any, any, FFTW_ESTIMATE);
    G_UNLOCK(planner);
}

static void clear_grid(grid *self) {
    if (self->forward) {
        G_LOCK(planner);
        fftw_destroy_plan(self->forward);
        fftw_destroy_plan(self->backward);
        G_UNLOCK(planner);
    }
    for (int i = 0; i < SUMS; i++) {
        g_aligned_free(self->powers[i / 3][i % 3]);
        g_aligned_free(self->sums[i]);
    }
}

static void transform_sweep(const grid *self, int side, int point, double centre) {
    const ht_epipolar_view *view = &self->pair->views[side];
    double *const *powers = self->powers[side];
    for (int power = 0; power < 3; power++)
        memset(powers[power], 0, self->size * sizeof(double));
    /* A lost frame or two must not thin out the evidence: no position comes of this. */
    ht_bearings sweep = view->sweeps[point];
    sweep.sightings.longest_step *= 2;
    ht_stencil stencil = {0};
    for (size_t cell = 0; cell < self->cells[side]; cell++) {
        ht_bearing bearing;
        if (!ht_bearings_at(&sweep, view->start + (double)cell * self->steps[side], &stencil,
                            &bearing))
            continue;
        double px = (bearing.angle - centre) / self->pair->per_pixel;
        powers[0][cell] = 1;
        powers[1][cell] = px;
        powers[2][cell] = px * px;
    }
    for (int power = 0; self->forward && power < 3; power++)
        fftw_execute_dft_r2c(self->forward, powers[power], (fftw_complex *)powers[power]);
}

/* As the transforms leave it: times the size, and with negative lags at the end. */
static void add_products(const grid *self, const double *a, const double *b,
                         double *restrict sums) {
    for (size_t j = 0; j < self->cells[1]; j++) {
        double factor = b[j] * (double)self->size;
        for (size_t i = 0; i < MIN(j, self->cells[0]); i++)
            sums[self->size + i - j] += a[i] * factor;
        for (size_t i = j; i < self->cells[0]; i++)
            sums[i - j] += a[i] * factor;
    }
}

static void add_point(const grid *self, int point) {
    const ht_bearings *sweep = &self->pair->views[0].sweeps[point];
    double centre = 0;
    for (size_t i = 0; i < sweep->sightings.count; i++)
        centre += sweep->bearings[i].angle / (double)sweep->sightings.count;
    transform_sweep(self, 0, point, centre);
    transform_sweep(self, 1, point, centre);
    for (int sum = 0; sum < SUMS; sum++) {
        const double *a = self->powers[0][POWERS[sum][0]], *b = self->powers[1][POWERS[sum][1]];
        if (!self->forward)
            add_products(self, a, b, self->sums[sum]);
        for (size_t i = 0; self->forward && i <= self->size; i += 2) {
            self->sums[sum][i] += a[i] * b[i] + a[i + 1] * b[i + 1];
            self->sums[sum][i + 1] += a[i + 1] * b[i] - a[i] * b[i + 1];
        }
    }
}

/* Takes the points that both views see moving the most. Gives their number. */
static int correlate(const grid *self) {
    const ht_epipolar_pair *pair = self->pair;
    g_autofree bool *is_taken = g_new0(bool, pair->points);
    int taken = 0;
    for (; taken < MOST_POINTS; taken++) {
        int best = -1;
        size_t most = 0;
        for (int point = 0; point < pair->points; point++) {
            size_t both = pair->views[0].sweeps[point].moving * pair->views[1].sweeps[point].moving;
            if (!is_taken[point] && both > most) {
                most = both;
                best = point;
            }
        }
        if (best < 0)
            break;
        is_taken[best] = true;
        add_point(self, best);
    }
    for (int sum = 0; self->backward && sum < SUMS; sum++)
        fftw_execute_dft_c2r(self->backward, (fftw_complex *)self->sums[sum], self->sums[sum]);
    return taken;
}

/* The share of the signals' variance that their difference has; NaN if too little overlaps. */
static double unexplained(const grid *self, ptrdiff_t lag, int points, double *cells) {
    size_t at = (size_t)lag & (self->size - 1);
    *cells = self->sums[COUNT][at] / (double)self->size / points;
    if (!(*cells > FEWEST_CELLS - 0.5))
        return NAN;
    double mean[SUMS], each = 1 / self->sums[COUNT][at];
    for (int sum = 0; sum < SUMS; sum++)
        mean[sum] = self->sums[sum][at] * each;
    double bias = mean[FIRST] - mean[SECOND], squares = mean[FIRST_SQUARED] + mean[SECOND_SQUARED];
    double variance = squares - mean[FIRST] * mean[FIRST] - mean[SECOND] * mean[SECOND];
    return (squares - 2 * mean[PRODUCT] - (1 - BIAS_SHARE) * bias * bias + NOISE_PX2) /
           (variance + NOISE_PX2);
}

static void keep_best(peak *best, int count, peak found) {
    for (int i = 0; i < count; i++)
        if (found.merit > best[i].merit) {
            peak displaced = best[i];
            best[i] = found;
            found = displaced;
        }
}

int ht_lags_search(const ht_epipolar_pair *pair, double drift, double max_offset_seconds,
                   ht_view_clock clocks[HT_MOST_LAGS]) {
    grid self = {.pair = pair};
    lay_grid(&self, drift);
    int points = correlate(&self), count = 0;
    double step = self.steps[0], base = pair->views[0].start - (1 + drift) * pair->views[1].start;
    double before = NAN, here = NAN, cells = 0;
    double enough = fmin(0.5 / step, (double)MIN(self.cells[0], self.cells[1]) / 2);
    peak best[HT_MOST_LAGS] = {0};
    for (ptrdiff_t lag = -(ptrdiff_t)self.cells[1]; points && lag + 1 < (ptrdiff_t)self.cells[0];
         lag++) {
        double next_cells, next = unexplained(&self, lag + 1, points, &next_cells);
        if (here < before && here <= next &&
            !(fabs(base + (double)lag * step) > max_offset_seconds + step)) {
            /* The parabola's vertex, lest a lag win for happening to lie on the grid. */
            double shift = (before - next) / (2 * (before - 2 * here + next));
            double closeness = -log(fmax(here - (before - next) * shift / 4, here / 100));
            keep_best(best, BY_EVIDENCE, (peak){(double)lag + shift, cells * closeness});
            if (cells >= enough)
                keep_best(best + BY_EVIDENCE, HT_MOST_LAGS - BY_EVIDENCE,
                          (peak){(double)lag + shift, closeness});
        }
        before = here;
        here = next;
        cells = next_cells;
    }
    clear_grid(&self);
    for (int i = 0; i < HT_MOST_LAGS; i++) {
        bool is_new = best[i].merit > 0;
        for (int j = 0; j < i; j++)
            is_new &= !(best[j].merit > 0 && best[j].lag == best[i].lag);
        if (is_new)
            clocks[count++] = (ht_view_clock){base + best[i].lag * step, .drift = drift};
    }
    return count;
}
