#include "report/answer.h"

#include "report/candidates.h"
#include "report/cautions.h"
#include "report/contrast.h"
#include "report/edits.h"
#include "report/sections.h"
#include "report/smoothing.h"
#include "report/wording.h"

#include <math.h>

/* Of the way from chance to perfect: below this, a significant result is called weak. */
#define WEAK_GAIN (1.0 / 3)
/* A gap this wide between two conditions' shares of lost trials is worth a warning. */
#define UNEVEN_LOSS 0.1

enum {
    MOST_PAIRS_NAMED = 4
};

static void say_score(GArray *answer, const ht_overview *overview) {
    const ht_evaluation *evaluation = overview->input->evaluation;
    const ht_model_score *best = &evaluation->models[evaluation->best_model];
    g_autofree char *test =
        isnan(evaluation->p_value)
            ? g_strdup("")
            : g_strdup_printf(" (p = %s, from %s of the labels)",
                              ht_p_value(evaluation->p_value).text,
                              ht_counted(evaluation->permutations, "shuffle").text);
    const char *unit = ht_held_out_noun(overview);
    g_autofree char *title = ht_candidate_title(evaluation, best);
    g_autofree char *choice =
        evaluation->model_count > 1
            ? g_strdup_printf("; as the best of %zu, the score is somewhat optimistic",
                              evaluation->model_count)
            : g_strdup("");
    ht_state(
        answer, HT_SAY_PARAGRAPH,
        "On %ss it had not seen, the %smodel (%s) reached a balanced accuracy of %s, where chance "
        "is %s%s. Its 95%% interval over %ss is %s to %s%s.",
        unit, evaluation->model_count > 1 ? "best " : "", title,
        ht_percent(best->balanced_accuracy).text, ht_percent(evaluation->chance).text, test, unit,
        ht_percent(best->balanced_bounds.low).text, ht_percent(best->balanced_bounds.high).text,
        choice);
    if (evaluation->split_trials)
        ht_state(answer, HT_SAY_PARAGRAPH,
                 "Its plain accuracy is %s (majority share %s). On one random split of the trials, "
                 "which tests on people it has seen, that is %s (majority share %s).",
                 ht_percent(best->accuracy).text, ht_percent(evaluation->majority).text,
                 ht_percent(best->split.accuracy).text,
                 ht_percent(evaluation->split_majority).text);
}

static void say_pairs(GArray *answer, const ht_report_input *input) {
    const ht_evaluation *whole = input->evaluation;
    g_autoptr(GString) names = g_string_new(NULL);
    size_t found = 0, open = 0;
    for (const ht_class_pair *pair = whole->pairs; pair < whole->pairs + whole->pair_count; pair++)
        if (pair->evaluation && pair->evaluation->verdict == HT_VERDICT_TOLD_APART) {
            g_autofree char *first = ht_quoted(input->table->class_names[pair->first]);
            g_autofree char *second = ht_quoted(input->table->class_names[pair->second]);
            g_string_append_printf(names, "%s %s from %s", found++ ? ";" : ":", first, second);
        } else {
            open += !pair->evaluation || pair->evaluation->verdict != HT_VERDICT_NOTHING_FOUND ||
                    (double)whole->pair_count / pair->evaluation->distinct_shuffles >=
                        HT_SIGNIFICANCE_LEVEL;
        }
    bool named = found <= MOST_PAIRS_NAMED && found < whole->pair_count;
    ht_state(
        answer, HT_SAY_PARAGRAPH,
        "Allowing for all the comparisons, %zu of the %zu pairs of conditions can be told apart%s.",
        found, whole->pair_count, named ? names->str : "");
    if (open)
        ht_state(
            answer, HT_SAY_WARNING,
            "For %s, there are too few participants or trials to be sure of passing that test, "
            "however clear the difference.",
            ht_counted(open, "pair").text);
}

