/* Levenberg-Marquardt within bounds. The fitted steps, and their derivative by any parameter, are
 * sums of a few scalar curves times fixed vectors. So the normal equations come from the products
 * of those curves, each of which spans only its own piece, and no Jacobian is formed. */
#include "kinematics/piece_fit.h"

#include "core/small_solve.h"

#include <string.h>

/* The curves of a piece: its share of the way, and that share's derivatives. The first piece has
 * them all, and then as many again for each bow. */
enum {
    SHARE,
    BY_MIDDLE,
    BY_DURATION,
    PURE_CURVES,
    BY_SKEW = PURE_CURVES,
    SKEWED_CURVES = BY_SKEW + HT_SKEWS,
    FIRST_CURVES = (1 + HT_BOWS) * SKEWED_CURVES,
    MOST_CURVES = FIRST_CURVES + PURE_CURVES * (HT_MOST_FITTED - 1),
    MOST_PARAMETERS = (2 + HT_MAX_AXES) * HT_MOST_FITTED + HT_SKEWS + HT_BOWS * HT_MAX_AXES,
    MOST_ITERATIONS = 60,
    HUMP_POINTS = 24,
};

/* No voluntary submovement is briefer, and fewer steps cannot show one. */
static const double SHORTEST_SECONDS = 0.1, SHORTEST_STEPS = 3;
/* The step between the durations that are proposed. */
static const double LONGER_BY = 1.6;
/* Weak pulls towards no skew, which is otherwise hard to tell from a change of the times, and
 * towards a bow that is small beside the shift. */
static const double SKEW_PENALTY = 1, BOW_PENALTY = 20;
static const double LEAST_SKEW[HT_SKEWS] = {-1, -1, -0.95}, MOST_SKEW[HT_SKEWS] = {1, 1, 0.95};

typedef struct {
    int first, end;
    double values[HT_MOST_STEPS];
} curve;

typedef struct {
    double *value, lowest, highest;
    double penalty; /* half the slope of the penalties, over the value */
    int terms;
    struct {
        int curve;
        double vector[HT_MAX_AXES];
    } term[1 + HT_BOWS];
} parameter;

struct ht_piece_fitter {
    const ht_trace *trace;
    double shortest_seconds, longest_seconds;
    int parameter_count;
    parameter parameters[MOST_PARAMETERS];
    curve curves[MOST_CURVES];
    double residual[HT_MAX_AXES][HT_MOST_STEPS];
    double products[MOST_CURVES][MOST_CURVES];
    double normal[MOST_PARAMETERS][MOST_PARAMETERS], descent[MOST_PARAMETERS];
    double factor[MOST_PARAMETERS][MOST_PARAMETERS];
};

ht_piece_fitter *ht_piece_fitter_new(const ht_trace *trace) {
    ht_piece_fitter *fitter = g_new(ht_piece_fitter, 1);
    double seconds = trace->time_seconds[trace->count];
    fitter->trace = trace;
    fitter->shortest_seconds =
        fmax(fmin(SHORTEST_SECONDS, seconds / 3), SHORTEST_STEPS * seconds / trace->count);
    fitter->longest_seconds = 3 * seconds;
    return fitter;
}

static int bow_curve(int bow) {
    return (1 + bow) * SKEWED_CURVES;
}

static inline void curve_values(const ht_piece *piece, double seconds, int count, double *values) {
    ht_piece_progress at = count > PURE_CURVES ? ht_piece_progress_at(piece, seconds)
                                               : ht_minimum_jerk(ht_piece_phase(piece, seconds),
                                                                 1 / piece->duration_seconds);
    values[SHARE] = at.share;
    values[BY_MIDDLE] = -at.per_second;
    values[BY_DURATION] = at.per_second * (0.5 - at.phase);
    if (count <= PURE_CURVES)
        return;
    memcpy(values + BY_SKEW, at.by_skew, sizeof at.by_skew);
    for (int bow = 0; bow < HT_BOWS; bow++) {
        values[bow_curve(bow)] = ht_bow_height(bow, at.share);
        for (int i = 1; i < SKEWED_CURVES; i++)
            values[bow_curve(bow) + i] = ht_bow_slope(bow, at.share) * values[i];
    }
}

/* The whitened steps of the piece's first `count` curves. Those of the skew stay empty unless it
 * `skews`. */
