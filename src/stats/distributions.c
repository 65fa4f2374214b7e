/* All rests on the regularised incomplete beta function I_x(a, b), by its continued fraction. The
 * noncentral distributions are Poisson mixtures of it, summed outwards from the largest weight so
 * that a large noncentrality does not underflow. */
#include "stats/distributions.h"

#include <math.h>

static const double TAIL = 0.025;
/* Past this noncentrality only the denominator varies, so intervals just scale with the statistic.
 */
static const double HUGE_NONCENTRALITY = 1e6;

static double log_gamma(double value) {
    int sign;
    return lgamma_r(value, &sign);
}

/* I_x(a, b) - I_x(a + 1, b). `rest` is 1 - x, which the caller knows more exactly. */
static double beta_step(double x, double rest, double a, double b) {
    return exp(log_gamma(a + b) - log_gamma(a + 1) - log_gamma(b) + a * log(x) + b * log(rest));
}

static double beta_fraction(double x, double a, double b) {
    double numerators = 1, denominators = 0, value = 1;
    for (int term = 1; term < 100000; term++) {
        int m = term / 2;
        double top = term % 2 ? -(a + m) * (a + b + m) : m * (b - m);
        double coefficient = top * x / ((a + term - 1) * (a + term));
        denominators = 1 / (1 + coefficient * denominators);
        numerators = 1 + coefficient / numerators;
        value *= numerators * denominators;
        if (!(fabs(numerators * denominators - 1) > 1e-15))
            break;
    }
    return 1 / value;
}

static double incomplete_beta(double x, double rest, double a, double b) {
    return x < (a + 1) / (a + b + 2) ? beta_step(x, rest, a, b) * beta_fraction(x, a, b)
                                     : 1 - beta_step(rest, x, b, a) * beta_fraction(rest, b, a);
}

double ht_f_tail(double f, double df1, double df2) {
    double whole = df1 * f + df2;
    return incomplete_beta(df2 / whole, df1 * f / whole, df2 / 2, df1 / 2);
}

typedef struct {
    double f, df1, df2;
} observation;

/* The sum over k = shift, shift + 1, ... of Poisson(k; rate) I_x(df1 / 2 + k, df2 / 2). */
static double poisson_mixture(const observation *seen, double rate, double shift) {
    double whole = seen->df1 * seen->f + seen->df2;
    double x = seen->df1 * seen->f / whole, rest = seen->df2 / whole;
    if (!(x > 0))
        return 0;
    rate = fmax(rate, 1e-300);
    double mode = floor(rate) + shift, a = seen->df1 / 2, b = seen->df2 / 2;
    double top_weight = exp(mode * log(rate) - rate - log_gamma(mode + 1));
    double top_beta = incomplete_beta(x, rest, a + mode, b);
    double top_step = beta_step(x, rest, a + mode, b);
    double sum = 0, weight = top_weight, beta = top_beta, step = top_step;
    for (int i = 0; weight > 1e-14; i++) {
        double k = mode + i;
        sum += weight * beta;
        beta -= step;
        step *= x * (a + k + b) / (a + k + 1);
        weight *= rate / (k + 1);
    }
    weight = top_weight, beta = top_beta, step = top_step;
    for (int i = 0; mode - i >= 1 && weight > 1e-14; i++) {
        double k = mode - i;
        step *= (a + k) / (x * (a + k - 1 + b));
        beta += step;
        weight *= k / rate;
        sum += weight * beta;
    }
    return sum;
}

/* These three fall as their second argument rises. */
typedef double (*falling_function)(const observation *seen, double at);

static double t_tail(const observation *seen, double t) {
    return t > 0 ? ht_f_tail(t * t, 1, seen->df2) / 2 : 0.5;
}

static double noncentral_t_below(const observation *seen, double centre) {
    double rate = centre * centre / 2;
    return (erfc(centre / M_SQRT2) + poisson_mixture(seen, rate, 0) +
            copysign(poisson_mixture(seen, rate, 0.5), centre)) /
           2;
}

/* By the root of the noncentrality, in which its slope is like that of the other two. */
static double noncentral_f_below(const observation *seen, double root) {
    return poisson_mixture(seen, root * root / 2, 0);
}

/* Where `function` meets `target`, above `low`: the Illinois form of regula falsi. */
static double solve(falling_function function, const observation *seen, double target, double low) {
    double high = sqrt(seen->df1 * seen->f) + 2;
    double above = function(seen, low) - target, below = 0;
    if (!(above > 0))
        return low;
    while ((below = function(seen, high) - target) > 0) {
        low = high;
        above = below;
        high *= 2;
    }
    double at = high;
    for (int round = 0, last_side = 0; round < 200 && high - low > 1e-11 * (1 + high); round++) {
        at = low + (high - low) * above / (above - below);
        double miss = function(seen, at) - target;
        if (fabs(miss) < 1e-13)
            break;
        if (miss > 0) {
            low = at, above = miss;
            below /= last_side > 0 ? 2 : 1;
        } else {
            high = at, below = miss;
            above /= last_side < 0 ? 2 : 1;
        }
        last_side = miss > 0 ? 1 : -1;
    }
    return at;
}

double ht_t_reach(double df) {
    return solve(t_tail, &(observation){0, 1, df}, TAIL, 0);
}

ht_bounds ht_t_noncentrality(double t, double df) {
    observation seen = {fmin(t * t, HUGE_NONCENTRALITY), 1, df};
    double scale = fmax(1, fabs(t) / sqrt(HUGE_NONCENTRALITY));
    double low = scale * solve(noncentral_t_below, &seen, 1 - TAIL, -2);
    double high = scale * solve(noncentral_t_below, &seen, TAIL, 0);
    return t < 0 ? (ht_bounds){-high, -low} : (ht_bounds){low, high};
}

ht_bounds ht_f_noncentrality(double f, double df1, double df2) {
    observation seen = {fmin(f, HUGE_NONCENTRALITY / df1), df1, df2};
    double scale = fmax(1, f * df1 / HUGE_NONCENTRALITY);
    return (ht_bounds){scale * pow(solve(noncentral_f_below, &seen, 1 - TAIL, 0), 2),
                       scale * pow(solve(noncentral_f_below, &seen, TAIL, 0), 2)};
}