/* 1 if the medians rise from each condition to the next, -1 if they fall, otherwise 0. */
static int trend(const ht_contrast *contrast) {
    bool rises = true, falls = true;
    for (size_t i = 1; i < contrast->condition_count; i++) {
        rises = rises && contrast->conditions[i].median > contrast->conditions[i - 1].median;
        falls = falls && contrast->conditions[i].median < contrast->conditions[i - 1].median;
    }
    return rises - falls;
}

static void append_direction(GString *text, const ht_overview *overview,
                             const ht_contrast *contrast) {
    if (contrast->condition_count < 2) {
        g_string_append(text, "has no value in most conditions.");
        return;
    }
    const ht_quartiles *low = &contrast->conditions[contrast->lowest];
    const ht_quartiles *high = &contrast->conditions[contrast->highest];
    ht_numeral unit = ht_unit_of_feature(overview, contrast->name);
    ht_numeral least = ht_significant(low->median, contrast->digits);
    if (low == high) {
        g_string_append_printf(text,
                               "has the same median in every condition (%s%s), so the difference "
                               "is not a simple shift.",
                               least.text, unit.text);
        return;
    }
    bool pair = contrast->condition_count == 2;
    if (!pair && overview->ordered && trend(contrast))
        g_string_append(text, trend(contrast) > 0 ? "rises from each condition to the next: it "
                                                  : "falls from each condition to the next: it ");
    g_autofree char *low_name = ht_quoted(low->condition->name);
    g_autofree char *high_name = ht_quoted(high->condition->name);
    g_string_append_printf(text, "is %s in %s (median %s%s) %s in %s (%s%s).",
                           pair ? "higher" : "highest", high_name,
                           ht_significant(high->median, contrast->digits).text, unit.text,
                           pair ? "than" : "and lowest", low_name, least.text, unit.text);
    if (contrast->compared > 1)
        g_string_append_printf(text, " %s that way in %zu of %zu %ss.",
                               pair ? "It goes" : "Those two differ", contrast->agreeing,
                               contrast->compared, overview->group_noun);
}

static void say_features(GArray *answer, const ht_overview *overview) {
    const ht_evaluation *evaluation = overview->input->evaluation;
    size_t count = ht_leading_feature_count(evaluation);
    if (count)
        ht_state(answer, HT_SAY_PARAGRAPH, "The features that the %s relied on most:",
                 evaluation->ranking_model == evaluation->best_model
                     ? "model"
                     : evaluation->models[evaluation->ranking_model].title);
    else
        ht_state(answer, HT_SAY_PARAGRAPH, "No single feature stands out.");
    for (size_t rank = 0; rank < count; rank++) {
        g_autofree ht_contrast *contrast = ht_contrast_new(overview, rank);
        const ht_feature *feature = ht_measured_feature(overview->input, contrast->name);
        g_autofree char *quoted = ht_quoted(contrast->name);
        g_autoptr(GString) text = g_string_new(feature ? feature->help : quoted);
        text->str[0] = g_ascii_toupper(text->str[0]);
        size_t subject_bytes = text->len;
        if (feature)
            g_string_append_printf(text, " (%s)", feature->name);
        append_direction(g_string_append_c(text, ' '), overview, contrast);
        const char *caution = ht_caution(overview->input, feature);
        if (caution)
            g_string_append_printf(text, " Caution: %s.", caution);
        ht_state(answer, HT_SAY_ITEM, "%s", text->str);
        g_array_index(answer, ht_statement, answer->len - 1).subject_bytes = subject_bytes;
    }
    const ht_feature_importance *ranking = evaluation->importance;
    bool together = count > 1;
    for (size_t rank = 1; rank < count; rank++)
        together = together && ranking[rank].cluster == ranking[0].cluster;
    if (together)
        ht_state(answer, HT_SAY_PARAGRAPH,
                 "These are correlated, so they may all show one effect.");
}

