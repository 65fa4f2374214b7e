#include "pipeline/presets.h"

#include "predict/target.h"

typedef struct {
    const char *option, *value;
} preset_value;

enum {
    PLACE = 1 << HT_TARGET_TIME | 1 << HT_TARGET_DISTANCE | 1 << HT_TARGET_POSITION,
    POSTURE = 1 << HT_TARGET_POSTURE,
    LABELS = 1 << HT_TARGET_LABELS,
    ANY_TARGET = PLACE | POSTURE | LABELS,
};

typedef struct {
    unsigned targets;
    const preset_value *values;
} preset_part;

typedef struct {
    ht_choice choice;
    const preset_value *values; /* a NULL option ends them */
    const preset_part *parts;   /* in their place, for a grasp paper; NULL values end them */
} preset;

static const preset_value thesis[] = {
    {"filter", "lowess"},
    {"window-fraction", "0.5"},
    {"robust-passes", "0"},
    {"smooth-speed", "true"},
    {"keep-spikes", "true"},

    {"transforms", "none,none+lle:7:5,none+pca:7,none+unit,minmax,none+poly"},
    {"pairs", "true"},
    {"pair-transforms", "none"},
    {"test-share", "0.2"},

    {"models", "svm-sigmoid,forest,mlp"},
    {"class-weights", "none"},
    {"svm-gamma-by-count", "true"},
    {"trees", "10"},
    {"leaf-size", "1"},
    {"max-depth", "100"},
    {"mlp-layers", "1000"},
    {"mlp-solver", "sgd"},
    {"mlp-penalty", "0.0001"},
    {"mlp-epochs", "1000"},
    {"mlp-patience", "2"},
    {0},
};

/* Both papers train the same plain way. */
static const preset_value grasp_papers[] = {
    {"splits", "user,window"},   {"copies", "0"},
    {"squared-loss", "true"},    {"skip-intervals", "true"},
    {"lstm-units", "64"},        {"lstm-dense", "16"},
    {"lstm-epoch-windows", "0"}, {"lstm-patience", "0"},
    {"lstm-rate", "0.001"},      {"lstm-decay", "0"},
    {"lstm-average", "0"},       {"lstm-dropout", "0.2"},
    {"lstm-noise", "0"},         {"lstm-shift", "0"},
    {"lstm-step-loss", "0"},     {0},
};

static const preset_value valkov_network[] = {
    {"model", "lstm"},
    {"inputs", "vh+fp"},
    {"step", "1.04"},
    {"history", "26"},
    {"trial-folds", "4"},
    {"lstm-epochs", "60"},
    {"lstm-batch", "32"},
    {"lstm-penalty", "0.0001"},
    {"lstm-adapt-epochs", "50"},
    {"lstm-adapt-rate", "0.001"},
    {0},
};

static const preset_value valkov_labels[] = {{"lstm-units", "128"}, {0}};

static const preset_part valkov[] = {
    {ANY_TARGET, grasp_papers},
    {ANY_TARGET, valkov_network},
    {LABELS, valkov_labels},
    {0},
};

static const preset_value zeng_folds[] = {{"trial-folds", "5"}, {"adapt-sizes", "none"}, {0}};

static const preset_value zeng_network[] = {
    {"model", "lstm"},       {"lead", "2000"},      {"history", "2000"},
    {"whole-reach", "true"}, {"onset-search", "0"}, {"lstm-batch", "64"},
    {"lstm-penalty", "0"},   {"lstm-clip", "0"},    {0},
};

static const preset_value zeng_place[] = {
    {"compare", "lstm-jerk,minimum-jerk"},
    {"squared-loss", "false"},
    {"inputs", "palm"},
    {"lstm-epochs", "50"},
    {0},
};

static const preset_value zeng_posture[] = {
    {"compare", "lstm-smooth,linear,tree,forest,xgboost,svr"},
    {"inputs", "posture+dt"},
    {"lstm-dense", "32"},
    {"lstm-epochs", "100"},
    {0},
};

static const preset_value zeng_labels[] = {
    {"model", "forest"}, {"compare", "tree,xgboost,knn"},
    {"inputs", "zeng"},  {"row-steps", "1"},
    {"neighbours", "1"}, {0},
};

static const preset_part zeng[] = {
    {ANY_TARGET, grasp_papers},
    {ANY_TARGET, zeng_folds},
    {PLACE | POSTURE, zeng_network},
    {PLACE, zeng_place},
    {POSTURE, zeng_posture},
    {LABELS, zeng_labels},
    {0},
};

static const preset presets[] = {
    {{"none", "the usual defaults"}, .values = (const preset_value[]){{0}}},
    {{"thesis", "the smoothing, models and comparisons of Mikheev's thesis, for replication"},
     .values = thesis},
    {{"valkov", "for grasp: the features, network and leaky split of Valkov and others"},
     .parts = valkov},
    {{"zeng", "for grasp: the features, models and leaky split of Zeng"}, .parts = zeng},
};

const ht_choice *ht_preset_choice(size_t index) {
    return index < G_N_ELEMENTS(presets) ? &presets[index].choice : NULL;
}

static const preset *preset_called(const char *name) {
    return (const void *)ht_choice_find(ht_preset_choice, name);
}

bool ht_preset_is_of_grasps(const char *name) {
    return name && preset_called(name)->parts;
}

bool ht_preset_suits(const char *name, bool is_for_grasps) {
    return !name || g_str_equal(name, "none") || ht_preset_is_of_grasps(name) == is_for_grasps;
}

bool ht_preset_check_use(const char *name, bool is_for_grasps, ht_error *error) {
    if (ht_preset_suits(name, is_for_grasps))
        return true;
    return ht_fail_usage(error, "--preset %s is %s the grasp commands; leave it out, or give %s",
                         name, is_for_grasps ? "not for" : "only for",
                         is_for_grasps ? "valkov or zeng" : "thesis");
}

static bool set_values(const preset_value *values, const ht_option_group *groups, ht_error *error) {
    for (const preset_value *item = values; item->option; item++)
        if (!ht_options_set(groups, item->option, item->value, error))
            return false;
    return true;
}

bool ht_preset_apply(const char *name, const char *target, const ht_option_group *groups,
                     ht_error *error) {
    const preset *chosen = preset_called(name);
    if (!chosen->parts)
        return set_values(chosen->values, groups, error);
    unsigned kind = target ? 1U << ht_grasp_target_parse(target, NULL) : 0;
    for (const preset_part *part = chosen->parts; part->values; part++)
        if (part->targets & kind && !set_values(part->values, groups, error))
            return false;
    return true;
}
