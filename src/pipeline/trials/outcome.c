#include "pipeline/trials/outcome.h"

static void clear_placing(void *element) {
    ht_placing *placing = element;
    g_clear_pointer(&placing->calibration, g_rc_box_release);
    g_array_unref(placing->further);
    g_free(placing->track_name);
}

static void clear_outcome(void *element) {
    ht_outcome *outcome = element;
    if (outcome->placing)
        g_rc_box_release_full(outcome->placing, clear_placing);
    g_free(outcome->reason);
    g_free(outcome->remarks);
    g_free(outcome->track_name);
    g_free(outcome->start);
    g_free(outcome->losses);
    g_free(outcome->measurement ? outcome->measurement->displacements : NULL);
    g_free(outcome->measurement);
    g_free(outcome->submovements);
    g_free(outcome->summary);
    g_clear_pointer(&outcome->pieces, g_array_unref);
}

GArray *ht_outcomes_new(size_t count) {
    GArray *outcomes = g_array_sized_new(FALSE, TRUE, sizeof(ht_outcome), count);
    g_array_set_clear_func(outcomes, clear_outcome);
    return g_array_set_size(outcomes, count);
}

GPtrArray *ht_outcomes_clips(const GArray *outcomes) {
    GPtrArray *clips = g_ptr_array_sized_new(outcomes->len);
    for (guint i = 0; i < outcomes->len; i++)
        for (int view = 0; view < ht_view_count(HT_OUTCOME(outcomes, i)); view++)
            g_ptr_array_add(clips, ht_view_at(HT_OUTCOME(outcomes, i), view));
    return clips;
}

void ht_outcomes_fold_views(GArray *outcomes) {
    for (guint i = 0; i < outcomes->len; i++) {
        ht_outcome *trial = HT_OUTCOME(outcomes, i);
        for (int view = 1; view < ht_view_count(trial); view++) {
            ht_outcome *clip = ht_view_at(trial, view);
            g_autofree char *remarks = g_steal_pointer(&clip->remarks);
            if (remarks)
                ht_outcome_remark(trial, "view %d: %s", clip->given->view + 1, remarks);
            if (trial->fate == HT_FATE_USED && clip->fate != HT_FATE_USED)
                ht_outcome_drop(trial, clip->fate, "view %d: %s", clip->given->view + 1,
                                clip->reason);
        }
        for (int view = 1; view < ht_view_count(trial); view++)
            ht_view_at(trial, view)->fate = trial->fate;
    }
}

void ht_outcome_remark(ht_outcome *outcome, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *remark = g_strdup_vprintf(format, arguments), *earlier = outcome->remarks;
    va_end(arguments);
    outcome->remarks = g_strconcat(earlier ? earlier : "", earlier ? "; " : "", remark, NULL);
}

size_t ht_outcomes_count(const GArray *outcomes, ht_fate fate) {
    size_t count = 0;
    for (guint i = 0; i < outcomes->len; i++)
        count += HT_OUTCOME(outcomes, i)->fate == fate;
    return count;
}

bool ht_outcomes_check(const GArray *outcomes, ht_error *error) {
    size_t failed = ht_outcomes_count(outcomes, HT_FATE_FAILED);
    if (ht_outcomes_count(outcomes, HT_FATE_USED) == 0)
        return ht_fail(error, "no trial could be used: %zu failed, %zu left out, %zu excluded",
                       failed, ht_outcomes_count(outcomes, HT_FATE_LEFT_OUT),
                       ht_outcomes_count(outcomes, HT_FATE_EXCLUDED));
    return failed == 0 ||
           ht_fail(error, "%zu of %u trials failed; the results are those of the rest", failed,
                   outcomes->len);
}

void ht_outcome_drop(ht_outcome *outcome, ht_fate fate, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(outcome->reason);
    outcome->fate = fate;
    outcome->reason = g_utf8_make_valid(reason, -1);
}

void ht_outcome_exclude(ht_outcome *outcome, const char *cell) {
    ht_outcome_drop(outcome, HT_FATE_EXCLUDED, "excluded in the table (exclude = %s)", cell);
}

void ht_outcome_tell(const ht_outcome *outcome, const ht_progress *progress) {
    g_autofree char *name =
        *outcome->participant && *outcome->trial
            ? g_strdup_printf("participant %s, trial %s", outcome->participant, outcome->trial)
        : *outcome->trial
            ? g_strdup_printf("trial %s", outcome->trial)
            : g_strdup_printf("the trial at %s %zu", outcome->line_word, outcome->line);
    if (outcome->remarks)
        ht_progress_note(progress, "%s: %s", name, outcome->remarks);
    if (outcome->fate == HT_FATE_FAILED || outcome->fate == HT_FATE_LEFT_OUT)
        ht_progress_note(progress, "%s %s: %s", name,
                         outcome->fate == HT_FATE_FAILED ? "failed" : "is left out",
                         outcome->reason);
}
