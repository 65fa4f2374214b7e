/* How many pieces a movement has, and which. */
#ifndef HT_KINEMATICS_DECOMPOSE_H
#define HT_KINEMATICS_DECOMPOSE_H

#include "kinematics/piece_fit.h"

/* The pieces are in no order. False if the fit still gains by its last possible piece, so that
 * there are always fewer than HT_MOST_FITTED. */
bool ht_decompose(const ht_trace *trace, ht_piece_fit *fit);

#endif
