#include "trackers/hands.h"

static const ht_choice *hand_at(size_t index) {
    static const ht_choice hands[] = {
        {"moving", "the one that moves most"},
        {"left", "the person's left hand, in footage that is not mirrored"},
        {"right", "the person's right hand"},
    };
    return index < G_N_ELEMENTS(hands) ? &hands[index] : NULL;
}

ht_hand_settings ht_hand_defaults(void) {
    return (ht_hand_settings){.hand = hand_at(0)->name, .threads = 1};
}

const ht_option ht_hand_options[] = {
    {"hand", "WHICH", "the hand to report", HT_OPTION_TEXT, offsetof(ht_hand_settings, hand),
     .choice = hand_at},
    {"hand-models", "DIR",
     "the folder of the hand models (default: those that came with the program)", HT_OPTION_TEXT,
     .offset = offsetof(ht_hand_settings, models)},
    {0},
};
