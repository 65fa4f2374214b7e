/* Comparisons with a lost sample's NaN are false, so every walk along the speeds stops at a gap. */
#include "kinematics/turn.h"

/* Shares of the distance from the start. */
static const double SIDEWAYS_SHARE = 0.4, RETURNED_SHARE = 0.7, WITHDRAWN_SHARE = 0.92;
static const double HOLD_SHARE = 0.02;
/* With the slow end of the stroke before. An overshoot is corrected sooner. */
static const double HOLD_SECONDS = 0.7;

typedef struct {
    const ht_motion *motion;
    size_t first, far, last;
    double slow, brisk; /* speeds */
} outing;

static double from_start(const outing *way, size_t index) {
    return ht_motion_distance(way->motion, way->first, index);
}

static double homeward_speed(const outing *way, size_t index) {
    const ht_motion *motion = way->motion;
    double product = 0;
    for (int axis = 0; axis < motion->axes; axis++)
        product += motion->velocity[axis][index] *
                   (motion->position[axis][way->first] - motion->position[axis][index]);
    return product / from_start(way, index);
}

static bool ends_heading_home(const outing *way) {
    return homeward_speed(way, way->last) > fmax(0.8 * way->motion->speed[way->last], way->brisk);
}

/* In slow footage, a tap may reverse between two fast samples. */
static bool halts_at(const outing *way, size_t index) {
    const ht_motion *motion = way->motion;
    if (index == way->last)
        return !ends_heading_home(way);
    double product = 0;
    for (int axis = 0; axis < motion->axes; axis++)
        product += motion->velocity[axis][index] * motion->velocity[axis][index + 1];
    return motion->speed[index] <= way->brisk || (!isnan(motion->speed[index]) && !(product >= 0));
}

static bool held_before(const outing *way, size_t turn) {
    const ht_motion *motion = way->motion;
    double radius = fmax(HOLD_SHARE * from_start(way, way->far), 3 * motion->jitter);
    size_t index = turn;
    while (index > way->first && ht_motion_distance(motion, index - 1, turn) <= radius)
        index--;
    return motion->time_seconds[turn] - motion->time_seconds[index] >= HOLD_SECONDS;
}

/* From the line through the start and the farthest place. */
static double sideways_distance(const outing *way, size_t index) {
    double extent = from_start(way, way->far), own = from_start(way, index);
    double apart = ht_motion_distance(way->motion, way->far, index);
    double along = (own * own + extent * extent - apart * apart) / (2 * extent);
    return sqrt(fmax(own * own - along * along, 0));
}

/* The last place that the hand held on its way to the farthest, once it had been well out. */
static size_t last_hold(const outing *way, size_t otherwise) {
    size_t out = way->first;
    while (!(from_start(way, out) >= RETURNED_SHARE * from_start(way, way->far)))
        out++;
    size_t index = way->far;
    const double *speed = way->motion->speed;
    while (index > out && (!halts_at(way, index) || speed[index - 1] < speed[index]))
        index--;
    bool is_away = from_start(way, index) > SIDEWAYS_SHARE * from_start(way, way->far);
    return is_away && halts_at(way, index) && held_before(way, index) ? index : otherwise;
}

/* If the hand sweeps through its farthest place, that may be the top of an arc over an obstacle, on
 * the way out or back. Unless it halts well beside its way there, it has only turned round. */
static size_t find_goal(const outing *way) {
    size_t halt = way->far;
    while (halt <= way->last && !halts_at(way, halt))
        halt++;
    if (halt == way->far)
        return halt;
    bool is_beside = halt <= way->last &&
                     sideways_distance(way, halt) > SIDEWAYS_SHARE * from_start(way, way->far);
    return is_beside ? halt : last_hold(way, way->far);
}

static size_t last_beyond(const outing *way, double distance) {
    size_t index = way->last;
    while (!(from_start(way, index) >= distance) || isnan(way->motion->speed[index]))
        index--;
    return index;
}

/* Of the homeward stroke that holds `index`. One that `may_bow` can set out in any direction. */
static size_t start_of_stroke(const outing *way, size_t index, bool may_bow) {
    const double *speed = way->motion->speed;
    for (bool bows = false; index > way->far && !isnan(speed[index - 1]); index--) {
        bool nears_home = homeward_speed(way, index) > 0;
        bows |= may_bow && !nears_home && !halts_at(way, index);
        if (!(nears_home || bows) ||
            (speed[index] <= way->slow && speed[index - 1] >= speed[index]))
            break;
    }
    return index;
}

/* A hand that has held its place, and then draws back by a part of the way, has also returned. */
static size_t find_withdrawal(const outing *way) {
    double goal = from_start(way, way->far), end = from_start(way, way->last);
    if (end >= WITHDRAWN_SHARE * goal)
        return way->last;
    size_t turn = start_of_stroke(way, last_beyond(way, (goal + end) / 2), false);
    double gain = from_start(way, turn) - end;
    bool is_homeward = gain > 0.7 * ht_motion_distance(way->motion, turn, way->last);
    return is_homeward && held_before(way, turn) ? turn : way->last;
}

/* A hand that turns round on the way but ends far from its start has changed its mind. */
size_t ht_turn_find(const ht_motion *motion, size_t first, size_t far, size_t last,
                    double slow_speed) {
    outing way = {motion, first, far, last, slow_speed, 2 * slow_speed};
    way.far = find_goal(&way);
    double least = RETURNED_SHARE * from_start(&way, way.far);
    if (from_start(&way, last) < least)
        return start_of_stroke(&way, last_beyond(&way, least), true);
    if (!ends_heading_home(&way))
        return find_withdrawal(&way);
    /* The recording stops while the return is under way. */
    size_t turn = start_of_stroke(&way, last, false);
    return motion->speed[turn] <= slow_speed ? turn : last;
}