static void warn_of_blocks(GArray *answer, const ht_evaluation *evaluation) {
    ht_state(answer, HT_SAY_WARNING,
             "The table has the conditions in blocks, too few to shuffle whole. If the trials were "
             "made in that order, p is too small, and what differs may be only the blocks%s. If "
             "the table was merely sorted, put its rows in the order of the trials.",
             evaluation->design == HT_DESIGN_ONE_GROUP
                 ? ""
                 : "; the tests under Effects allow for that");
}

static void say_told_apart(GArray *answer, const ht_overview *overview, const char *of_label) {
    const ht_evaluation *evaluation = overview->input->evaluation;
    double score = evaluation->models[evaluation->best_model].balanced_accuracy;
    bool weak = score - evaluation->chance < WEAK_GAIN * (1 - evaluation->chance);
    bool in_doubt = ht_assumes_interleaving(evaluation);
    ht_state(answer, HT_SAY_HEADLINE, "The conditions%s can be told apart%s%s.", of_label,
             weak ? ", though only weakly" : "",
             in_doubt ? ", provided that their trials were interleaved" : "");
    if (in_doubt)
        warn_of_blocks(answer, evaluation);
    say_score(answer, overview);
    if (evaluation->pair_count)
        say_pairs(answer, overview->input);
    else if (evaluation->chance < 0.5)
        ht_state(answer, HT_SAY_PARAGRAPH,
                 "That shows that some conditions differ, not that every pair does.");
    if (evaluation->importance)
        say_features(answer, overview);
}

static void say_nothing_found(GArray *answer, const ht_overview *overview, const char *of_label) {
    const ht_effects *effects = overview->input->effects;
    bool features_differ = effects && ht_effects_any_survive(effects);
    ht_state(answer, HT_SAY_HEADLINE, "%s the conditions%s apart.",
             features_differ ? "No model was shown to tell" : "Nothing was found that tells",
             of_label);
    say_score(answer, overview);
    ht_state(answer, HT_SAY_PARAGRAPH,
             "That is not clearly above chance, so the importance ranking means nothing. This does "
             "not prove that there is no effect: a small one, or one that these features do not "
             "measure, can go unseen in %s.",
             ht_counted(overview->input->evaluation->rows, "trial").text);
}

static void say_untested(GArray *answer, const ht_overview *overview, const char *of_label) {
    const ht_evaluation *evaluation = overview->input->evaluation;
    if (evaluation->verdict == HT_VERDICT_TOO_FEW)
        ht_state(answer, HT_SAY_HEADLINE,
                 "There are too few trials to say whether the conditions%s differ.", of_label);
    else
        ht_state(answer, HT_SAY_HEADLINE, "Whether the conditions%s differ was not tested.",
                 of_label);
    if (evaluation->shortage == HT_SHORTAGE_TRIALS)
        ht_state(
            answer, HT_SAY_PARAGRAPH,
            "%zu trials are too few for significance: a test needs two conditions of at least %d "
            "trials each.",
            evaluation->rows, HT_MIN_CLASS_TRIALS);
    else if (evaluation->shortage == HT_SHORTAGE_SHUFFLES)
        ht_state(answer, HT_SAY_PARAGRAPH,
                 "The %ss are too few for significance: the labels have only %s, so even a perfect "
                 "score could be luck.",
                 evaluation->design == HT_DESIGN_BETWEEN_GROUPS ? overview->group_noun
                 : evaluation->blocking == HT_BLOCKS_RECORDINGS ? "recording"
                                                                : "trial",
                 ht_counted((size_t)evaluation->distinct_shuffles, "distinct shuffle").text);
    else
        ht_state(answer, HT_SAY_PARAGRAPH,
                 "Too few shuffles of the labels were asked for to reach significance. Raise "
                 "--permutations.");
    say_score(answer, overview);
    ht_state(
        answer, HT_SAY_PARAGRAPH,
        "Without a test, that score and the importance ranking may be luck. Draw no conclusion "
        "from them, either way.");
}

