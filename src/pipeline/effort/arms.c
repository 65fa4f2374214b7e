#include "pipeline/effort/arms.h"

#include "datasets/sample_stream.h"

#include <string.h>

/* As elbow, right_elbow or elbow_right, but all in the elbow's way: beside right_elbow, hand_right
 * is a marker on the hand's side. `side` may be empty. */
static int find_part(const ht_skeleton *skeleton, const char *side, const char *part) {
    if (!*side)
        return ht_skeleton_find(skeleton, part);
    g_autofree char *elbow = g_strconcat("elbow_", side, NULL);
    g_autofree char *name = ht_skeleton_find(skeleton, elbow) < 0
                                ? g_strjoin("_", side, part, NULL)
                                : g_strjoin("_", part, side, NULL);
    return ht_skeleton_find(skeleton, name);
}

static bool fail_joint(const ht_skeleton *skeleton, const char *side, const char *name,
                       ht_error *error) {
    g_autofree char *names = ht_skeleton_names(skeleton);
    return ht_fail(error,
                   "has no joint '%s%s%s'; add its columns _x, _y and _z, or name the joints with "
                   "--arm SHOULDER,ELBOW,HAND. It has: %s",
                   side, *side ? "_" : "", name, names);
}

static bool find_named(const ht_skeleton *skeleton, const char *option, ht_arm *arm,
                       ht_error *error) {
    g_auto(GStrv) names = g_strsplit(option, ",", -1);
    guint count = g_strv_length(names);
    if (count != 3 && count != 4)
        return ht_fail_usage(error, "--arm takes left, right, SHOULDER,ELBOW,HAND or "
                                    "SHOULDER,ELBOW,WRIST,HAND");
    int joints[4];
    for (guint i = 0; i < count; i++) {
        g_autofree char *key = ht_column_key(g_strstrip(names[i]));
        if ((joints[i] = ht_skeleton_find(skeleton, key)) < 0)
            return fail_joint(skeleton, "", key, error);
    }
    *arm = (ht_arm){joints[0], joints[1], count == 4 ? joints[2] : -1, joints[count - 1]};
    return true;
}

bool ht_arm_find(const ht_skeleton *skeleton, const char *option, ht_arm *arm, ht_error *error) {
    if (option && !g_str_equal(option, "left") && !g_str_equal(option, "right"))
        return find_named(skeleton, option, arm, error);
    const char *side = option ? option : "";
    if (!option && find_part(skeleton, "", "elbow") < 0) {
        bool has_left = find_part(skeleton, "left", "elbow") >= 0;
        bool has_right = find_part(skeleton, "right", "elbow") >= 0;
        if (has_left && has_right)
            return ht_fail(error, "has two arms; choose one with --arm left or --arm right");
        side = has_left ? "left" : has_right ? "right" : "";
    }
    *arm = (ht_arm){find_part(skeleton, side, "shoulder"), find_part(skeleton, side, "elbow"),
                    find_part(skeleton, side, "wrist"), find_part(skeleton, side, "hand")};
    const char *missing = arm->shoulder < 0 ? "shoulder"
                          : arm->elbow < 0  ? "elbow"
                          : arm->hand < 0   ? "hand"
                                            : NULL;
    return !missing || fail_joint(skeleton, side, missing, error);
}

/* NULL where all joints are to be read: if there are few, and if anything is amiss, which reading
 * them then reports. A pipe cannot be read twice. */
static ht_skeleton *joints_of_arm(const char *path, const char *option) {
    ht_error ignored;
    g_autoptr(ht_study_files) files = ht_study_files_find(path, &ignored);
    if (!files || !files->samples || !g_file_test(files->samples, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autoptr(ht_sample_stream) peek = ht_sample_stream_open(files->samples, NULL, &ignored);
    const ht_skeleton *all = peek ? ht_sample_stream_skeleton(peek) : NULL;
    ht_arm arm;
    if (!all || all->count <= 4 || all->axes < 3 || !ht_arm_find(all, option, &arm, &ignored))
        return NULL;
    ht_skeleton *wanted = ht_skeleton_new(4, all->axes);
    wanted->count = 0;
    for (int joint = 0; joint < all->count; joint++)
        if (joint == arm.shoulder || joint == arm.elbow || joint == arm.wrist || joint == arm.hand)
            wanted->joints[wanted->count++].name = all->joints[joint].name;
    return wanted;
}

ht_study *ht_arm_study_read(const char *path, const char *option, const ht_progress *progress,
                            ht_error *error) {
    g_autoptr(ht_skeleton) wanted = joints_of_arm(path, option);
    return ht_study_read_joints(path, wanted, progress, error);
}

static bool read_measures(const ht_table *table, size_t row, const ht_endurance_settings *settings,
                          ht_body *body, bool *is_complete, ht_error *error) {
    const struct {
        const char *name, *unit;
        double option, *value, minimum, maximum;
    } measures[] = {
        {"upper_arm_mass", "kg", settings->masses[0], &body->masses[0], HT_MASS_RANGE},
        {"forearm_mass", "kg", settings->masses[1], &body->masses[1], HT_MASS_RANGE},
        {"hand_mass", "kg", settings->masses[2], &body->masses[2], HT_MASS_RANGE},
        {"upper_arm_length", "m", settings->lengths[0], &body->lengths[0], HT_LENGTH_RANGE},
        {"forearm_length", "m", settings->lengths[1], &body->lengths[1], HT_LENGTH_RANGE},
        {"hand_length", "m", settings->lengths[2], &body->lengths[2], HT_LENGTH_RANGE},
        {"max_torque", "N m", settings->max_torque, &body->max_torque, HT_TORQUE_RANGE},
    };
    *is_complete = true;
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        double own = NAN;
        if (!ht_table_number(table, row, ht_header_find(table->header, measures[i].name), &own,
                             error))
            return false;
        if (own < measures[i].minimum || own > measures[i].maximum)
            return ht_fail_at(error, table->header, ht_table_line(table, row),
                              " has %g in column '%s'; give it in %s, from %g to %g", own,
                              measures[i].name, measures[i].unit, measures[i].minimum,
                              measures[i].maximum);
        double given = isnan(own) ? measures[i].option : own;
        *is_complete &= !isnan(given);
        if (!isnan(given))
            *measures[i].value = given;
    }
    return true;
}

bool ht_body_of_row(const ht_table *table, size_t row, const ht_endurance_settings *settings,
                    ht_body *body, bool *is_assumed, ht_error *error) {
    int column = ht_header_find(table->header, "body");
    const char *cell = ht_table_cell(table, row, column);
    g_autofree char *name = g_ascii_strdown(*cell || !settings->body ? cell : settings->body, -1);
    bool is_female = g_str_equal(name, "female") || g_str_equal(name, "f"), is_complete = false;
    bool is_named = is_female || g_str_equal(name, "male") || g_str_equal(name, "m");
    *body = is_female ? HT_FEMALE_BODY : HT_MALE_BODY;
    if (!read_measures(table, row, settings, body, &is_complete, error))
        return false;
    if (is_named || is_complete)
        return true;
    *is_assumed = true;
    return column == HT_NO_COLUMN ||
           ht_fail_at(error, table->header, ht_table_line(table, row),
                      " has '%s' in column 'body'; write male or female, or give all the arm's "
                      "measures. --body stands in for empty cells",
                      cell);
}
