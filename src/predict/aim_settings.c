#include "predict/aim_settings.h"

static const char *const CUE_NAMES[] = {"alignment", "distance", "score", "radii"};

char *ht_cues_format(unsigned cues) {
    return ht_option_format_set(cues, CUE_NAMES, G_N_ELEMENTS(CUE_NAMES));
}

static char *format_cues(const void *field) {
    return ht_cues_format(*(const unsigned *)field);
}

bool ht_cues_parse(const char *text, void *cues, ht_error *error) {
    g_autofree char *unknown = ht_option_parse_set(text, CUE_NAMES, G_N_ELEMENTS(CUE_NAMES), cues);
    return (!unknown && *(unsigned *)cues) ||
           ht_fail_usage(error, "cues takes some of alignment, distance, score and radii, not '%s'",
                         unknown ? unknown : text);
}

#define FIELD(name) offsetof(ht_aim_settings, name)

const ht_option ht_aim_options[] = {
    {"forward", "AXIS",
     "where a head that is not turned looks: -z in OpenXR, +z in Unity, +x in Unreal",
     HT_OPTION_TEXT, FIELD(forward), .choice = ht_signed_axis_choice},
    {"cues", "LIST",
     "what the main tree reads, of alignment, distance, score and radii (default: all but score)",
     HT_OPTION_CUSTOM, FIELD(cues), .parse = ht_cues_parse, .format = format_cues},
    {"target-window", "FROM,TO",
     "seconds after the targets appear (default: chosen from the training trials)",
     HT_OPTION_NUMBER, FIELD(window_seconds), .maximum = HT_AIM_MOST_SECONDS, .count = 2},
    {"window-limit", "SHARE",
     "a chosen window ends by this share of the 5th percentile of the selection times",
     HT_OPTION_NUMBER, FIELD(latest_share), .minimum = 0.05, .maximum = 1},
    {"selection-margin", "SECONDS", "no window comes nearer to its trial's selection than this",
     HT_OPTION_NUMBER, FIELD(margin_seconds), .minimum = 0.05, .maximum = 10},
    {0},
};

ht_aim_settings ht_aim_defaults(void) {
    return (ht_aim_settings){"-z", 0, {NAN, NAN}, .latest_share = 0.65, .margin_seconds = 0.2};
}
