/* Pieces are added one at a time, and all are fitted again, while each lowers the misfit by more
 * than noise could. The first may be skewed and bowed throughout, so that a further piece has to
 * beat the best single bell on a curved path, and not merely mend the formula's shape. */
#include "kinematics/decompose.h"

#include <string.h>

/* The fall in chi-square that a piece must bring, and that skew must. Noise alone gives a piece
 * about 10. */
static const double PIECE_COST = 25, SKEW_COST = 14;
static const double ROUGH = 0.1, FINE = 1e-3;
/* Up to here every start is tried; after that the costly ones only when the first gets nowhere. */
enum {
    FEW_PIECES = 2
};

/* The pure piece that spans the fastest hump, judged by where the speed falls to half. */
static ht_piece fastest_hump(const ht_trace *trace) {
    int first, last;
    ht_trace_hump(trace, 0.5, &first, &last);
    double from = trace->time_seconds[first], to = trace->time_seconds[last + 1];
    /* That is the middle 54% of a piece's time, and 82% of its way. */
    ht_piece piece = {.middle_seconds = (from + to) / 2, .duration_seconds = (to - from) / 0.54};
    for (int axis = 0; axis < trace->axes; axis++)
        for (int i = first; i <= last; i++)
            piece.shift[axis] += trace->step[axis][i] / 0.82;
    return piece;
}

static void unskew(ht_piece *piece) {
    double peak = ht_piece_peak_seconds(piece);
    piece->duration_seconds = ht_piece_pure_duration(piece, peak);
    piece->middle_seconds = peak;
    memset(piece->skew, 0, sizeof piece->skew);
}

/* Two halves in the place of the piece that moves fastest at this time. */
static ht_piece_fit split_at(ht_piece_fit fit, double seconds) {
    ht_piece *early = fit.pieces, *late = &fit.pieces[fit.count];
    for (ht_piece *piece = fit.pieces; piece < late; piece++)
        if (ht_pieces_speed(piece, 1, seconds) > ht_pieces_speed(early, 1, seconds))
            early = piece;
    ht_piece whole = *early;
    double peak = ht_piece_peak_seconds(&whole), span = ht_piece_pure_duration(&whole, peak);
    *early = (ht_piece){.middle_seconds = peak - 0.15 * span, .duration_seconds = 0.7 * span};
    *late = (ht_piece){.middle_seconds = peak + 0.15 * span, .duration_seconds = 0.7 * span};
    for (int axis = 0; axis < HT_MAX_AXES; axis++) {
        early->shift[axis] = whole.shift[axis] / 2 + whole.bow[0][axis];
        late->shift[axis] = whole.shift[axis] / 2 - whole.bow[0][axis];
    }
    fit.count++;
    return fit;
}

static void try_start(ht_piece_fitter *fitter, ht_piece_fit start, ht_piece_fit *best) {
    ht_piece_fit_refine(fitter, &start, ROUGH);
    if (start.is_plausible && (start.misfit < best->misfit || !best->is_plausible))
        *best = start;
}

/* Noise can make the fastest hump a mere part of the bell, so the whole movement is tried too. */
static ht_piece_fit fit_one(const ht_trace *trace, ht_piece_fitter *fitter) {
    ht_piece_fit best = {1, {fastest_hump(trace)}, .may_skew = true, .may_bow = true}, whole = best;
    ht_piece_fit_refine(fitter, &best, ROUGH);
    double seconds = trace->offset_seconds - trace->onset_seconds;
    whole.pieces[0] = (ht_piece){.middle_seconds = trace->onset_seconds + seconds / 2,
                                 .duration_seconds = 1.1 * seconds};
    for (int axis = 0; axis < trace->axes; axis++)
        for (int i = 0; i < trace->count; i++)
            whole.pieces[0].shift[axis] += trace->step[axis][i];
    try_start(fitter, whole, &best);
    return best;
}

/* The best fit with one more piece, or `fit` itself if none is better. */
static ht_piece_fit grow(ht_piece_fitter *fitter, const ht_piece_fit *fit, bool may_split) {
    ht_piece_fit best = *fit, added = *fit;
    ht_piece *new_piece = &added.pieces[fit->count];
    if (!(ht_piece_fit_propose(fitter, fit, new_piece) > 0))
        return best;
    added.count++;
    try_start(fitter, added, &best);
    if (may_split || best.misfit > fit->misfit - PIECE_COST)
        try_start(fitter, split_at(*fit, new_piece->middle_seconds), &best);
    return best;
}

/* The freedom to skew and bow is meant for the longest piece. */
static void shape_longest(ht_piece_fitter *fitter, ht_piece_fit *fit) {
    int longest = 0;
    for (int i = 1; i < fit->count; i++)
        if (ht_piece_length(&fit->pieces[i]) > ht_piece_length(&fit->pieces[longest]))
            longest = i;
    if (longest == 0)
        return;
    ht_piece_fit swapped = *fit;
    swapped.pieces[0] = fit->pieces[longest];
    swapped.pieces[longest] = fit->pieces[0];
    unskew(&swapped.pieces[longest]);
    memset(swapped.pieces[longest].bow, 0, sizeof fit->pieces->bow);
    try_start(fitter, swapped, fit);
}

