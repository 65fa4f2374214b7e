#include "predict/settings.h"

ht_grasp_settings ht_grasp_defaults(void) {
    ht_front_end_settings front = ht_front_end_defaults();
    front.history_ms = NAN;
    return (ht_grasp_settings){
        .lead_ms = NAN,
        .copies = -1,
        .copy_scale_percent = 0,
        .copy_turn_degrees = 0,
        .copy_speed_percent = 15,
        .smoothness = 0.1,
        .coverage = 0.9,
        .calibration_folds = 3,
        .front = front,
        .learner = ht_model_defaults(),
    };
}

#define FIELD(name) .offset = offsetof(ht_grasp_settings, name)

const ht_option ht_grasp_options[] = {
    {"target", "WHAT", "time, distance, position, posture, or columns of trials.csv as A,B",
     HT_OPTION_TEXT, FIELD(target)},
    {"model", "NAME",
     "one of the models below, or several as A+B for their mean (default: by target)",
     HT_OPTION_TEXT, FIELD(model)},
    {"whole-reach", NULL, "let a network read all since the movement began, up to --history",
     HT_OPTION_FLAG, FIELD(whole_reach)},
    {"lead", "MS", "use windows that end up to this long before the grasp (default: from onset)",
     HT_OPTION_NUMBER, FIELD(lead_ms), .minimum = 1, .maximum = 60000},
    {"copies", "N", "altered copies of each reach to train on (default: by model)",
     HT_OPTION_INTEGER, FIELD(copies), .minimum = 0, .maximum = 50},
    {"copy-scale", "PERCENT", "the most by which a copy is larger or smaller", HT_OPTION_NUMBER,
     FIELD(copy_scale_percent), .minimum = 0, .maximum = 50},
    {"copy-turn", "DEGREES", "the most by which a copy is turned", HT_OPTION_NUMBER,
     FIELD(copy_turn_degrees), .minimum = 0, .maximum = 180},
    {"copy-speed", "PERCENT", "the most by which a copy is faster or slower", HT_OPTION_NUMBER,
     FIELD(copy_speed_percent), .minimum = 0, .maximum = 50},
    {"every-step", NULL, "take a network's loss at every step of a window", HT_OPTION_FLAG,
     FIELD(every_step)},
    {"squared-loss", NULL, "train a network on the squared error of time and distance too",
     HT_OPTION_FLAG, FIELD(squared_loss)},
    {"smoothness", "WEIGHT", "for lstm-smooth: the cost of a change from step to step",
     HT_OPTION_NUMBER, FIELD(smoothness), .minimum = 0, .maximum = 1000},
    {"row-steps", "N",
     "how many steps of a window a model other than a network reads (default: 1 with the usual "
     "inputs, which hold the past themselves, else 5)",
     HT_OPTION_INTEGER, FIELD(row_steps), .minimum = 1, .maximum = 100},
    {"coverage", "SHARE", "how often an interval or a set of classes should hold the truth",
     HT_OPTION_NUMBER, FIELD(coverage), .minimum = 0.5, .maximum = 0.99},
    {"calibration-folds", "N", "further fits, each without some users, that size the intervals",
     HT_OPTION_INTEGER, FIELD(calibration_folds), .minimum = 0, .maximum = 20},
    {0},
};

const ht_option ht_grasp_adapt_options[] = {
    {"windows", "N", "learn from this many windows, spread over the trials; 0 for all",
     HT_OPTION_INTEGER, FIELD(adapt_windows), .minimum = 0, .maximum = G_MAXINT},
    {"participant", "NAME", "the one to adapt to, if the study has several", HT_OPTION_TEXT,
     FIELD(participant)},
    {0},
};
