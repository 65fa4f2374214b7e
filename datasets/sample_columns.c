#include "datasets/sample_columns.h"

#include "datasets/samples.h"

#include <string.h>

const char *const HT_SAMPLE_HEADER_NAMES[] = {"participant", "trial", "t", "x", "y", NULL};

static const char *const QUATERNION_PARTS[] = {"qx", "qy", "qz", "qw"};

static int find_part(const ht_header *header, const char *joint, const char *part) {
    g_autofree char *name = ht_joint_column(joint, part);
    return ht_header_find(header, name);
}

/* The columns nearest in spelling to a joint's are its others, so none is suggested. */
bool ht_joint_require(const ht_header *header, const char *joint, const char *const *parts,
                      int count, int *columns, ht_error *error) {
    for (int part = 0; part < count; part++) {
        g_autofree char *name = ht_joint_column(joint, parts[part]);
        if (!ht_header_require(header, name, &columns[part], error))
            return joint ? ht_fail(error,
                                   "%s: there is no column '%s'; add it, or give that name to the "
                                   "column that holds it",
                                   header->path, name)
                         : false;
    }
    return true;
}

static bool find_position(const ht_header *header, const char *joint, ht_joint_columns *columns,
                          ht_error *error) {
    *columns = (ht_joint_columns){find_part(header, joint, "status"),
                                  {[2] = find_part(header, joint, "z")},
                                  HT_NO_COLUMN,
                                  {HT_NO_COLUMN, HT_NO_COLUMN, HT_NO_COLUMN, HT_NO_COLUMN}};
    if (columns->status == HT_NO_COLUMN)
        columns->status = ht_header_find(header, "status");
    return ht_joint_require(header, joint, HT_AXIS_NAMES, 2, columns->position, error);
}

static ht_sample_columns *new_columns(const ht_header *header, int joint_count, ht_error *error) {
    g_autoptr(ht_sample_columns) columns =
        g_malloc(sizeof *columns + (size_t)joint_count * sizeof *columns->joints);
    columns->participant = ht_header_find(header, "participant");
    columns->trial = ht_header_find(header, "trial");
    columns->joint_count = joint_count;
    return ht_header_require(header, "t", &columns->time, error) ? g_steal_pointer(&columns) : NULL;
}

ht_sample_columns *ht_sample_columns_of_joint(const ht_header *header, const char *joint,
                                              ht_error *error) {
    g_autoptr(ht_sample_columns) columns = new_columns(header, 1, error);
    return columns && find_position(header, joint, columns->joints, error)
               ? g_steal_pointer(&columns)
               : NULL;
}

static const char *name_or_null(const ht_skeleton_joint *joint) {
    return *joint->name ? joint->name : NULL;
}

/* Beside joints with depth, a pair of columns without it is something else, such as a gaze. */
static void drop_flat_joints(const ht_header *header, ht_skeleton *skeleton) {
    int deep = 0;
    for (int joint = 0; joint < skeleton->count; joint++)
        if (find_part(header, name_or_null(&skeleton->joints[joint]), "z") != HT_NO_COLUMN)
            skeleton->joints[deep++] = skeleton->joints[joint];
    if (deep > 0) {
        skeleton->count = deep;
        skeleton->axes = 3;
    }
}

static ht_skeleton *list_joints(const ht_header *header) {
    ht_skeleton *skeleton = ht_skeleton_new(header->count, 2);
    skeleton->count = 0;
    for (char **key = header->keys; *key; key++) {
        bool is_plain = g_str_equal(*key, "x");
        if ((!is_plain && !g_str_has_suffix(*key, "_x")) || g_str_equal(*key, "object_x"))
            continue;
        g_autofree char *name = g_strndup(*key, is_plain ? 0 : strlen(*key) - strlen("_x"));
        ht_skeleton_joint joint = {.name = g_intern_string(name), .is_oriented = true};
        for (size_t part = 0; part < G_N_ELEMENTS(QUATERNION_PARTS); part++)
            joint.is_oriented &=
                find_part(header, name_or_null(&joint), QUATERNION_PARTS[part]) != HT_NO_COLUMN;
        if (find_part(header, name_or_null(&joint), "y") != HT_NO_COLUMN)
            skeleton->joints[skeleton->count++] = joint;
    }
    drop_flat_joints(header, skeleton);
    return skeleton;
}

bool ht_fail_axes(const ht_header *header, int wanted, ht_error *error) {
    return ht_fail(error,
                   "%s: has positions in %d dimensions, and %d are needed; give samples of the "
                   "same kind as before",
                   header->path, wanted == 2 ? 3 : 2, wanted);
}

static bool check_wanted(const ht_header *header, const ht_skeleton *found,
                         const ht_skeleton *wanted, ht_error *error) {
    g_autoptr(ht_skeleton) absent = ht_skeleton_copy(wanted);
    absent->count = 0;
    for (int joint = 0; joint < wanted->count; joint++)
        if (ht_skeleton_find(found, wanted->joints[joint].name) < 0)
            absent->joints[absent->count++] = wanted->joints[joint];
    if (absent->count == 0)
        return found->axes >= wanted->axes || ht_fail_axes(header, wanted->axes, error);
    g_autofree char *names = ht_skeleton_names(absent);
    return ht_fail(error, "%s: lacks %s; add their columns, as NAME_x and so on", header->path,
                   names);
}

/* The fifth finger has two names. */
static ht_skeleton *spelt_as_found(const ht_skeleton *wanted, const ht_skeleton *found) {
    ht_skeleton *spelt = ht_skeleton_copy(wanted);
    for (ht_skeleton_joint *joint = spelt->joints; joint < spelt->joints + spelt->count; joint++) {
        g_autoptr(GString) other = g_string_new(joint->name);
        if (!g_string_replace(other, "pinky_", "little_", 1))
            g_string_replace(other, "little_", "pinky_", 1);
        if (ht_skeleton_find(found, joint->name) < 0 && ht_skeleton_find(found, other->str) >= 0)
            joint->name = g_intern_string(other->str);
    }
    return spelt;
}

static bool find_joint(const ht_header *header, const ht_skeleton_joint *joint,
                       ht_joint_columns *columns, ht_error *error) {
    const char *name = name_or_null(joint);
    if (!find_position(header, name, columns, error))
        return false;
    columns->confidence = find_part(header, name, name ? "conf" : "confidence");
    return !joint->is_oriented ||
           ht_joint_require(header, name, QUATERNION_PARTS, 4, columns->orientation, error);
}

ht_sample_columns *ht_sample_columns_of_skeleton(const ht_header *header, const ht_skeleton *wanted,
                                                 ht_skeleton **skeleton, ht_error *error) {
    g_autoptr(ht_skeleton) found = list_joints(header);
    g_autoptr(ht_skeleton) chosen = spelt_as_found(wanted ? wanted : found, found);
    g_autoptr(ht_sample_columns) columns = new_columns(header, chosen->count, error);
    if (!columns || !check_wanted(header, found, chosen, error))
        return NULL;
    if (chosen->count == 0) {
        ht_error_set(error, HT_ERROR_INPUT,
                     "%s: has no positions; add columns such as wrist_x and wrist_y", header->path);
        return NULL;
    }
    for (int joint = 0; joint < chosen->count; joint++)
        if (!find_joint(header, &chosen->joints[joint], &columns->joints[joint], error))
            return NULL;
    *skeleton = ht_skeleton_copy(wanted ? wanted : found);
    return g_steal_pointer(&columns);
}