/* Of a grid of transforms, only the best candidate gets a warning of its own. */
static void warn_of_one_class(GArray *answer, const ht_evaluation *evaluation) {
    size_t unnamed = 0;
    for (size_t i = 0; i < evaluation->model_count; i++) {
        const ht_model_score *model = &evaluation->models[i];
        if (!model->predicts_one_class && !model->predicts_nearly_one_class)
            continue;
        g_autofree char *title = ht_candidate_title(evaluation, model);
        if (evaluation->chain_count > 1 && i != evaluation->best_model)
            unnamed++;
        else if (model->predicts_one_class)
            ht_state(
                answer, HT_SAY_WARNING,
                "The %s predicts only one class, so its accuracy is just that class's share of "
                "the trials.",
                title);
        else
            ht_state(
                answer, HT_SAY_WARNING,
                "The %s predicts one class for nearly every trial, so its accuracy is little but "
                "that class's share of them.",
                title);
    }
    if (unnamed)
        ht_state(
            answer, HT_SAY_WARNING,
            "%zu of the other candidates %s only one class, or nearly; such an accuracy is little "
            "but that class's share of the trials.",
            unnamed, unnamed == 1 ? "predicts" : "predict");
}

static void warn_of_models(GArray *answer, const ht_overview *overview) {
    const ht_evaluation *evaluation = overview->input->evaluation;
    warn_of_one_class(answer, evaluation);
    if (evaluation->design == HT_DESIGN_ONE_GROUP)
        ht_state(
            answer, HT_SAY_WARNING,
            "Trials were held out, not participants, as there is only one %s or none is named. The "
            "result says nothing about other people.",
            overview->group_noun);
    else if (overview->group_column) {
        g_autofree char *column = ht_quoted(overview->group_column);
        ht_state(
            answer, HT_SAY_WARNING,
            "The groups held out are the values of %s. Unless each person is in just one group, "
            "the result says nothing about other people.",
            column);
    }
    if (evaluation->untrained_trials)
        ht_state(
            answer, HT_SAY_WARNING,
            "%s could not be got right, being held out with all the others of the same condition.",
            ht_counted(evaluation->untrained_trials, "trial").text);
}

static void say_effects(GArray *answer, const ht_overview *overview) {
    const ht_report_input *input = overview->input;
    const ht_crossing *crossing = &input->effects->crossing;
    bool is_told_apart = input->evaluation->verdict == HT_VERDICT_TOLD_APART;
    g_autofree char *finding = ht_effects_finding(overview);
    if (crossing->factor_count > 1 || (!is_told_apart && ht_effects_any_survive(input->effects)))
        ht_state(answer, HT_SAY_PARAGRAPH, "The features were also tested one by one. %s", finding);
    for (int i = 0; is_told_apart && i < crossing->factor_count; i++) {
        const ht_factor *factor = &crossing->factors[i];
        g_autofree char *name = ht_quoted(factor->name);
        if (g_strcmp0(factor->name, input->table->label_name) != 0 &&
            ht_factor_is_uneven(factor, input->table->classes, input->table->class_count,
                                input->evaluation->rows))
            ht_state(
                answer, HT_SAY_WARNING,
                "The conditions are spread unevenly over %s, so the model may be recognising that "
                "instead. The tests under Effects allow for it.",
                name);
    }
}

static void say_evaluation(GArray *answer, const ht_overview *overview, const char *of_label) {
    const ht_evaluation *evaluation = overview->input->evaluation;
    if (evaluation->verdict == HT_VERDICT_TOLD_APART)
        say_told_apart(answer, overview, of_label);
    else if (evaluation->verdict == HT_VERDICT_NOTHING_FOUND)
        say_nothing_found(answer, overview, of_label);
    else
        say_untested(answer, overview, of_label);
    if (overview->input->effects)
        say_effects(answer, overview);
    warn_of_models(answer, overview);
}