/* The misfit for each degree of freedom: 1 where the noise is as the trace has it. */
static double misfit_rate(const ht_trace *trace, const ht_piece_fit *fit) {
    int freedom = trace->axes * trace->count - (2 + trace->axes) * (fit->count + 1);
    return fit->misfit / MAX(freedom, trace->count);
}

/* Takes away the skew, and then the bow, unless the data call for it. */
static void simplify(const ht_trace *trace, ht_piece_fitter *fitter, ht_piece_fit *fit) {
    ht_piece_fit_refine(fitter, fit, FINE);
    for (int round = 0; round < 2; round++) {
        ht_piece_fit plain = *fit;
        ht_piece *first = plain.pieces;
        if (round == 0) {
            plain.may_skew = false;
            unskew(first);
        } else {
            plain.may_bow = false;
            memset(first->bow, 0, sizeof first->bow);
        }
        ht_piece_fit_refine(fitter, &plain, FINE);
        if (plain.misfit - fit->misfit <= 0.01 + 10 * fmin(misfit_rate(trace, fit), 1) &&
            plain.is_plausible)
            *fit = plain;
    }
}

/* The best fits found with 1, 2, ... pieces. */
typedef struct {
    int count;
    ht_piece_fit fits[HT_MOST_FITTED];
    double
        unskewed_misfit[HT_MOST_FITTED]; /* of as many pieces without skew; infinite if untried */
} fit_series;

/* A skewed piece may swallow a part of the next and not give it back, so a second fit grows without
 * skew beside the first. False if the series has no room for all the pieces. */
static bool fill_series(const ht_trace *trace, ht_piece_fitter *fitter, fit_series *series) {
    ht_piece_fit unskewed = {1, {fastest_hump(trace)}, .may_bow = true};
    ht_piece_fit_refine(fitter, &unskewed, ROUGH);
    series->fits[0] = fit_one(trace, fitter);
    series->unskewed_misfit[0] = unskewed.misfit;
    series->count = 1;
    for (int idle = 0; 3 * series->count < trace->count;) {
        int index = series->count;
        ht_piece_fit *next = &series->fits[index], *last = next - 1;
        /* Where much is left to explain, it may take two more pieces to get on. */
        if (last->misfit < PIECE_COST - SKEW_COST || idle > (misfit_rate(trace, last) > 1))
            break;
        if (index == HT_MOST_FITTED)
            return false;
        *next = grow(fitter, last, index <= FEW_PIECES);
        if (index <= FEW_PIECES || next->misfit > last->misfit - PIECE_COST) {
            for (int i = unskewed.count; i <= index; i++)
                unskewed = grow(fitter, &unskewed, false);
            ht_piece_fit freed = unskewed;
            freed.may_skew = true;
            try_start(fitter, freed, next);
        }
        shape_longest(fitter, next);
        idle = next->misfit > last->misfit - PIECE_COST ? idle + 1 : 0;
        series->unskewed_misfit[series->count++] =
            unskewed.count == next->count ? unskewed.misfit : INFINITY;
    }
    return true;
}

static const ht_piece_fit *cheapest(const ht_trace *trace, const fit_series *series) {
    /* What even the fullest fit leaves is noise that the trace did not know of. */
    double scale = fmax(misfit_rate(trace, &series->fits[series->count - 1]), 1), least = INFINITY;
    const ht_piece_fit *best = series->fits;
    for (int i = 0; i < series->count; i++) {
        const ht_piece_fit *fit = &series->fits[i];
        double cost = PIECE_COST * fit->count +
                      fmin(fit->misfit / scale + SKEW_COST, series->unskewed_misfit[i] / scale);
        if (cost < least) {
            least = cost;
            best = fit;
        }
    }
    return best;
}

/* A piece that stood in for others early on may be idle once they are there. Its speed is then
 * slight. */
static void prune(ht_piece_fitter *fitter, ht_piece_fit *fit) {
    while (fit->count > FEW_PIECES) {
        ht_piece_fit fewer = *fit;
        ht_piece *slowest = &fewer.pieces[1], *last = &fewer.pieces[--fewer.count];
        for (ht_piece *piece = slowest; piece <= last; piece++)
            if (ht_pieces_speed(piece, 1, piece->middle_seconds) <
                ht_pieces_speed(slowest, 1, slowest->middle_seconds))
                slowest = piece;
        *slowest = *last;
        ht_piece_fit_refine(fitter, &fewer, ROUGH);
        if (!fewer.is_plausible || fewer.misfit > fit->misfit + PIECE_COST - SKEW_COST)
            return;
        *fit = fewer;
    }
}

bool ht_decompose(const ht_trace *trace, ht_piece_fit *fit) {
    g_autofree ht_piece_fitter *fitter = ht_piece_fitter_new(trace);
    g_autofree fit_series *series = g_new(fit_series, 1);
    if (!fill_series(trace, fitter, series))
        return false;
    *fit = *cheapest(trace, series);
    prune(fitter, fit);
    simplify(trace, fitter, fit);
    return fit->count < HT_MOST_FITTED;
}
