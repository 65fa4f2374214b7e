#include "pipeline/clips/joints.h"

#include "core/spelling.h"
#include "datasets/header.h"

#include <string.h>

static bool is_all(const char *option) {
    return option && g_ascii_strcasecmp(option, "all") == 0;
}

bool ht_joints_are_several(const char *option) {
    return is_all(option) || (option && strchr(option, ','));
}

/* The names as columns spell them, each once. */
static GStrv listed_names(const char *option) {
    GPtrArray *names = g_ptr_array_new();
    for (int joint = 0; is_all(option) && joint < HT_JOINTS; joint++)
        g_ptr_array_add(names, g_strdup(ht_joint_names[joint]));
    g_auto(GStrv) parts = g_strsplit(option && !is_all(option) ? option : "", ",", -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *name = ht_column_key(g_strstrip(*part));
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

const char *ht_joints_foremost(const char *option) {
    if (is_all(option))
        return NULL;
    g_auto(GStrv) names = listed_names(option);
    const char *tip = ht_joint_names[HT_INDEX_TIP];
    return g_strv_contains((const char *const *)names, tip) ? tip : g_intern_string(names[0]);
}

int ht_hand_joint_find(const char *name) {
    for (int joint = 0; joint < HT_JOINTS; joint++)
        if (g_strcmp0(ht_joint_names[joint], name) == 0)
            return joint;
    return -1;
}

static bool fail_unknown(const char *name, ht_error *error) {
    g_auto(GStrv) all = listed_names("all");
    g_autofree char *names = g_strjoinv(", ", all), *hint = ht_suggestion(name, names);
    return ht_fail_usage(error, "the hand has no joint '%s'; give --joint all, or some of %s%s",
                         name, names, hint);
}

bool ht_joints_request(const char *option, ht_track_request *request, ht_error *error) {
    g_auto(GStrv) names = listed_names(option && *option ? option : ht_joint_names[HT_INDEX_TIP]);
    request->joint_count = 0;
    for (char **name = names; *name; name++) {
        int joint = ht_hand_joint_find(*name);
        if (joint < 0)
            return fail_unknown(*name, error);
        request->joints[request->joint_count++] = joint;
    }
    return true;
}
