#include "report/sections.h"
#include "report/wording.h"

#include <math.h>
#include <string.h>

/* A setting as it was typed, without padding zeros. */
static ht_numeral setting(double value) {
    ht_numeral result;
    g_ascii_formatd(result.text, sizeof result.text, "%g", value);
    return result;
}

static void append_smoothing(GString *page, const ht_smooth_settings *smoothing) {
    if (isnan(smoothing->max_gap_ms))
        ht_markup(page, "Gaps of up to 50 ms, or two samples if that is longer,");
    else
        ht_markup(page, "Gaps of up to %s ms", setting(smoothing->max_gap_ms).text);
    ht_markup(page, " were bridged; a trial with a longer gap in its movement was left out. ");
    if (strcmp(smoothing->filter, "none") == 0) {
        ht_markup(page, "Positions were not smoothed. ");
        return;
    }
    bool by_time = isnan(smoothing->window_fraction);
    ht_markup(page, "%s smoothed (%s) over a window of %s%s, widened if it held too few samples. ",
              smoothing->keep_spikes ? "Positions were"
                                     : "Isolated spikes were replaced, and positions were",
              smoothing->filter,
              setting(by_time ? smoothing->window_ms : 100 * smoothing->window_fraction).text,
              by_time ? " ms" : "% of the trial");
}

static void append_segmenting(GString *page, const ht_overview *overview) {
    const ht_segment_settings *segmenting = overview->input->segmenting;
    if (strcmp(segmenting->segment, "none") == 0) {
        ht_markup(page, "Each whole trial counts as the movement.");
        return;
    }
    ht_markup(page, "Unless the table of trials gives its times, a movement ");
    bool relative = !isnan(segmenting->threshold_percent);
    bool absolute = !isnan(segmenting->threshold_speed);
    if (!relative && !absolute) {
        ht_markup(page, "starts where speed rises above 5%% of its peak and above the noise at "
                        "rest, and ends where the hand comes to rest.");
        return;
    }
    ht_markup(page, "starts and ends where speed crosses %s",
              relative && absolute ? "the higher of " : "");
    if (relative)
        ht_markup(page, "%s%% of its peak%s", setting(segmenting->threshold_percent).text,
                  absolute ? " and " : ".");
    if (absolute)
        ht_markup(page, "%s %s/s.", setting(segmenting->threshold_speed).text,
                  overview->length_unit);
}

static void append_validation(GString *page, const ht_overview *overview) {
    const ht_evaluation *evaluation = overview->input->evaluation;
    static const char *const shuffled[] = {
        [HT_DESIGN_WITHIN_GROUPS] = "within",
        [HT_DESIGN_BETWEEN_GROUPS] = "between whole",
        [HT_DESIGN_ONE_GROUP] = "among the",
    };
    const char *held_out =
        evaluation->design == HT_DESIGN_ONE_GROUP ? "trial" : overview->group_noun;
    ht_markup(page,
              "<p>The models saw %s of %s. They were cross-validated in %d folds with whole %ss "
              "held out, and anything learned from the data was learned inside the training fold.",
              ht_counted(evaluation->feature_count, "feature").text,
              ht_counted(evaluation->rows, "trial").text, evaluation->fold_count, held_out);
    if (!isnan(evaluation->p_value))
        ht_markup(page,
                  " Balanced accuracy was tested at the %s level by repeating the validation with "
                  "the labels shuffled %s %ss. Shuffling stops early once the answer is clear.",
                  setting(HT_SIGNIFICANCE_LEVEL).text, shuffled[evaluation->design], held_out);
    ht_markup(page, "</p>\n");
}

static void append_settings(GString *page, const ht_option_group *groups) {
    ht_markup(page, "<h3>Settings</h3><p class=\"settings\">");
    for (; groups->options; groups++)
        for (const ht_option *option = groups->options; option->name; option++) {
            g_autofree char *value = ht_option_format(option, groups->settings);
            /* The page is the same for any number of threads. */
            if (value && strcmp(option->name, "threads") != 0)
                ht_markup(page, "<code>%s = <bdi>%s</bdi></code> ", option->name, value);
        }
    ht_markup(page, "</p>\n");
}

void ht_section_method(GString *page, const ht_overview *overview) {
    const ht_report_input *input = overview->input;
    if (input->smoothing && input->segmenting) {
        ht_markup(page, "<p>");
        if (input->recording_count)
            ht_markup(page,
                      "Recordings without trial times were cut at the hand's rests and turns, and "
                      "each part was then treated as a trial. A part has no reaction time unless a "
                      "stimulus time was given. ");
        append_smoothing(page, input->smoothing);
        append_segmenting(page, overview);
        ht_markup(page, "</p>\n");
    }
    if (input->evaluation)
        append_validation(page, overview);
    if (input->settings)
        append_settings(page, input->settings);
    ht_markup(page, "<p class=\"note\">Made by handtrace %s.</p>\n", HT_VERSION);
}
