/* The least-squares fit of a given number of pieces to a trace. */
#ifndef HT_KINEMATICS_PIECE_FIT_H
#define HT_KINEMATICS_PIECE_FIT_H

#include "kinematics/piece.h"
#include "kinematics/trace.h"

enum {
    HT_MOST_FITTED = 17
};

typedef struct {
    int count;
    ht_piece pieces[HT_MOST_FITTED]; /* all but the first are pure */
    bool may_skew, may_bow;          /* the first */
    double misfit;                   /* chi-square */
    bool is_plausible; /* the first has one hump, in the movement, and no two largely cancel */
} ht_piece_fit;

typedef struct ht_piece_fitter ht_piece_fitter;

/* Borrows the trace. The caller frees the result with g_free. */
ht_piece_fitter *ht_piece_fitter_new(const ht_trace *trace);

/* Moves the pieces to the nearest least misfit, until a step gains less than `tolerance`. A fit
 * that is plausible stays so. */
void ht_piece_fit_refine(ht_piece_fitter *fitter, ht_piece_fit *fit, double tolerance);

/* The pure piece that would explain most of what `fit` leaves, on a coarse grid of times. Returns
 * by how much it would lower the misfit. */
double ht_piece_fit_propose(ht_piece_fitter *fitter, const ht_piece_fit *fit, ht_piece *piece);

#endif
