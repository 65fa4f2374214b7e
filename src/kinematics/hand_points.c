/* Each point has a list of ways to be made, the best first. A way never needs a joint to be absent,
 * so the joints that were used give the same points again. */
#include "kinematics/hand_points.h"

const char *const HT_FINGER_NAMES[HT_FINGERS] = {"thumb", "index", "middle", "ring", "pinky"};

typedef struct {
    const ht_skeleton *skeleton;
    const char *prefix;
} source;

static void add_part(ht_point_recipe *recipe, int joint) {
    if (joint >= 0 && recipe->count < HT_MAX_POINT_PARTS)
        recipe->joints[recipe->count++] = joint;
    for (int part = 0; part < recipe->count; part++)
        recipe->weights[part] = 1.0 / recipe->count;
}

static int find_joint(const source *from, const char *stem, const char *ending) {
    g_autofree char *name = g_strconcat(from->prefix, stem, ending, NULL);
    return ht_skeleton_find(from->skeleton, name);
}

static int find_on_finger(const source *from, int finger, const char *ending) {
    int joint = find_joint(from, HT_FINGER_NAMES[finger], ending);
    return joint < 0 && finger == HT_FINGERS - 1 ? find_joint(from, "little", ending) : joint;
}

static ht_point_recipe single(int joint) {
    ht_point_recipe recipe = {0};
    add_part(&recipe, joint);
    return recipe;
}

static ht_point_recipe either(ht_point_recipe better, ht_point_recipe other) {
    return better.count ? better : other;
}

/* Nothing unless both are there. */
static ht_point_recipe midway(ht_point_recipe one, ht_point_recipe other) {
    if (!one.count || !other.count)
        return (ht_point_recipe){0};
    for (int part = 0; part < other.count; part++) {
        one.joints[one.count] = other.joints[part];
        one.weights[one.count++] = other.weights[part];
    }
    for (int part = 0; part < one.count; part++)
        one.weights[part] /= 2;
    return one;
}

static ht_point_recipe find_base(const source *from, int finger) {
    ht_point_recipe ends = single(find_on_finger(from, finger, "_mcp"));
    add_part(&ends, find_on_finger(from, finger, finger == 0 ? "_ip" : "_pip"));
    return either(either(single(find_on_finger(from, finger, "_proximal")), ends),
                  single(find_on_finger(from, finger, "_middle")));
}

/* Markers on the back of the hand, such as hand_top. */
static ht_point_recipe find_cluster(const source *from) {
    g_autofree char *start = g_strconcat(from->prefix, "hand_", NULL);
    ht_point_recipe cluster = {0};
    for (int joint = 0; joint < from->skeleton->count; joint++)
        if (g_str_has_prefix(from->skeleton->joints[joint].name, start))
            add_part(&cluster, joint);
    return cluster;
}

static ht_point_recipe find_palm(const source *from, ht_point_recipe wrist) {
    ht_point_recipe knuckles = {0};
    for (int finger = 1; finger < HT_FINGERS; finger++)
        add_part(&knuckles, find_on_finger(from, finger, "_mcp"));
    ht_point_recipe palm = either(single(find_joint(from, "palm", "")), midway(wrist, knuckles));
    palm = either(palm, single(find_joint(from, "hand", "")));
    return either(either(palm, find_cluster(from)), wrist);
}

static int find_oriented_index(const source *from) {
    static const char *const endings[] = {"_tip", "_dip", "_pip", "_proximal", "_middle", "_mcp"};
    for (size_t i = 0; from->skeleton->axes == 3 && i < G_N_ELEMENTS(endings); i++) {
        int joint = find_on_finger(from, 1, endings[i]);
        if (joint >= 0 && from->skeleton->joints[joint].is_oriented)
            return joint;
    }
    return -1;
}

static ht_hand_layout find_hand(const ht_skeleton *skeleton, const char *prefix) {
    const source *from = &(source){skeleton, prefix};
    ht_hand_layout hand = {prefix, .oriented_index = find_oriented_index(from)};
    ht_point_recipe *recipes = hand.recipes, *tips = recipes + HT_POINT_TIP;
    ht_point_recipe wrist = single(find_joint(from, "wrist", ""));
    for (int finger = 0; finger < HT_FINGERS; finger++) {
        tips[finger] = single(find_on_finger(from, finger, "_tip"));
        recipes[HT_POINT_BASE + finger] = find_base(from, finger);
    }
    recipes[HT_POINT_PALM] = find_palm(from, wrist);
    recipes[HT_POINT_HAND] =
        either(either(recipes[HT_POINT_PALM], midway(tips[0], tips[1])), tips[1]);
    recipes[HT_POINT_ROOT] = either(wrist, recipes[HT_POINT_HAND]);
    return hand;
}

static bool has_hand(const ht_hand_layout *hand) {
    return hand->recipes[HT_POINT_HAND].count > 0;
}

int ht_hands_find(const ht_skeleton *skeleton, const char *side,
                  ht_hand_layout hands[HT_MAX_HANDS]) {
    static const char *const prefixes[HT_MAX_HANDS] = {"right_", "left_"};
    hands[0] = find_hand(skeleton, "");
    if (!side && has_hand(hands))
        return 1;
    int count = 0;
    for (int i = 0; i < HT_MAX_HANDS; i++) {
        ht_hand_layout hand = find_hand(skeleton, prefixes[i]);
        if (side ? g_str_equal(side, "both") || g_str_has_prefix(prefixes[i], side)
                 : has_hand(&hand))
            hands[count++] = hand;
    }
    if (count == 0)
        hands->recipes[HT_POINT_HAND] = hands->recipes[HT_POINT_ROOT] =
            single(skeleton->count == 1 ? 0 : ht_skeleton_find(skeleton, ""));
    return MAX(count, 1);
}

unsigned ht_hand_points_found(const ht_hand_layout *hand) {
    unsigned found = 0;
    for (int point = 0; point < HT_HAND_POINTS; point++)
        found |= (unsigned)(hand->recipes[point].count > 0) << point;
    return found;
}

const char *ht_hand_point_name(ht_hand_point point) {
    static const char *const names[HT_HAND_POINTS] = {
        "palm",      "palm",      "wrist",     "thumb_tip",  "index_tip", "middle_tip", "ring_tip",
        "pinky_tip", "thumb_mcp", "index_mcp", "middle_mcp", "ring_mcp",  "pinky_mcp"};
    return names[point];
}

void ht_hand_points_describe(const ht_hand_layout *hand, unsigned points, GString *text) {
    const unsigned centres = (1U << HT_POINT_TIP) - 1;
    if (points & centres)
        g_string_append_printf(text, "%s%spalm (or %swrist)", text->len ? ", " : "", hand->prefix,
                               hand->prefix);
    for (int point = HT_POINT_TIP; point < HT_HAND_POINTS; point++)
        if (points & 1U << point)
            g_string_append_printf(text, "%s%s%s", text->len ? ", " : "", hand->prefix,
                                   ht_hand_point_name(point));
}
