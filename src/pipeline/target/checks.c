#include "pipeline/target/checks.h"

#include "kinematics/vectors.h"

/* By how much another axis must face the chosen targets better, as a mean cosine. It takes a head
 * that is some 60 degrees off on average. */
static const double OTHER_AXIS_LEAD = 0.4;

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
    int given = ht_signed_axis_find(forward), best = given;
    for (int axis = 0; axis < HT_SIGNED_AXES; axis++)
        best = facing(habit, axis) > facing(habit, best) ? axis : best;
    const char *name = ht_signed_axis_choice(best)->name;
    return !(facing(habit, best) - facing(habit, given) > OTHER_AXIS_LEAD) ||
           ht_fail(error,
                   "the head of participant %s faces the chosen targets with its %s axis (mean "
                   "cosine %.2f), not with %s (%.2f); give --forward %s, or check that head_qw is "
                   "the quaternion's real part, and that all were logged alike",
                   user, name, facing(habit, best), forward, facing(habit, given), name);
}

bool ht_aim_check_habits(const ht_aim_trials *trials, const ht_aim_habit *habits,
                         const ht_participants *people, ht_error *error) {
    g_autofree ht_aim_habit *sums = g_new0(ht_aim_habit, trials->user_count);
    for (size_t i = 0; i < trials->count; i++) {
        ht_aim_habit *sum = &sums[trials->list[i].user];
        sum->samples += habits[i].samples;
        sum->distances += habits[i].distances;
        for (int axis = 0; axis < HT_MAX_AXES; axis++)
            sum->alignments[axis] += habits[i].alignments[axis];
    }
    g_autofree double *distances = g_new(double, trials->user_count);
    for (int user = 0; user < trials->user_count; user++) {
        if (!check_axis(&sums[user], trials->settings.forward, people->names->pdata[user], error))
            return false;
        distances[user] = sums[user].distances / sums[user].samples;
    }
    return ht_participants_check_unit(people, distances, "way to the chosen target", error);
}
