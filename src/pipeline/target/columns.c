#include "pipeline/target/columns.h"

#include "datasets/sample_columns.h"

/* Adds the target that a column such as target1_y belongs to, if it is new. */
static void add_target(ht_skeleton *skeleton, const char *key) {
    if (!g_str_has_prefix(key, HT_TARGET_STEM) ||
        !(g_str_has_suffix(key, "_x") || g_str_has_suffix(key, "_y") ||
          g_str_has_suffix(key, "_z")))
        return;
    g_autofree char *name = g_strndup(key, strlen(key) - strlen("_x"));
    if (ht_skeleton_find(skeleton, name) < 0)
        skeleton->joints[skeleton->count++] = (ht_skeleton_joint){g_intern_string(name), false};
}

ht_skeleton *ht_aim_skeleton_of(const ht_header *header, ht_error *error) {
    g_autoptr(ht_skeleton) skeleton = ht_skeleton_new(header->count + 2, 3);
    skeleton->joints[0] = (ht_skeleton_joint){"head", true};
    skeleton->joints[1] = (ht_skeleton_joint){"hand", false};
    skeleton->count = 2;
    for (char **key = header->keys; *key; key++)
        add_target(skeleton, *key);
    if (skeleton->count - 2 < 2 || skeleton->count - 2 > HT_MOST_TARGETS) {
        ht_error_set(error, HT_ERROR_INPUT,
                     "%s: needs the positions of 2 to %d targets, and has those of %d; give them "
                     "as target1_x, target1_y, target1_z, target2_x and so on",
                     header->path, HT_MOST_TARGETS, skeleton->count - 2);
        return NULL;
    }
    for (int joint = 0; joint < skeleton->count; joint++)
        if (!ht_joint_require(header, skeleton->joints[joint].name, HT_AXIS_NAMES, HT_MAX_AXES,
                              (int[HT_MAX_AXES]){0}, error))
            return NULL;
    return g_steal_pointer(&skeleton);
}

bool ht_aim_read_radii(const ht_table *table, size_t row, const ht_skeleton *skeleton,
                       ht_target_sphere *targets, ht_error *error) {
    for (int i = 0; i < skeleton->count - 2; i++) {
        g_autofree char *name = ht_radius_column(skeleton, i);
        if (!ht_table_number(table, row, ht_header_find(table->header, name), &targets[i].radius,
                             error))
            return false;
        if (targets[i].radius < 0)
            return ht_fail_at(error, table->header, ht_table_line(table, row),
                              ": %s is negative; leave it empty for an absent target", name);
    }
    return true;
}

void ht_aim_note_origin(const char *path, const ht_progress *progress) {
    ht_progress_note(progress,
                     "%s: targets at exactly 0, 0, 0 count as absent, since none was chosen there "
                     "in training; if one really is there, write 0.000001 for its x",
                     path);
}
