#include "pipeline/trials/supplied.h"

#include <math.h>

enum {
    STIMULUS,
    ONSET,
    OFFSET,
    KIND_COUNT
};

static const struct {
    const char *key, *columns;
} kinds[KIND_COUNT] = {
    [STIMULUS] = {"stimulus", "stimulus_time"},
    [ONSET] = {"onset", "onset_time"},
    [OFFSET] = {"offset", "offset_time or grasp_time"},
};

/* A model that learned from a few corrected times has seen next to none but those that we find. */
static const char CORRECTED[] = "corrected";

static const char *share_of(size_t given, size_t by_hand, size_t found) {
    return !given ? "none" : !found ? "all" : by_hand == given ? CORRECTED : "some";
}

json_t *ht_supplied_times(const GArray *outcomes, const ht_segment_settings *segmenting) {
    size_t given[KIND_COUNT] = {0}, by_hand[KIND_COUNT] = {0}, found[KIND_COUNT] = {0};
    for (guint i = 0; i < outcomes->len; i++) {
        const ht_measurement *measurement = HT_OUTCOME(outcomes, i)->measurement;
        if (!measurement)
            continue;
        const ht_trial_events *events = &measurement->events;
        /* An excerpt without a stimulus has no reaction time at all. */
        if (!events->is_excerpt || !isnan(events->stimulus_seconds))
            (isnan(events->stimulus_seconds) ? found : given)[STIMULUS]++;
        if (g_str_equal(segmenting->segment, "none"))
            continue;
        (isnan(events->onset_seconds) ? found : given)[ONSET]++;
        (isnan(events->offset_seconds) ? found : given)[OFFSET]++;
        const unsigned *edits = HT_OUTCOME(outcomes, i)->edits.of;
        by_hand[ONSET] += edits[HT_EDIT_ONSET];
        by_hand[OFFSET] += edits[HT_EDIT_OFFSET] || edits[HT_EDIT_GRASP];
    }
    json_t *record = json_object();
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (given[kind] || found[kind])
            json_object_set_new(record, kinds[kind].key,
                                json_string(share_of(given[kind], by_hand[kind], found[kind])));
    return record;
}

bool ht_supplied_check(const json_t *these, const json_t *trained, bool uses_reaction_time,
                       ht_error *error) {
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        const char *own = json_string_value(json_object_get(these, kinds[kind].key));
        const char *wanted = json_string_value(json_object_get(trained, kinds[kind].key));
        if (!own || !wanted || g_str_equal(own, wanted) || g_str_equal(wanted, "some") ||
            (kind == STIMULUS && !uses_reaction_time))
            continue;
        if (g_str_equal(wanted, CORRECTED) && g_str_equal(own, "none"))
            continue;
        if (g_str_equal(own, CORRECTED) && g_str_equal(wanted, "none"))
            return ht_fail(
                error,
                "some of its trials have their %s set by hand, and none of the model's had, so "
                "their features are not comparable; take those rows out of corrections.csv, or "
                "train the model again on trials that were corrected alike",
                kinds[kind].key);
        own = g_str_equal(own, CORRECTED) ? "some" : own;
        wanted = g_str_equal(wanted, CORRECTED) ? "none" : wanted;
        bool was_given = g_str_equal(wanted, "all");
        return ht_fail(error,
                       "%s of its trials come with %s, and %s of the model's did, so their "
                       "features are not comparable; %s trials.csv, or train the model again %s it",
                       g_str_equal(own, "some") && was_given ? "only some" : own,
                       kinds[kind].columns, wanted,
                       was_given ? "give that time for every trial in" : "remove that column from",
                       was_given ? "without" : "with");
    }
    return true;
}
