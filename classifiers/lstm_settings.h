/* How the LSTM is set. docs/grasp-models.md explains each setting. */
#ifndef HT_CLASSIFIERS_LSTM_SETTINGS_H
#define HT_CLASSIFIERS_LSTM_SETTINGS_H

#include "core/options.h"

enum {
    HT_MAX_LSTM_UNITS = 1024 /* in any one layer */
};

typedef struct {
    int units, dense_units, side_units;
    int epochs, epoch_windows, batch, patience;
    double rate, decay, penalty, clip, average;
    double dropout, noise, shift;
    double step_loss;
    int further_epochs;
    double further_rate;
} ht_lstm_settings;

ht_lstm_settings ht_lstm_defaults(void);
/* Fills an ht_model_settings, as ht_model_options does. */
extern const ht_option ht_lstm_options[];

#endif
