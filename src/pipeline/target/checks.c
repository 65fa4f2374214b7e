#include "pipeline/target/checks.h"

#include "kinematics/vectors.h"

/* By how much another axis must face the chosen targets better, as a mean cosine. It takes a head
 * that is some 60 degrees off on average. */
static const double OTHER_AXIS_LEAD = 0.4;
static const double OTHER_UNIT_RATIO = 7;

void ht_aim_habit_add(ht_aim_habit *habit, const ht_target_sample *sample, int chosen) {
    vector way = between(vector_of(sample->head), vector_of(sample->targets[chosen].position));
    if (!isfinite(length(way) + sample->head_orientation[0] + length(vector_of(sample->hand))))
        return;
    habit->samples++;
    habit->distances += length(way);
    for (int axis = 0; axis < HT_MAX_AXES; axis++)
        habit->alignments[axis] += ht_aim_alignment(sample, 2 * axis, chosen);
}

static double facing(const ht_aim_habit *habit, int forward) {
    return (forward % 2 ? -1 : 1) * habit->alignments[forward / 2] / habit->samples;
}

static bool check_axis(const ht_aim_habit *habit, const char *forward, const char *user,
                       ht_error *error) {
    int given = ht_forward_find(forward), best = given;
    for (int axis = 0; axis < HT_FORWARD_AXES; axis++)
        best = facing(habit, axis) > facing(habit, best) ? axis : best;
    const char *name = ht_forward_choice(best)->name;
    return !(facing(habit, best) - facing(habit, given) > OTHER_AXIS_LEAD) ||
           ht_fail(error,
                   "the head of participant %s faces the chosen targets with its %s axis (mean "
                   "cosine %.2f), not with %s (%.2f); give --forward %s, or check that head_qw is "
                   "the quaternion's real part, and that all were logged alike",
                   user, name, facing(habit, best), forward, facing(habit, given), name);
}

bool ht_aim_check_habits(const ht_aim_trials *trials, const ht_aim_habit *habits,
                         const GPtrArray *users, ht_error *error) {
    g_autofree ht_aim_habit *sums = g_new0(ht_aim_habit, users->len);
    for (size_t i = 0; i < trials->count; i++) {
        ht_aim_habit *sum = &sums[trials->list[i].user];
        sum->samples += habits[i].samples;
        sum->distances += habits[i].distances;
        for (int axis = 0; axis < HT_MAX_AXES; axis++)
            sum->alignments[axis] += habits[i].alignments[axis];
    }
    double least = INFINITY, most = 0;
    const char *nearest = NULL, *furthest = NULL;
    for (guint user = 0; user < users->len; user++) {
        if (!check_axis(&sums[user], trials->settings.forward, users->pdata[user], error))
            return false;
        double distance = sums[user].distances / sums[user].samples;
        nearest = distance < least ? users->pdata[user] : nearest;
        furthest = distance > most ? users->pdata[user] : furthest;
        least = fmin(least, distance);
        most = fmax(most, distance);
    }
    return !(most > OTHER_UNIT_RATIO * least) ||
           ht_fail(error,
                   "the targets of participant %s are %.0f times as far away as those of %s; give "
                   "all in one unit, or exclude the trials of one",
                   furthest, most / least, nearest);
}
