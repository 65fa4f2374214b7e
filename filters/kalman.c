/* A Kalman smoother on the real times, for position, velocity and acceleration under white jerk.
 * Its estimate is Rauch, Tung and Striebel's, found by the backward recursion of Bryson and
 * Frazier, which inverts no matrix and so takes steps of no time.
 *
 * Only the ratio of the two noises matters. With time counted in radians of the cut-off, a jerk of
 * unit density and a measurement variance of 1 / step, the gain is 1 / (1 + (f / cut-off)^6). */
#include "filters/kalman.h"

#include "filters/derivative.h"

/* The first state's variance, in measurement variances: wide enough to pull on nothing. Where the
 * samples cannot tell velocity from acceleration, the narrower one yields. */
static const double UNKNOWN = 1e8, UNKNOWN_ACCELERATION = 1e6;

typedef struct {
    double xx, xv, xa, vv, va, aa;
} covariance;

typedef struct {
    double x, v, a;
} state;

/* What is known of a sample before its measurement. The axes share the covariance. */
typedef struct {
    covariance spread;
    double weight; /* 1 over the variance of the surprise */
} forecast;

static covariance advance(covariance p, double h) {
    double half = h * h / 2, h3 = h * h * h;
    double xx = p.xx + h * p.xv + half * p.xa, xv = p.xv + h * p.vv + half * p.va;
    double xa = p.xa + h * p.va + half * p.aa, va = p.va + h * p.aa;
    return (covariance){xx + h * xv + half * xa + h3 * half * 0.1,
                        xv + h * xa + h3 * h * 0.125,
                        xa + h3 * (1.0 / 6),
                        p.vv + h * (p.va + va) + h3 * (1.0 / 3),
                        va + half,
                        p.aa + h};
}

static covariance observe(covariance p, double weight, double noise) {
    double kept = noise * weight;
    return (covariance){p.xx * kept,
                        p.xv * kept,
                        p.xa * kept,
                        p.vv - p.xv * p.xv * weight,
                        p.va - p.xv * p.xa * weight,
                        p.aa - p.xa * p.xa * weight};
}

/* Leaves the predictions in the stretch, and their weighted errors in `surprises`. */
static void run_forwards(const ht_stretch *stretch, double radians, double noise,
                         forecast *forecasts, double *surprises) {
    const double *time = stretch->time_seconds;
    /* The briefer the stretch, the less it says of the derivatives, and the wider they start. */
    double span = fmin(radians * (time[stretch->count - 1] - time[0]), 1), square = span * span;
    covariance p = {.xx = UNKNOWN * noise,
                    .vv = UNKNOWN * noise / square,
                    .aa = UNKNOWN_ACCELERATION * noise / (square * square)};
    state states[HT_MAX_AXES] = {0};
    for (int axis = 0; axis < stretch->axes; axis++)
        states[axis].x = stretch->position[axis][0];
    for (size_t i = 0; i < stretch->count; i++) {
        double weight = 1 / (p.xx + noise);
        double h = i + 1 < stretch->count ? radians * (time[i + 1] - time[i]) : 0;
        forecasts[i] = (forecast){p, weight};
        for (int axis = 0; axis < stretch->axes; axis++) {
            state s = states[axis];
            double surprise = *surprises++ = (stretch->position[axis][i] - s.x) * weight;
            stretch->position[axis][i] = s.x;
            stretch->velocity[axis][i] = s.v;
            s = (state){s.x + p.xx * surprise, s.v + p.xv * surprise, s.a + p.xa * surprise};
            states[axis] = (state){s.x + h * (s.v + h / 2 * s.a), s.v + h * s.a, s.a};
        }
        p = advance(observe(p, weight, noise), h);
    }
}

static void run_backwards(const ht_stretch *stretch, double radians, const forecast *forecasts,
                          const double *surprises) {
    const double *time = stretch->time_seconds;
    state pulls[HT_MAX_AXES] = {0}; /* of the later samples on this one */
    for (size_t i = stretch->count; i-- > 0;) {
        covariance p = forecasts[i].spread;
        double h = i ? radians * (time[i] - time[i - 1]) : 0;
        for (int axis = 0; axis < stretch->axes; axis++) {
            state r = pulls[axis];
            r.x += surprises[i * stretch->axes + axis] -
                   forecasts[i].weight * (p.xx * r.x + p.xv * r.v + p.xa * r.a);
            double *velocity = &stretch->velocity[axis][i];
            stretch->position[axis][i] += p.xx * r.x + p.xv * r.v + p.xa * r.a;
            *velocity = radians * (*velocity + p.xv * r.x + p.vv * r.v + p.va * r.a);
            pulls[axis] = (state){r.x, r.v + h * r.x, r.a + h * (r.v + h / 2 * r.x)};
        }
    }
}

void ht_kalman(const ht_stretch *stretch, const ht_smooth_settings *settings) {
    const double *time = stretch->time_seconds;
    size_t count = stretch->count;
    if (ht_count_times(time, count) < 3) {
        ht_differentiate_stretch(stretch, settings);
        return;
    }
    double radians = 2 * G_PI * ht_smooth_cutoff_hz(settings);
    double mean_step = radians * (time[count - 1] - time[0]) / (double)(count - 1);
    g_autofree forecast *forecasts = g_new(forecast, count);
    g_autofree double *surprises = g_new(double, count * stretch->axes);
    run_forwards(stretch, radians, 1 / mean_step, forecasts, surprises);
    run_backwards(stretch, radians, forecasts, surprises);
}
