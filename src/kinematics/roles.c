/* A real path may take several pieces for what is plainly one stroke. So a correction must also
 * show in the speed of their sum, which is free of noise: as a hump or a shoulder, where the
 * braking eases and then sets in again. */
#include "kinematics/roles.h"

/* Of its own peak speed, what a correction still has when it takes the lead. */
static const double LEADING_SHARE = 0.5;
/* Of its own peak acceleration, how much a piece must ease the braking and add to it again. */
static const double SHOULDER_SHARE = 0.25;
/* Once the primary piece is down to this share of its peak speed, its steep tail can hide a
 * shoulder, and the first correction needs none. */
static const double TAIL_SHARE = 0.25;
/* Of a pure piece, in peak speeds per duration. */
static const double PEAK_ACCELERATION = 3.08;
enum {
    POINTS = 200
};

static double speed_of(const ht_submovement *one, double seconds) {
    return ht_pieces_speed(&one->piece, 1, seconds);
}

static double pure_duration(const ht_submovement *one) {
    return ht_piece_pure_duration(&one->piece, one->peak_seconds);
}

/* When `later` first moves faster than the primary one, after that one's peak. */
static double lead_seconds(const ht_submovement *primary, const ht_submovement *later) {
    double from = fmax(primary->peak_seconds, ht_piece_start(&later->piece));
    double step = (ht_piece_end(&later->piece) - from) / POINTS, seconds = from;
    for (int i = 1; i <= POINTS && speed_of(later, seconds) <= speed_of(primary, seconds); i++)
        seconds = from + i * step;
    return seconds;
}

static bool has_shoulder(const ht_submovements *found, const ht_submovement *earlier,
                         const ht_submovement *later) {
    ht_piece pieces[HT_MOST_SUBMOVEMENTS];
    for (int i = 0; i < found->count; i++)
        pieces[i] = found->each[i].piece;
    double duration = pure_duration(later);
    double from = fmax(earlier->peak_seconds, later->peak_seconds - 2 * duration);
    if (from > earlier->peak_seconds &&
        ht_piece_end(&earlier->piece) < later->peak_seconds - duration / 2)
        return true;
    double step = (later->peak_seconds + duration / 2 - from) / POINTS;
    double least_change = SHOULDER_SHARE * PEAK_ACCELERATION * later->peak_speed / duration * step;
    double speed = ht_pieces_speed(pieces, found->count, from), hardest = INFINITY,
           easiest = -INFINITY;
    for (int i = 1; i <= POINTS; i++) {
        double gain = ht_pieces_speed(pieces, found->count, from + i * step) - speed;
        speed += gain;
        hardest = fmin(hardest, gain);
        if (gain > hardest + least_change && from + i * step < later->peak_seconds + duration / 10)
            easiest = fmax(easiest, gain);
        if (gain < easiest - least_change)
            return true;
    }
    return false;
}

static bool takes_over(const ht_submovements *found, const ht_submovement *primary,
                       const ht_submovement *later) {
    double lead = lead_seconds(primary, later);
    bool is_cut_off = later->peak_seconds + pure_duration(later) / 10 > found->last_seconds;
    return lead < found->last_seconds && !is_cut_off &&
           speed_of(later, fmax(lead, later->peak_seconds)) >= LEADING_SHARE * later->peak_speed;
}

static bool is_longer(const ht_submovement *one, const ht_submovement *other) {
    return ht_piece_length(&one->piece) > ht_piece_length(&other->piece);
}

void ht_roles_assign(ht_submovements *found) {
    ht_submovement *primary = found->each, *end = found->each + found->count;
    for (ht_submovement *one = found->each; one < end; one++)
        primary = is_longer(one, primary) ? one : primary;
    for (ht_submovement *one = found->each; one < end; one++)
        one->role = one < primary ? HT_ROLE_EARLY : HT_ROLE_MERGED;
    primary->role = HT_ROLE_PRIMARY;
    for (ht_submovement *one = primary + 1, *leader = primary; one < end; one++) {
        if (!takes_over(found, primary, one))
            continue;
        bool is_in_tail = speed_of(primary, one->peak_seconds) < TAIL_SHARE * primary->peak_speed;
        if ((leader == primary && is_in_tail) || has_shoulder(found, leader, one)) {
            found->corrective_count++;
            found->primary_end_seconds =
                fmin(found->primary_end_seconds, lead_seconds(primary, one));
        } else if (is_longer(one, leader)) {
            leader->role =
                HT_ROLE_MERGED; /* of the pieces of one correction, the longest stands for it */
        } else {
            continue;
        }
        one->role = HT_ROLE_CORRECTIVE;
        leader = one;
    }
}
