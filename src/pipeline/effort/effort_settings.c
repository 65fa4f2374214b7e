#include "pipeline/effort/effort_settings.h"

static const ht_choice *time_unit_choice(size_t index) {
    static const ht_choice units[] = {{"s", "seconds"}, {"ms", "milliseconds"}};
    return index < G_N_ELEMENTS(units) ? &units[index] : NULL;
}

#define FITTS(name) offsetof(ht_fitts_settings, name)

const ht_option ht_fitts_options[] = {
    {"by", "COLUMN", "analyse each value of this column, such as a device, on its own",
     HT_OPTION_TEXT, .offset = FITTS(by)},
    {"distance-column", "COLUMN", "the distance to the target (default: target_distance)",
     HT_OPTION_TEXT, .offset = FITTS(distance_column)},
    {"width-column", "COLUMN", "the target's width (default: target_width)", HT_OPTION_TEXT,
     .offset = FITTS(width_column)},
    {"time-column", "COLUMN", "the movement's duration (default: movementTime)", HT_OPTION_TEXT,
     .offset = FITTS(time_column)},
    {"time-unit", "UNIT", "of that column, unless its name ends in one (default: s)",
     HT_OPTION_TEXT, FITTS(time_unit), .choice = time_unit_choice},
    {"keep-outliers", NULL, "use trials that took far too long or ended far off", HT_OPTION_FLAG,
     .offset = FITTS(keeps_outliers)},
    {0},
};

static const ht_choice *body_choice(size_t index) {
    static const ht_choice bodies[] = {{"male", "an arm of 3.7 kg and 79 cm"},
                                       {"female", "an arm of 3.1 kg and 73 cm"}};
    return index < G_N_ELEMENTS(bodies) ? &bodies[index] : NULL;
}

#define ARM(name) offsetof(ht_endurance_settings, name)

const ht_option ht_endurance_options[] = {
    {"body", "NAME", "whose measures to use where the column 'body' is silent (default: male)",
     HT_OPTION_TEXT, ARM(body), .choice = body_choice},
    {"arm", "JOINTS",
     "left, right, or the joints' names as SHOULDER,ELBOW,HAND or with a wrist "
     "before the hand",
     HT_OPTION_TEXT, .offset = ARM(arm)},
    {"arm-masses", "UPPER,FORE,HAND", "own masses, in kg", HT_OPTION_NUMBER, ARM(masses),
     HT_MASS_RANGE, .count = 3},
    {"arm-lengths", "UPPER,FORE,HAND", "own lengths, in metres", HT_OPTION_NUMBER, ARM(lengths),
     HT_LENGTH_RANGE, .count = 3},
    {"max-torque", "NM", "the shoulder's greatest torque, in N m", HT_OPTION_NUMBER,
     ARM(max_torque), HT_TORQUE_RANGE},
    {"acceleration-window", "MS",
     "the span over which velocity is differentiated (default: as the noise needs)",
     HT_OPTION_NUMBER, ARM(window_ms), .minimum = 1, .maximum = 5000},
    {0},
};
