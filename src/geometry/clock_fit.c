/* Robust Gauss-Newton on the epipolar distance, at the samples of the slower view. An error in the
 * calibration adds a smooth function of position to that distance, and a wrong offset adds a
 * multiple of the speed. On a single reach the two look alike, so both are fitted: the offset is
 * then not pulled by the calibration, and its uncertainty says how well they can be told apart. */
#include "geometry/clock_fit.h"

#include "core/order.h"
#include "core/small_solve.h"

enum {
    SHIFT,
    DRIFT,
    CONSTANT,
    LINEAR,
    CURVED = LINEAR + 3,
    TERMS = CURVED + 3
};
enum {
    EAGER_STEPS = 2,
    MOST_STEPS = 25,
    FEWEST_MOVING = 5,
    BLOCKS = 24
};

/* What a calibration may plausibly be off by, in pixels, at FIELD_PX from the motion's centre. */
static const double FIELD_PX = 300, CONSTANT_PX = 5, LINEAR_PX = 3;
static const double LEAST_CURVED_PX = 0.1, CURVED_SHARE = 0.25;
static const double LEAST_NOISE_PX = 0.02, SHORTEST_BLOCK_SECONDS = 0.2, MAD_TO_SD = 1.4826;

typedef struct {
    int point;
    size_t index;
    double time; /* on the slower view's clock */
    bool is_paired, is_moving;
    double across_px, bias_px, residual_px, weight, slopes[TERMS];
} probe;

typedef struct {
    const ht_epipolar_pair *pair;
    int slow;
    GArray *probes;
    double *scratch;
    double from, to;   /* the overlap, on the slower view's clock */
    double centres[3]; /* of the coordinates that the calibration's error depends on */
    double values[TERMS], spreads[TERMS], covariance[TERMS][TERMS];
    double noise_px;
    ht_clock_fit *fit;
} fitting;

/* Visits, as `each`, the probes that the other view has too. */
#define FOR_PAIRED(self)                                                                           \
    for (probe *each = (probe *)(self)->probes->data, *end = each + (self)->probes->len;           \
         each < end; each++)                                                                       \
        if (each->is_paired)

/* From the clock of view `side` to that of the other. */
static double carry(ht_view_clock clock, int side, double time) {
    return side ? (1 + clock.drift) * time + clock.offset_seconds
                : (time - clock.offset_seconds) / (1 + clock.drift);
}

static double on_second_clock(const fitting *self, double time) {
    return self->slow ? time : carry(self->fit->clock, 0, time);
}

/* Moving and still samples are thinned apart, so that a little motion in a long rest is kept. */
static void choose_probes(fitting *self, int point, size_t wanted) {
    const ht_bearings *sweep = &self->pair->views[self->slow].sweeps[point];
    size_t first = ht_sightings_until(&sweep->sightings, self->from, 0);
    size_t end = ht_sightings_until(&sweep->sightings, self->to, first);
    size_t counts[2] = {0}, waits[2] = {0};
    first -= first > 0;
    for (size_t i = first; i < end; i++)
        counts[sweep->bearings[i].rate != 0]++;
    for (size_t i = first; i < end; i++) {
        bool moves = sweep->bearings[i].rate != 0;
        if (waits[moves]-- > 0)
            continue;
        waits[moves] = counts[moves] / (moves ? wanted : wanted / 2);
        probe chosen = {point, i, .time = sweep->sightings.time_seconds[i]};
        g_array_append_val(self->probes, chosen);
    }
}

static void compare(const fitting *self, probe *each, const ht_bearing *own,
                    const ht_bearing *other) {
    double to_px = 1 / sqrt(own->per_pixel * own->per_pixel + other->per_pixel * other->per_pixel);
    double difference = self->slow ? other->angle - own->angle : own->angle - other->angle;
    double stretch = 1 + self->fit->clock.drift;
    double a = (self->slow ? other : own)->rate, b = (self->slow ? own : other)->rate / stretch;
    each->is_moving = own->rate != 0 || other->rate != 0;
    each->across_px = own->angle / self->pair->per_pixel;
    each->residual_px = difference * to_px;
    /* The harmonic mean, so that a tracker's jump in one view is not taken for speed. */
    each->slopes[SHIFT] = a * b > 0 ? -2 * a * b / (a + b) * to_px : 0;
    each->slopes[DRIFT] =
        each->slopes[SHIFT] * (on_second_clock(self, each->time) - self->fit->middle);
    each->slopes[CONSTANT] = 1;
    each->slopes[LINEAR] = each->across_px;
    each->slopes[LINEAR + 1] = own->along_px;
    each->slopes[LINEAR + 2] = other->along_px;
}

