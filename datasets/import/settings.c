#include "datasets/import/settings.h"

#include "datasets/import/format.h"

#include <math.h>

ht_import_settings ht_import_defaults(void) {
    return (ht_import_settings){.frames_per_second = NAN, .least_confidence = NAN};
}

#define FIELD(name) offsetof(ht_import_settings, name)

const ht_option ht_import_options[] = {
    {"pattern", "PATTERN",
     "take participant, trial and labels from each file's name, as in "
     "'{participant}/{condition}_{trial}'; * is any text",
     HT_OPTION_TEXT, .offset = FIELD(pattern)},
    {"points", "LIST", "keep only these points, as NAME or NAME=JOINT with commas between",
     HT_OPTION_TEXT, .offset = FIELD(points)},
    {"rename", "LIST", "rename points, as NAME=JOINT with commas between, and keep the others too",
     HT_OPTION_TEXT, .offset = FIELD(rename)},
    {"fps", "N", "the capture rate: for files with no clock, and in place of any other's",
     HT_OPTION_NUMBER, FIELD(frames_per_second), .minimum = 1e-3, .maximum = 1e7},
    {"keep-times", NULL, "take a column of times as it is, though uneven or at odds with the rate",
     HT_OPTION_FLAG, .offset = FIELD(keeps_times)},
    {"time-unit", "UNIT", "what times are counted in, where a Kinovea file does not say",
     HT_OPTION_TEXT, FIELD(time_unit), .choice = ht_time_unit_choice},
    {"unit", "UNIT", "the unit of length, for files that state none", HT_OPTION_TEXT, FIELD(unit),
     .choice = ht_length_unit_choice},
    {"min-confidence", "P",
     "a position with a lower likelihood or score is missing (default 0.6 for DeepLabCut, else 0)",
     HT_OPTION_NUMBER, FIELD(least_confidence), .minimum = 0, .maximum = 1},
    {"format", "NAME", "read the files only as this format (default: by their content)",
     HT_OPTION_TEXT, FIELD(format), .choice = ht_import_format_choice},
    {0},
};