static void say_without_evaluation(GArray *answer, const ht_overview *overview,
                                   const char *of_label) {
    const ht_report_input *input = overview->input;
    g_autofree char *finding = input->effects ? ht_effects_finding(overview) : NULL;
    if (overview->used == 0)
        ht_state(answer, HT_SAY_HEADLINE, "No trial could be used.");
    else if (of_label)
        ht_state(answer, HT_SAY_HEADLINE, "The conditions%s could not be compared.", of_label);
    else if (finding)
        ht_state(answer, HT_SAY_HEADLINE, "%s", finding);
    else
        ht_state(answer, HT_SAY_HEADLINE, "%s measured; no conditions were compared.",
                 ht_counted(overview->used, "movement").text);
    if (input->not_classified)
        ht_state(answer, HT_SAY_PARAGRAPH, "Nothing was classified: %s", input->not_classified);
    else if (overview->used && !of_label)
        ht_state(answer, HT_SAY_PARAGRAPH,
                 "To learn whether conditions can be told apart, name their column with --label.");
}

static double share_left_out(const ht_condition *condition) {
    return (double)condition->left_out / (double)(condition->used + condition->left_out);
}

static void say_left_out(GArray *answer, const ht_overview *overview) {
    if (overview->left_out == 0)
        return;
    const ht_condition *most = overview->conditions, *least = most;
    for (size_t i = 1; i < overview->condition_count && !overview->conditions[i].is_rest; i++) {
        const ht_condition *condition = &overview->conditions[i];
        most = share_left_out(condition) > share_left_out(most) ? condition : most;
        least = share_left_out(condition) < share_left_out(least) ? condition : least;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%zu of %s %s left out; the report gives each reason.",
                    overview->left_out, ht_counted(overview->input->trial_count, "trial").text,
                    overview->left_out == 1 ? "was" : "were");
    bool uneven = most->left_out > 1 && share_left_out(most) - share_left_out(least) >= UNEVEN_LOSS;
    if (uneven) {
        g_autofree char *most_name = ht_quoted(most->name), *least_name = ht_quoted(least->name);
        g_string_append_printf(text,
                               " The loss is uneven, which can bias a comparison: %s of %s against "
                               "%s of %s.",
                               ht_percent(share_left_out(most)).text, most_name,
                               ht_percent(share_left_out(least)).text, least_name);
    }
    ht_state(answer, uneven ? HT_SAY_WARNING : HT_SAY_PARAGRAPH, "%s", text->str);
}

/* What follows "the conditions". NULL without a label. */
static char *label_phrase(const char *name) {
    if (!name)
        return NULL;
    g_autofree char *quoted = ht_quoted(name);
    return g_ascii_strcasecmp(name, "condition") ? g_strconcat(" of ", quoted, NULL) : g_strdup("");
}

GArray *ht_answer_new(const ht_overview *overview) {
    const ht_report_input *input = overview->input;
    GArray *answer = ht_statements_new();
    g_autofree char *of_label = label_phrase(input->label_name);
    if (input->evaluation)
        say_evaluation(answer, overview, of_label);
    else
        say_without_evaluation(answer, overview, of_label);
    g_autofree char *cutting = ht_recordings_account(input->recordings, input->recording_count);
    if (cutting)
        ht_state(answer, HT_SAY_PARAGRAPH, "%s", cutting);
    say_left_out(answer, overview);
    ht_state_edits(answer, overview);
    ht_state_cautions(answer, input);
    g_autofree char *blunted = ht_smoothing_caution(input);
    if (blunted)
        ht_state(answer, HT_SAY_WARNING, "%s", blunted);
    if (input->simulated)
        ht_state(answer, HT_SAY_WARNING, HT_SIMULATED_WARNING);
    return answer;
}