static inline void draw_curves(const ht_trace *trace, const ht_piece *piece, int count, bool skews,
                               curve *curves) {
    int first = ht_trace_step_at(trace, ht_piece_start(piece));
    int end = MIN(ht_trace_step_at(trace, ht_piece_end(piece)) + 1, trace->count);
    double before[FIRST_CURVES], after[FIRST_CURVES];
    curve_values(piece, trace->time_seconds[first], count, before);
    for (int i = first; i < end; i++) {
        curve_values(piece, trace->time_seconds[i + 1], count, after);
        for (int c = 0; c < count; c++) {
            curves[c].values[i] = after[c] - before[c];
            before[c] = after[c];
        }
    }
    for (int c = 0; c < count; c++) {
        curves[c].first = first;
        bool is_used = skews || c % SKEWED_CURVES < PURE_CURVES;
        curves[c].end = is_used ? ht_trace_whiten(trace, curves[c].values, first, end) : first;
    }
}

static int first_curve(int piece) {
    return piece ? FIRST_CURVES + PURE_CURVES * (piece - 1) : 0;
}

static void subtract(ht_piece_fitter *fitter, const curve *line, const double *vector) {
    for (int axis = 0; axis < fitter->trace->axes; axis++)
        for (int i = line->first; i < line->end; i++)
            fitter->residual[axis][i] -= vector[axis] * line->values[i];
}

static double per_squared_shift(const ht_piece *piece) {
    return 1 / fmax(ht_dot3(piece->shift, piece->shift), 1e-200);
}

/* As a share of the shift. */
static double squared_bow(const ht_piece *piece) {
    return (ht_dot3(piece->bow[0], piece->bow[0]) + ht_dot3(piece->bow[1], piece->bow[1])) *
           per_squared_shift(piece);
}

/* Draws the curves and the residual, and returns the misfit. */
static double evaluate(ht_piece_fitter *fitter, const ht_piece_fit *fit) {
    const ht_trace *trace = fitter->trace;
    const ht_piece *first = fit->pieces;
    for (int axis = 0; axis < trace->axes; axis++)
        memcpy(fitter->residual[axis], trace->whitened[axis], trace->count * sizeof(double));
    draw_curves(trace, first, FIRST_CURVES, fit->may_skew, fitter->curves);
    for (int bow = 0; bow < HT_BOWS; bow++)
        subtract(fitter, &fitter->curves[bow_curve(bow)], first->bow[bow]);
    for (int i = 0; i < fit->count; i++) {
        if (i > 0)
            draw_curves(trace, &fit->pieces[i], PURE_CURVES, false,
                        fitter->curves + first_curve(i));
        subtract(fitter, &fitter->curves[first_curve(i)], fit->pieces[i].shift);
    }
    double misfit = SKEW_PENALTY * ht_sum_of_products(first->skew, first->skew, 0, HT_SKEWS);
    misfit += BOW_PENALTY * squared_bow(first);
    for (int axis = 0; axis < trace->axes; axis++)
        misfit +=
            ht_sum_of_products(fitter->residual[axis], fitter->residual[axis], 0, trace->count);
    return misfit;
}

static parameter *add_parameter(ht_piece_fitter *fitter, double *value, double lowest,
                                double highest) {
    parameter *added = &fitter->parameters[fitter->parameter_count++];
    *added = (parameter){.lowest = lowest, .highest = highest};
    added->value = value;
    return added;
}

/* Returns the term's vector, which starts as `vector` times `scale`. */
static double *add_term(parameter *owner, int curve_index, const double *vector, double scale) {
    owner->term[owner->terms].curve = curve_index;
    for (int axis = 0; axis < HT_MAX_AXES; axis++)
        owner->term[owner->terms].vector[axis] = scale * vector[axis];
    return owner->term[owner->terms++].vector;
}

/* The bow stays at right angles to the shift: it turns with it, and cannot grow along it. */
static void list_piece(ht_piece_fitter *fitter, ht_piece *piece, int base, int skews, int bows) {
    const ht_trace *trace = fitter->trace;
    double latest = skews ? fitter->longest_seconds : trace->offset_seconds;
    parameter *timing[SKEWED_CURVES] = {
        [BY_MIDDLE] = add_parameter(fitter, &piece->middle_seconds, trace->onset_seconds, latest)};
    timing[BY_DURATION] = add_parameter(fitter, &piece->duration_seconds, fitter->shortest_seconds,
                                        fitter->longest_seconds);
    for (int i = 0; i < skews; i++) {
        timing[BY_SKEW + i] = add_parameter(fitter, &piece->skew[i], LEAST_SKEW[i], MOST_SKEW[i]);
        timing[BY_SKEW + i]->penalty = SKEW_PENALTY;
    }
    for (int c = BY_MIDDLE; c < PURE_CURVES + skews; c++) {
        add_term(timing[c], base + c, piece->shift, 1);
        for (int bow = 0; bow < bows; bow++)
            add_term(timing[c], bow_curve(bow) + c, piece->bow[bow], 1);
    }
    double per_square = per_squared_shift(piece);
    for (int axis = 0; axis < trace->axes; axis++) {
        parameter *shift = add_parameter(fitter, &piece->shift[axis], -INFINITY, INFINITY);
        add_term(shift, base, piece->shift, 0)[axis] = 1;
        shift->penalty = -BOW_PENALTY * squared_bow(piece) * per_square;
        for (int bow = 0; bow < bows; bow++) {
            add_term(shift, bow_curve(bow), piece->shift, -piece->bow[bow][axis] * per_square);
            parameter *height = add_parameter(fitter, &piece->bow[bow][axis], -INFINITY, INFINITY);
            add_term(height, bow_curve(bow), piece->shift,
                     -piece->shift[axis] * per_square)[axis] += 1;
            height->penalty = BOW_PENALTY * per_square;
        }
    }
}