static void pair_probes(fitting *self) {
    const ht_epipolar_view *slow = &self->pair->views[self->slow];
    const ht_epipolar_view *fast = &self->pair->views[!self->slow];
    ht_stencil stencil = {0};
    self->fit->moving_samples = 0;
    for (guint i = 0; i < self->probes->len; i++) {
        probe *each = &g_array_index(self->probes, probe, i);
        double time = carry(self->fit->clock, self->slow, each->time);
        ht_bearing other;
        each->is_paired = ht_bearings_at(&fast->sweeps[each->point], time, &stencil, &other);
        if (each->is_paired)
            compare(self, each, &slow->sweeps[each->point].bearings[each->index], &other);
        self->fit->moving_samples += each->is_paired && each->slopes[SHIFT] != 0;
    }
}

/* The median of a probe's field, or of its distance from `centre` unless that is NaN. Only samples
 * in motion count: a hand at rest fits any offset. */
static double moving_median(const fitting *self, size_t field, double centre) {
    size_t count = 0;
    FOR_PAIRED(self) {
        double value = *(const double *)((const char *)each + field);
        if (each->is_moving)
            self->scratch[count++] = isnan(centre) ? value : fabs(value - centre);
    }
    return ht_quantile(self->scratch, count, 0.5);
}

static void remove_bias(fitting *self) {
    FOR_PAIRED(self) {
        for (int i = 0; i < 3; i++) {
            double place = (each->slopes[LINEAR + i] - self->centres[i]) / FIELD_PX;
            each->slopes[LINEAR + i] = place;
            each->slopes[CURVED + i] = place * place;
        }
        each->bias_px = 0;
        for (int term = CONSTANT; term < TERMS; term++)
            each->bias_px += self->values[term] * each->slopes[term];
        each->residual_px -= each->bias_px;
    }
    self->fit->misfit_px = MAD_TO_SD * moving_median(self, offsetof(probe, residual_px), 0);
    self->fit->bias_px = MAD_TO_SD * moving_median(self, offsetof(probe, bias_px), 0);
}

/* Sets Cauchy's weights, and the noise: raised where residuals run on from sample to sample, since
 * those are fewer measurements than they seem. */
static void weigh(fitting *self) {
    double scale = fmax(self->fit->misfit_px, LEAST_NOISE_PX), last = 0, squares = 0, products = 0;
    FOR_PAIRED(self) {
        double size = each->residual_px / (2.4 * scale);
        each->weight = 1 / (1 + size * size);
        double pull = each->weight * size;
        squares += pull * pull;
        products += pull * last;
        last = pull;
    }
    double correlation = fmin(fmax(products / squares, 0), 0.9);
    self->noise_px = scale * sqrt((1 + correlation) / (1 - correlation));
    for (int i = 0; i < 3; i++)
        self->spreads[CURVED + i] = LEAST_CURVED_PX + CURVED_SHARE * self->fit->bias_px;
}

/* NaN if the matrix leaves a term open. */
static void invert(double matrix[TERMS][TERMS], double inverse[TERMS][TERMS]) {
    for (int row = 0; row < TERMS; row++) {
        double spoilt[TERMS][TERMS];
        memcpy(spoilt, matrix, sizeof spoilt);
        for (int column = 0; column < TERMS; column++)
            inverse[row][column] = row == column;
        if (!ht_solve_small((double *)spoilt, TERMS, TERMS, inverse[row]))
            inverse[row][row] = NAN;
    }
}

static double dot(const double a[TERMS], const double b[TERMS]) {
    return ht_sum_of_products(a, b, 0, TERMS);
}

/* Gives the step's length in standard errors. */
static double take_step(fitting *self) {
    double side[TERMS] = {0}, normal[TERMS][TERMS] = {0}, step[TERMS];
    FOR_PAIRED(self) {
        double weight = each->weight / (self->noise_px * self->noise_px);
        for (int row = 0; row < TERMS; row++) {
            double slope = weight * each->slopes[row];
            side[row] += slope * each->residual_px;
            for (int column = 0; column < TERMS; column++)
                normal[row][column] += slope * each->slopes[column];
        }
    }
    for (int term = 0; term < TERMS; term++) {
        double stiffness = 1 / (self->spreads[term] * self->spreads[term]);
        normal[term][term] += stiffness;
        side[term] -= stiffness * self->values[term];
    }
    invert(normal, self->covariance);
    for (int term = 0; term < TERMS; term++)
        self->values[term] += step[term] = dot(self->covariance[term], side);
    ht_view_clock *clock = &self->fit->clock;
    if (self->spreads[DRIFT] < 1e-9)
        step[DRIFT] = 0;
    clock->offset_seconds += step[SHIFT] - step[DRIFT] * self->fit->middle;
    clock->drift += step[DRIFT];
    return sqrt(fabs(dot(step, side)));
}

