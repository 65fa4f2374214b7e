/* What the smoothing did to a study's speeds and times, in plain text. */
#ifndef HT_REPORT_SMOOTHING_H
#define HT_REPORT_SMOOTHING_H

#include "filters/attenuation.h"
#include "report/overview.h"

typedef struct {
    double step_seconds;           /* the median over the movements */
    ht_attenuation typical, quick; /* for the median peak of speed, and the 10th percentile */
    ht_shortfall measured;         /* the medians over the movements */
} ht_smoothing_cost;

/* In hertz: "500", or "240 to 500". NULL without a movement. The caller frees it. */
char *ht_sampling_rates(const ht_report_input *input);

/* False without a movement to judge by, or without smoothing; the step is filled even then. */
bool ht_smoothing_cost_of(const ht_report_input *input, ht_smoothing_cost *cost);

/* A sentence on `cost->measured`, with a space after it; empty if unknown. The caller frees it. */
char *ht_measured_loss(const ht_report_input *input, const ht_smoothing_cost *cost);

/* For the opening answer; NULL when all is well. The caller frees it. */
char *ht_smoothing_caution(const ht_report_input *input);

/* A part of the section on quality. */
void ht_append_smoothing(GString *page, const ht_report_input *input);

#endif
