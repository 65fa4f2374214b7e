#include "report/smoothing.h"

#include "core/order.h"
#include "filters/filter.h"
#include "report/wording.h"

/* Shares of peak speed. */
static const double LARGE_TYPICAL_LOSS = 0.1, LARGE_QUICK_LOSS = 0.2;

/* Of the number that lies `offset` bytes into each movement's summary, where it is above 0. */
static double quantile_at(const ht_report_input *input, size_t offset, double share) {
    g_autofree double *values = g_new(double, input->trial_count);
    size_t count = 0;
    for (size_t i = 0; i < input->trial_count; i++) {
        const ht_movement_summary *movement = ht_used_movement(&input->trials[i]);
        if (movement && G_STRUCT_MEMBER(double, movement, offset) > 0)
            values[count++] = G_STRUCT_MEMBER(double, movement, offset);
    }
    return ht_quantile(values, count, share);
}

char *ht_sampling_rates(const ht_report_input *input) {
    double slowest = quantile_at(input, offsetof(ht_movement_summary, rate_hz), 0);
    double fastest = quantile_at(input, offsetof(ht_movement_summary, rate_hz), 1);
    if (isnan(slowest))
        return NULL;
    ht_numeral lowest = ht_significant(slowest, 3), highest = ht_significant(fastest, 3);
    return g_str_equal(lowest.text, highest.text)
               ? g_strdup(lowest.text)
               : g_strconcat(lowest.text, " to ", highest.text, NULL);
}

static ht_shortfall median_shortfall(const ht_report_input *input) {
    g_autofree double *whole = g_new(double, input->trial_count);
    g_autofree double *beyond_noise = g_new(double, input->trial_count);
    size_t count = 0;
    for (size_t i = 0; i < input->trial_count; i++) {
        const ht_movement_summary *movement = ht_used_movement(&input->trials[i]);
        if (movement && isfinite(movement->shortfall.beyond_noise)) {
            whole[count] = movement->shortfall.whole;
            beyond_noise[count++] = movement->shortfall.beyond_noise;
        }
    }
    return (ht_shortfall){ht_quantile(whole, count, 0.5), ht_quantile(beyond_noise, count, 0.5)};
}

bool ht_smoothing_cost_of(const ht_report_input *input, ht_smoothing_cost *cost) {
    double step = quantile_at(input, offsetof(ht_movement_summary, step_seconds), 0.5);
    double trial = quantile_at(input, offsetof(ht_movement_summary, trial_seconds), 0.5);
    double typical = quantile_at(input, offsetof(ht_movement_summary, peak.seconds), 0.5);
    double quick = quantile_at(input, offsetof(ht_movement_summary, peak.seconds), 0.1);
    double elapsed = quantile_at(input, offsetof(ht_movement_summary, peak.elapsed_seconds), 0.5);
    cost->step_seconds = step;
    if (!input->smoothing || !ht_filter_of(input->smoothing)->smooths ||
        isnan(step + trial + quick))
        return false;
    ht_trial_shape shape = {step, trial, isnan(elapsed) ? 0 : elapsed};
    cost->typical = ht_attenuation_of(input->smoothing, shape, typical);
    cost->quick = ht_attenuation_of(input->smoothing, shape, quick);
    cost->measured = median_shortfall(input);
    return true;
}

static bool is_large(const ht_smoothing_cost *cost) {
    return cost->typical.loss >= LARGE_TYPICAL_LOSS || cost->quick.loss >= LARGE_QUICK_LOSS ||
           cost->measured.beyond_noise >= LARGE_TYPICAL_LOSS;
}

char *ht_measured_loss(const ht_report_input *input, const ht_smoothing_cost *cost) {
    double loss = cost->measured.whole;
    if (isnan(loss))
        return g_strdup("");
    return g_strdup_printf(
        "In the median trial, peak speed was %s%% %s that under a light smoothing (LOWESS over %s "
        "ms); this includes the noise that the light smoothing lets through. ",
        ht_fixed(100 * fabs(loss), 1).text, loss < 0 ? "above" : "below",
        ht_significant(ht_light_window_ms(input->smoothing), 2).text);
}

static void append_large_loss(GString *text, const ht_smoothing_cost *cost) {
    double typical = cost->measured.beyond_noise > cost->typical.loss ? cost->measured.whole
                                                                      : cost->typical.loss;
    g_string_append_printf(text, "Smoothing lowers peak speed by about %s%% in a typical movement",
                           ht_fixed(100 * typical, 0).text);
    if (cost->quick.loss > typical)
        g_string_append_printf(text, " and %s%% in a quick one",
                               ht_fixed(100 * cost->quick.loss, 0).text);
}

static ht_numeral delay_ms(const ht_report_input *input, const ht_smoothing_cost *cost) {
    return ht_fixed(
        1000 * cost->step_seconds * ht_smooth_fir_delay(input->smoothing, cost->step_seconds), 0);
}

char *ht_smoothing_caution(const ht_report_input *input) {
    ht_smoothing_cost cost;
    if (!ht_smoothing_cost_of(input, &cost) || !(is_large(&cost) || input->smoothing->keep_delay))
        return NULL;
    GString *text = g_string_new(NULL);
    if (is_large(&cost)) {
        append_large_loss(text, &cost);
        g_string_append_printf(
            text,
            ", and makes movements start earlier and last longer. Before quoting speeds or "
            "times, compare with %s. ",
            input->smoothing->window_was_chosen ? "a shorter --window" : "--window auto");
    }
    if (input->smoothing->keep_delay)
        g_string_append_printf(
            text, "With --keep-delay, all times, reaction times included, are %s ms late.",
            delay_ms(input, &cost).text);
    return g_strchomp(g_string_free(text, false));
}

static void append_loss(GString *page, ht_attenuation reach) {
    ht_markup(page, "%s %s%% (a reach of %s ms)", reach.loss < 0 ? "gains" : "loses",
              ht_fixed(100 * fabs(reach.loss), 1).text,
              ht_fixed(1000 * reach.reach_seconds, 0).text);
}

void ht_append_smoothing(GString *page, const ht_report_input *input) {
    ht_smoothing_cost cost;
    if (!ht_smoothing_cost_of(input, &cost))
        return;
    g_autofree char *measured = ht_measured_loss(input, &cost);
    ht_markup(page, "<h3>What smoothing does to peak speed</h3><p class=\"%s\">%s",
              is_large(&cost) ? "warning" : "plain", measured);
    if (input->smoothing->window_was_chosen)
        ht_markup(page, "The window of %s ms was chosen from the data. ",
                  ht_significant(input->smoothing->window_ms, 2).text);
    if (ht_filter_of(input->smoothing)->is_causal)
        ht_markup(page, "The filter's delay of %s ms was %s all times.",
                  delay_ms(input, &cost).text,
                  input->smoothing->keep_delay ? "left in" : "taken out of");
    ht_markup(page, "</p>\n<p class=\"note\">Were each a single minimum-jerk reach with a peak as "
                    "wide, then by simulation a typical movement ");
    append_loss(page, cost.typical);
    ht_markup(page, ", and a quick one, at the 10th percentile, ");
    append_loss(page, cost.quick);
    ht_markup(page, ". A brief peak on top of a wider reach loses more, so the true loss "
                    "usually lies between the simulated and the measured one.</p>\n");
}
