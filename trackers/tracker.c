#include "trackers/tracker.h"

static const ht_tracker_type *const trackers[] = {
    &ht_tracker_anchored, &ht_tracker_hand,       &ht_tracker_kcf,
    &ht_tracker_sct,      &ht_tracker_opencv_kcf, &ht_tracker_opencv_csrt,
};

static const ht_choice *tracker_at(size_t index) {
    return index < G_N_ELEMENTS(trackers) ? &trackers[index]->choice : NULL;
}

static const ht_choice *kernel_at(size_t index) {
    static const ht_choice kernels[] = {
        {"gaussian", "tells the target from its surroundings a little better"},
        {"linear", "a plain correlation"},
    };
    return index < G_N_ELEMENTS(kernels) ? &kernels[index] : NULL;
}

const ht_tracker_type *ht_tracker_type_for(const ht_tracker_settings *settings,
                                           const ht_track_request *request) {
    if (!settings->tracker)
        return request->point_count > 0 ? &ht_tracker_anchored : &ht_tracker_hand;
    return (const ht_tracker_type *)ht_choice_find(tracker_at, settings->tracker);
}

ht_tracker_settings ht_tracker_defaults(void) {
    return (ht_tracker_settings){.kernel = kernel_at(0)->name, .hands = ht_hand_defaults()};
}

const ht_option ht_tracker_options[] = {
    {"tracker", "NAME", "how to follow (default: anchored with a point or box, else hand)",
     HT_OPTION_TEXT, offsetof(ht_tracker_settings, tracker), .choice = tracker_at},
    {"kernel", "NAME", "the correlation filter's kernel", HT_OPTION_TEXT,
     offsetof(ht_tracker_settings, kernel), .choice = kernel_at},
    {0},
};
