#include "geometry/bones.h"

#include "core/order.h"
#include "stats/moments.h"

enum {
    FEWEST_SAMPLES = 10
};

/* How the names of a bone's two joints end. A thumb has an ip in place of a pip and a dip. */
static const char *const ENDINGS[][2] = {
    {"_mcp", "_pip"}, {"_pip", "_dip"}, {"_dip", "_tip"}, {"_mcp", "_ip"}, {"_ip", "_tip"},
};

static bool share_a_bone(const char *from, const char *to) {
    const char *ending = from && to ? strrchr(from, '_') : NULL;
    if (!ending || strncmp(from, to, ending - from) != 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++)
        if (g_str_equal(ending, ENDINGS[i][0]) && g_str_equal(to + (ending - from), ENDINGS[i][1]))
            return true;
    return false;
}

static bool measure(const ht_triangulation *places, int from, int to, ht_bone *bone) {
    ht_moments lengths = {0};
    for (size_t row = 0; row < places->count; row++) {
        const ht_world_place *joints = places->places + row * places->points;
        double along[3];
        ht_move3(joints[to].position, -1, joints[from].position, along);
        ht_moments_add(&lengths, sqrt(ht_dot3(along, along)));
    }
    bone->mean = lengths.mean;
    bone->deviation = sqrt(ht_moments_variance(&lengths));
    return lengths.count >= FEWEST_SAMPLES && bone->mean > 0;
}

GArray *ht_bones_measure(const ht_triangulation *places, const char *const *names) {
    GArray *bones = g_array_new(FALSE, FALSE, sizeof(ht_bone));
    for (int from = 0; names && places->axes == 3 && from < places->points; from++)
        for (int to = 0; to < places->points; to++) {
            ht_bone bone = {names[from], .to = names[to]};
            if (share_a_bone(bone.from, bone.to) && measure(places, from, to, &bone))
                g_array_append_val(bones, bone);
        }
    return bones;
}

double ht_bones_spread(const GArray *bones) {
    g_autofree double *shares = g_new(double, bones->len);
    for (guint i = 0; i < bones->len; i++) {
        const ht_bone *bone = &g_array_index(bones, ht_bone, i);
        shares[i] = bone->deviation / bone->mean;
    }
    return ht_quantile(shares, bones->len, 0.5);
}