/* The larger of the model's standard error and the one that stretches of time show among
 * themselves, which holds when joints err together. */
static double standard_error(const fitting *self, int term) {
    double pulls[BLOCKS] = {0}, variance = 0;
    double block_seconds = fmax(SHORTEST_BLOCK_SECONDS, (self->to - self->from) / BLOCKS);
    FOR_PAIRED(self) {
        double block = fmin(fmax((each->time - self->from) / block_seconds, 0), BLOCKS - 1);
        pulls[(int)block] += dot(self->covariance[term], each->slopes) * each->weight *
                             each->residual_px / (self->noise_px * self->noise_px);
    }
    for (int block = 0; block < BLOCKS; block++)
        variance += pulls[block] * pulls[block];
    /* Weighted steps understate what Cauchy's loss leaves uncertain by about this. */
    return 1.3 * sqrt(fmax(variance, self->covariance[term][term]));
}

static void describe(fitting *self) {
    ht_clock_fit *fit = self->fit;
    fit->clock.is_found = true;
    fit->clock.uncertainty_seconds = standard_error(self, SHIFT);
    fit->drift_error = standard_error(self, DRIFT);
    /* Each point about its own mean, and only as far as the other view follows it. */
    double squares = 0, count = 0, mean = 0, of_point = 0, moving = 0;
    int point = -1;
    const probe *last = NULL;
    FOR_PAIRED(self) {
        if (each->point != point) {
            point = each->point;
            of_point = moving = 0;
            last = NULL;
        }
        if (each->slopes[SHIFT] != 0) {
            double change = each->across_px - mean;
            mean += change / ++of_point;
            squares += change * (each->across_px - mean);
            count++;
            moving += last && last->slopes[SHIFT] != 0 ? each->time - last->time : 0;
        }
        fit->moving_seconds = fmax(fit->moving_seconds, moving);
        last = each;
    }
    fit->motion_px = sqrt(squares / count);
}

static void find_overlap(fitting *self, ht_clock_freedom freedom) {
    const ht_epipolar_view *slow = &self->pair->views[self->slow];
    const ht_epipolar_view *fast = &self->pair->views[!self->slow];
    ht_clock_fit *fit = self->fit;
    self->from = fmax(slow->start, carry(fit->clock, !self->slow, fast->start));
    self->to = fmin(slow->end, carry(fit->clock, !self->slow, fast->end));
    if (freedom.parts) {
        double length = (self->to - self->from) / freedom.parts;
        self->from += freedom.part * length;
        self->to = self->from + length;
    }
    fit->middle = on_second_clock(self, (self->from + self->to) / 2);
    fit->overlap_seconds = 2 * (on_second_clock(self, self->to) - fit->middle);
}

bool ht_clock_fit_from(const ht_epipolar_pair *pair, ht_view_clock start, ht_clock_freedom freedom,
                       ht_clock_fit *fit) {
    *fit = (ht_clock_fit){.clock = start};
    g_autoptr(GArray) probes = g_array_new(FALSE, FALSE, sizeof(probe));
    fitting self = {pair, pair->views[1].period * (1 + start.drift) > pair->views[0].period, probes,
                    .spreads = {1, fmax(freedom.drift_spread, 1e-12), CONSTANT_PX, LINEAR_PX,
                                LINEAR_PX, LINEAR_PX},
                    .fit = fit};
    find_overlap(&self, freedom);
    for (int point = 0; point < pair->points; point++)
        choose_probes(&self, point, MAX(freedom.samples / pair->points, 40));
    if (probes->len < FEWEST_MOVING)
        return false;
    g_autofree double *scratch = g_new(double, probes->len);
    self.scratch = scratch;
    double moved = INFINITY;
    for (int step = 0;; step++) {
        pair_probes(&self);
        if (fit->moving_samples < FEWEST_MOVING || !(fit->clock.drift > -0.999))
            return false;
        for (int i = 0; step == 0 && i < 3; i++)
            self.centres[i] =
                moving_median(&self, offsetof(probe, slopes) + (LINEAR + i) * sizeof(double), NAN);
        remove_bias(&self);
        weigh(&self);
        if ((moved < 0.2 && step > EAGER_STEPS) || step == MOST_STEPS)
            break;
        /* Else a calibration's error, while not yet fitted, would pass for noise and stay so. */
        if (step < EAGER_STEPS)
            self.noise_px = fmax(fit->misfit_px / 4, LEAST_NOISE_PX);
        moved = take_step(&self);
    }
    describe(&self);
    return isfinite(fit->clock.uncertainty_seconds);
}
