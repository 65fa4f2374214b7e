#include "pipeline/trials/edits.h"

#include "datasets/edit_checks.h"

void ht_edits_plan(const ht_trial *view, ht_outcome *trial) {
    for (size_t i = 0; i < view->edits.count; i++)
        trial->edits.of[view->edits.at[i]->kind]++;
    const ht_edit *exclusion = ht_edits_find(view->edits, HT_EDIT_EXCLUDE);
    if (exclusion && view->excluded)
        ht_outcome_drop(trial, HT_FATE_EXCLUDED, "excluded on review: %s", exclusion->reason);
    else if (view->stale && trial->fate == HT_FATE_USED)
        ht_outcome_drop(trial, HT_FATE_FAILED, "%s", view->stale);
}

bool ht_edits_suit_clock(const ht_trial *given, ht_outcome *trial) {
    ht_error cause;
    if (!trial->clock ||
        ht_edits_check_clock(given->edits, trial->frames_per_second, trial->by_fields, &cause))
        return true;
    ht_outcome_drop(trial, HT_FATE_FAILED, "%s", cause.message);
    return false;
}

/* Each edit goes to the last piece that starts before it, or else to the first. */
void ht_edits_count_pieces(const ht_outcome *whole) {
    for (int view = 0; whole->pieces && view < ht_view_count(whole); view++) {
        const ht_outcome *clip = ht_view_at(whole, view);
        ht_edits edits = clip->given->edits;
        guint piece = 0;
        for (size_t i = 0; i < edits.count; i++) {
            while (piece + 1 < whole->pieces->len &&
                   HT_OUTCOME(whole->pieces, piece + 1)->start_seconds <=
                       edits.at[i]->frame / clip->frames_per_second)
                piece++;
            HT_OUTCOME(whole->pieces, piece)->edits.of[edits.at[i]->kind]++;
        }
    }
}

static void add_to(json_t *counts, const char *key, json_int_t more) {
    json_object_set_new(counts, key,
                        json_integer(json_integer_value(json_object_get(counts, key)) + more));
}

json_t *ht_edit_counts_record(const ht_edit_counts *counts) {
    json_t *record = ht_edit_total(counts) ? json_object() : NULL;
    for (int kind = 0; record && kind < HT_EDIT_MARK; kind++)
        if (counts->of[kind])
            add_to(record, ht_edit_names[kind], counts->of[kind]);
    return record;
}

static void add_trial(json_t *counts, const ht_edit_counts *edits) {
    add_to(counts, "trials", ht_edit_total(edits) > 0);
    for (int kind = 0; kind < HT_EDIT_MARK; kind++)
        add_to(counts, ht_edit_names[kind], edits->of[kind]);
}

void ht_record_edits(json_t *record, const GArray *outcomes) {
    json_t *all = json_object(), *conditions = json_object();
    for (guint i = 0; i < outcomes->len; i++) {
        const ht_outcome *trial = HT_OUTCOME(outcomes, i);
        add_trial(all, &trial->edits);
        if (*trial->condition && !json_object_get(conditions, trial->condition))
            json_object_set_new(conditions, trial->condition, json_object());
        if (*trial->condition)
            add_trial(json_object_get(conditions, trial->condition), &trial->edits);
    }
    json_object_set_new(record, "corrections", all);
    json_object_set_new(record, "corrections_by_condition", conditions);
}