static void multiply_curves(ht_piece_fitter *fitter, int count,
                            double (*with_residual)[HT_MAX_AXES]) {
    for (int i = 0; i < count; i++) {
        const curve *a = &fitter->curves[i];
        for (int axis = 0; axis < fitter->trace->axes; axis++)
            with_residual[i][axis] =
                ht_sum_of_products(a->values, fitter->residual[axis], a->first, a->end);
        for (int j = 0; j <= i; j++) {
            const curve *b = &fitter->curves[j];
            fitter->products[i][j] = fitter->products[j][i] = ht_sum_of_products(
                a->values, b->values, MAX(a->first, b->first), MIN(a->end, b->end));
        }
    }
}

/* The normal equations at `fit`, which was the last to be evaluated. */
static void linearise(ht_piece_fitter *fitter, ht_piece_fit *fit) {
    double with_residual[MOST_CURVES][HT_MAX_AXES] = {0};
    multiply_curves(fitter, first_curve(fit->count), with_residual);
    fitter->parameter_count = 0;
    for (int i = 0; i < fit->count; i++)
        list_piece(fitter, &fit->pieces[i], first_curve(i), !i && fit->may_skew ? HT_SKEWS : 0,
                   !i && fit->may_bow ? HT_BOWS : 0);
    for (int i = 0; i < fitter->parameter_count; i++) {
        parameter *a = &fitter->parameters[i];
        double descent = -a->penalty * *a->value;
        for (int t = 0; t < a->terms; t++)
            descent += ht_dot3(a->term[t].vector, with_residual[a->term[t].curve]);
        if (descent < 0 ? *a->value <= a->lowest : *a->value >= a->highest)
            a->terms = 0; /* held by its bound */
        fitter->descent[i] = a->terms ? descent : 0;
        for (int j = 0; j <= i; j++) {
            const parameter *b = &fitter->parameters[j];
            double sum = i == j ? fabs(a->penalty) : 0;
            for (int t = 0; t < a->terms; t++)
                for (int u = 0; u < b->terms; u++)
                    sum += fitter->products[a->term[t].curve][b->term[u].curve] *
                           ht_dot3(a->term[t].vector, b->term[u].vector);
            fitter->normal[i][j] = sum;
        }
    }
}

/* A parameter with no effect does not move. */
static void solve(ht_piece_fitter *fitter, double damping, double *change) {
    for (int i = 0; i < fitter->parameter_count; i++) {
        memcpy(fitter->factor[i], fitter->normal[i], (size_t)i * sizeof(double));
        fitter->factor[i][i] = fitter->normal[i][i] * (1 + damping);
        change[i] = fitter->descent[i];
    }
    ht_solve_small((double *)fitter->factor, MOST_PARAMETERS, fitter->parameter_count, change);
}

/* NaN if the speed falls by a tenth and rises again. */
static double only_peak_seconds(const ht_piece *piece) {
    double best = 0, fastest = 0, slowest_since = 0;
    for (int i = 1; i < HUMP_POINTS; i++) {
        double seconds = ht_piece_start(piece) + piece->duration_seconds * i / HUMP_POINTS;
        double speed = ht_pieces_speed(piece, 1, seconds);
        if (slowest_since < 0.9 * fmin(speed, fastest))
            return NAN;
        slowest_since = speed > fastest ? speed : fmin(slowest_since, speed);
        best = speed > fastest ? seconds : best;
        fastest = fmax(fastest, speed);
    }
    return best;
}

/* Whether the others hold the piece back at this time. The allowance is for a small correction that
 * turns back while the reach is still ending. */
