#include "simulate/pointing.h"

const ht_sim_pointing_settings ht_sim_pointing_defaults = HT_SIM_POINTING_DEFAULTS(2);

#define FIELD(name) offsetof(ht_sim_pointing_settings, name)

const ht_option ht_sim_pointing_options[] = {
    {"participants", "N", "people in the study", HT_OPTION_INTEGER, FIELD(participants),
     .minimum = 1, .maximum = 10000},
    {"trials", "N", "trials for each participant", HT_OPTION_INTEGER, FIELD(trials), .minimum = 1,
     .maximum = 10000},
    {"levels", "N", "values of parallax, evenly spaced from -6 to 6", HT_OPTION_INTEGER,
     FIELD(levels), .minimum = 2, .maximum = 13},
    {"effect", "SIZE", "how strongly parallax acts; 0 for not at all", HT_OPTION_NUMBER,
     FIELD(effect), .minimum = 0, .maximum = 3},
    {"fitts", "A,B",
     "reach for targets of set distance and width, in A + B log2(distance/width + 1) seconds",
     HT_OPTION_NUMBER, FIELD(fitts_seconds), .minimum = 0, .maximum = 1, .count = 2},
    {"hazards", "LIST", "difficulties for a tracker: names with commas between, all, or none",
     HT_OPTION_TEXT, .offset = FIELD(hazards)},
    {"width", "PX", "of the picture; even", HT_OPTION_INTEGER, FIELD(width), .minimum = 160,
     .maximum = 4096},
    {"height", "PX", "of the picture; even", HT_OPTION_INTEGER, FIELD(height), .minimum = 120,
     .maximum = 4096},
    {"fps", "N", "frames a second", HT_OPTION_NUMBER, FIELD(frames_per_second), .minimum = 10,
     .maximum = 10000},
    {"colour", NULL, "film in colour instead of grey", HT_OPTION_FLAG, .offset = FIELD(colour)},
    {"texture", "SIZE", "strength of the skin's texture; 0 for smooth skin", HT_OPTION_NUMBER,
     FIELD(texture), .minimum = 0, .maximum = 3},
    {"noise", "LEVELS", "standard deviation of the sensor's noise, in grey levels",
     HT_OPTION_NUMBER, FIELD(noise_levels), .minimum = 0, .maximum = 50},
    {"compression", "N", "x264's CRF; 0 is lossless", HT_OPTION_INTEGER, FIELD(compression),
     .minimum = 0, .maximum = 51},
    {"samples-only", NULL, "write noisy samples and no video", HT_OPTION_FLAG,
     .offset = FIELD(samples_only)},
    {"jitter", "PX", "standard deviation of the noise in those samples", HT_OPTION_NUMBER,
     FIELD(jitter_px), .minimum = 0, .maximum = 50},
    {0},
};
