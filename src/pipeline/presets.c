#include "pipeline/presets.h"

typedef struct {
    const char *option, *value;
} preset_value;

typedef struct {
    ht_choice choice;
    const preset_value *values; /* a NULL option ends them */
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

static const preset presets[] = {
    {{"none", "the usual defaults"}, (const preset_value[]){{0}}},
    {{"thesis", "the smoothing, models and comparisons of Mikheev's thesis, for replication"},
     thesis},
};

const ht_choice *ht_preset_choice(size_t index) {
    return index < G_N_ELEMENTS(presets) ? &presets[index].choice : NULL;
}

bool ht_preset_apply(const char *name, const ht_option_group *groups, ht_error *error) {
    const preset *chosen = (const void *)ht_choice_find(ht_preset_choice, name);
    for (const preset_value *item = chosen->values; item->option; item++)
        if (!ht_options_set(groups, item->option, item->value, error))
            return false;
    return true;
}