static bool is_opposed(const ht_trace *trace, const ht_piece_fit *fit, const ht_piece *piece,
                       double seconds) {
    double own[HT_MAX_AXES], all[HT_MAX_AXES];
    ht_pieces_velocity(piece, 1, seconds, own);
    ht_pieces_velocity(fit->pieces, fit->count, seconds, all);
    double speed = sqrt(ht_dot3(own, own));
    return ht_dot3(own, all) < speed * (0.9 * speed - 0.04 * trace->peak_speed);
}

/* Pieces that cancel can fit anything, and are no account of what the hand did. */
static bool is_plausible(const ht_trace *trace, const ht_piece_fit *fit) {
    double peak = only_peak_seconds(fit->pieces),
           slack = fit->pieces->duration_seconds / HUMP_POINTS;
    if (!(peak >= trace->onset_seconds - slack && peak <= trace->offset_seconds + slack))
        return false;
    for (int i = 0; i < fit->count; i++)
        if (is_opposed(trace, fit, &fit->pieces[i], i ? fit->pieces[i].middle_seconds : peak))
            return false;
    return true;
}

static void take_step(ht_piece_fitter *fitter, ht_piece_fit *fit, double damping) {
    double change[MOST_PARAMETERS];
    solve(fitter, damping, change);
    for (int i = 0; i < fitter->parameter_count; i++) {
        const parameter *moved = &fitter->parameters[i];
        *moved->value = CLAMP(*moved->value + change[i], moved->lowest, moved->highest);
    }
    ht_piece *first = fit->pieces;
    for (int bow = 0; bow < HT_BOWS; bow++) {
        double along = ht_dot3(first->bow[bow], first->shift) * per_squared_shift(first);
        for (int axis = 0; axis < HT_MAX_AXES; axis++)
            first->bow[bow][axis] -= along * first->shift[axis];
    }
    fit->is_plausible = is_plausible(fitter->trace, fit);
}

void ht_piece_fit_refine(ht_piece_fitter *fitter, ht_piece_fit *fit, double tolerance) {
    for (int i = 0; i < fit->count; i++)
        fit->pieces[i].duration_seconds = CLAMP(fit->pieces[i].duration_seconds,
                                                fitter->shortest_seconds, fitter->longest_seconds);
    fit->misfit = evaluate(fitter, fit);
    fit->is_plausible = is_plausible(fitter->trace, fit);
    linearise(fitter, fit);
    double damping = 1e-2;
    for (int iteration = 0, calm = 0; iteration < MOST_ITERATIONS && damping < 1e4; iteration++) {
        ht_piece_fit before = *fit;
        take_step(fitter, fit, damping);
        fit->misfit = fit->is_plausible || !before.is_plausible ? evaluate(fitter, fit) : INFINITY;
        if (!(fit->misfit < before.misfit)) {
            *fit = before;
            damping *= 8;
            continue;
        }
        calm = before.misfit - fit->misfit < tolerance * (1 + 0.01 * fit->misfit) ? calm + 1 : 0;
        if (calm == 2)
            return;
        damping = fmax(damping / 5, 1e-8);
        linearise(fitter, fit);
    }
}

static bool would_be_opposed(const ht_trace *trace, const ht_piece_fit *fit,
                             const ht_piece *piece) {
    ht_piece_fit joined = *fit;
    joined.pieces[joined.count++] = *piece;
    return is_opposed(trace, &joined, piece, piece->middle_seconds);
}

double ht_piece_fit_propose(ht_piece_fitter *fitter, const ht_piece_fit *fit, ht_piece *piece) {
    const ht_trace *trace = fitter->trace;
    double seconds = trace->time_seconds[trace->count], best = 0;
    double briefest = 1.3 * fitter->shortest_seconds;
    evaluate(fitter, fit);
    int sizes = (int)ceil(log(seconds / briefest) / log(LONGER_BY));
    for (int size = 0; size < sizes; size++) {
        double duration = briefest * pow(LONGER_BY, size), stride = duration / 5;
        for (int place = 0; trace->onset_seconds + place * stride < trace->offset_seconds;
             place++) {
            ht_piece tried = {.middle_seconds = trace->onset_seconds + place * stride,
                              .duration_seconds = duration};
            curve line;
            draw_curves(trace, &tried, 1, false, &line);
            double square = ht_sum_of_products(line.values, line.values, line.first, line.end);
            for (int axis = 0; axis < trace->axes; axis++)
                tried.shift[axis] =
                    ht_sum_of_products(line.values, fitter->residual[axis], line.first, line.end) /
                    square;
            double gain = square * ht_dot3(tried.shift, tried.shift);
            if (gain > best && !would_be_opposed(trace, fit, &tried)) {
                best = gain;
                *piece = tried;
            }
        }
    }
    return best;
}
