#include "kinematics/fitts.h"

#include "core/order.h"
#include "kinematics/fitts_classes.h"
#include "kinematics/fitts_means.h"
#include "stats/moments.h"

const char *const HT_TASK_NAMES[] = {"distance", "width", "inclination", "azimuth"};
const struct ht_form_names HT_FORM_NAMES[] = {
    {"fitts", "Fitts", "log₂(2A/W)"},
    {"welford", "Welford", "log₂(A/W + 0.5)"},
    {"shannon", "Shannon", "log₂(A/W + 1)"},
    {"meyer", "Meyer", "√(A/W)"},
    {"3d", "3D", "log₂(A/W + 1), and the direction"},
};

/* sqrt(2 pi e), as the standard rounds it: 96% of normal end points lie within so many SDs. */
static const double WIDTH_PER_DEVIATION = 4.133;

ht_fitts *ht_fitts_new(void) {
    ht_fitts *fitts = g_new0(ht_fitts, 1);
    fitts->trials = g_array_new(FALSE, FALSE, sizeof(ht_fitts_trial));
    fitts->group_names = g_ptr_array_new();
    fitts->participants = g_ptr_array_new();
    return fitts;
}

void ht_fitts_free(ht_fitts *fitts) {
    if (!fitts)
        return;
    for (guint i = 0; fitts->groups && i < fitts->group_names->len; i++) {
        g_array_unref(fitts->groups[i].conditions);
        g_array_unref(fitts->groups[i].cells);
        g_array_unref(fitts->groups[i].people);
    }
    g_free(fitts->groups);
    g_array_unref(fitts->trials);
    g_ptr_array_unref(fitts->group_names);
    g_ptr_array_unref(fitts->participants);
    g_free(fitts);
}

static ht_fitts_cell cell_of(const ht_fitts_trial *trials, size_t count) {
    ht_moments travel = {0}, overshoot = {0}, misses = {0};
    for (size_t i = 0; i < count; i++) {
        ht_moments_add(&travel, trials[i].travel);
        ht_moments_add(&overshoot, trials[i].overshoot);
        ht_moments_add(&misses, trials[i].miss);
    }
    ht_fitts_cell cell = {ht_fitts_mean_of(trials, count), (size_t)overshoot.count,
                          ht_moments_mean(&misses), ht_moments_mean(&travel),
                          .effective_width = NAN};
    double width = WIDTH_PER_DEVIATION * sqrt(ht_moments_variance(&overshoot));
    if (cell.end_points >= HT_FEWEST_END_POINTS && width > 1e-9 * fabs(travel.mean))
        cell.effective_width = width;
    cell.effective_difficulty = log2(cell.effective_distance / cell.effective_width + 1);
    cell.throughput = cell.effective_difficulty / cell.mean.seconds;
    return cell;
}

/* A form with the direction's terms that it may use. */
typedef struct {
    ht_fitts_form form;
    bool has_inclination, has_azimuth;
} form_choice;

static void fill_terms(form_choice choice, const ht_fitts_mean *at, double *terms) {
    terms[0] = 1;
    terms[1] = at->difficulty[choice.form == HT_FORM_SPATIAL ? HT_FORM_SHANNON : choice.form];
    terms[2] = choice.has_inclination ? at->inclination : 0;
    terms[3] = choice.has_azimuth ? at->sine : 0;
    terms[4] = choice.has_azimuth ? at->cosine : 0;
}

/* Passes over the means of no trials. */
static ht_least_squares fit_means(form_choice choice, const ht_fitts_mean *means, size_t count) {
    g_autoptr(ht_matrix) points = ht_matrix_new(count, HT_MAX_TERMS + 1);
    points->rows = 0;
    for (const ht_fitts_mean *mean = means; mean < means + count; mean++) {
        if (mean->trials == 0)
            continue;
        fill_terms(choice, mean, &HT_AT(points, points->rows, 0));
        HT_AT(points, points->rows++, HT_MAX_TERMS) = mean->seconds;
    }
    return ht_least_squares_fit(points);
}

double ht_fitts_predict(const ht_fitts_group *group, ht_fitts_form form, const ht_fitts_mean *at) {
    double terms[HT_MAX_TERMS];
    fill_terms((form_choice){form, true, true}, at, terms);
    return ht_least_squares_predict(&group->fits[form].line, terms);
}

ht_bounds ht_fitts_bounds(const ht_fitts_fit *fit, int term) {
    double reach = ht_t_reach(fit->line.freedom) * fit->line.standard_errors[term];
    return (ht_bounds){fit->line.coefficients[term] - reach, fit->line.coefficients[term] + reach};
}

bool ht_fitts_holds(const ht_fitts_group *group) {
    const ht_fitts_fit *fit = &group->fits[HT_FORM_SHANNON];
    return fit->is_fitted && ht_fitts_bounds(fit, 1).low > 0 && !group->is_slight;
}

/* Adds one participant's squared errors to those of each form, and last of the baseline. */
static void hold_out(const ht_fitts_group *group, const form_choice *choices,
                     const ht_fitts_means *all, const ht_fitts_mean *own, size_t count,
                     double *squares) {
    g_autofree ht_fitts_mean *others = ht_fitts_means_without(all, own, count);
    for (int form = 0; form < HT_FORMS; form++) {
        if (!group->fits[form].is_fitted)
            continue;
        ht_least_squares line = fit_means(choices[form], others, group->conditions->len);
        for (size_t i = 0; i < count; i++) {
            double terms[HT_MAX_TERMS];
            fill_terms(choices[form], &own[i], terms);
            squares[form] += pow(ht_least_squares_predict(&line, terms) - own[i].seconds, 2);
        }
    }
    ht_moments usual = {0};
    for (guint i = 0; i < group->conditions->len; i++)
        ht_moments_add(&usual, others[i].trials ? others[i].seconds : NAN);
    for (size_t i = 0; i < count; i++)
        squares[HT_FORMS] += pow(ht_moments_mean(&usual) - own[i].seconds, 2);
}

static void assess_people(ht_fitts_group *group, const form_choice *choices,
                          const ht_fitts_means *all) {
    const GArray *own = all->own;
    const ht_fitts_mean *means = (const ht_fitts_mean *)own->data;
    double squares[HT_FORMS + 1] = {0};
    for (size_t first = 0, end = 0; first < own->len; first = end) {
        ht_fitts_person person = {.participant = means[first].participant};
        for (; end < own->len && means[end].participant == person.participant; end++)
            person.trials += means[end].trials;
        ht_least_squares line = fit_means(choices[HT_FORM_SHANNON], means + first, end - first);
        bool has_line = group->fits[HT_FORM_SHANNON].is_fitted && line.rank == 2;
        person.intercept = has_line ? line.coefficients[0] : NAN;
        person.slope = has_line ? line.coefficients[1] : NAN;
        g_array_append_val(group->people, person);
        hold_out(group, choices, all, means + first, end - first, squares);
    }
    double count = group->people->len > 1 ? (double)own->len : NAN;
    for (int form = 0; form < HT_FORMS; form++)
        group->fits[form].held_out_error = sqrt(squares[form] / count);
    group->baseline_error = sqrt(squares[HT_FORMS] / count);
}

/* By class, so that a start that merely wavers is not taken for a change of direction. */
static bool varies(const ht_fitts_trial *trials, size_t count, ht_task_part part) {
    for (size_t i = 1; i < count; i++)
        if (trials[i].classes[part] != trials->classes[part])
            return true;
    return false;
}

/* Indices within a tenth of a bit of each other are one: measured distances never agree exactly. */
static size_t count_difficulties(const GArray *conditions) {
    g_autofree double *values = g_new(double, conditions->len);
    for (guint i = 0; i < conditions->len; i++)
        values[i] = g_array_index(conditions, ht_fitts_mean, i).difficulty[HT_FORM_SHANNON];
    if (conditions->len == 0)
        return 0;
    qsort(values, conditions->len, sizeof *values, ht_compare_doubles);
    size_t distinct = 1;
    for (guint i = 1, last = 0; i < conditions->len; i++)
        if (values[i] - values[last] > 0.1)
            distinct++, last = i;
    return distinct;
}

static void fit_forms(ht_fitts_group *group, ht_fitts_trial *trials) {
    g_auto(ht_fitts_means) all = ht_fitts_average(trials, group->trials, group->conditions);
    form_choice choices[HT_FORMS] = {
        [HT_FORM_SPATIAL] = {.has_inclination = varies(trials, group->trials, HT_TASK_INCLINATION),
                             .has_azimuth = varies(trials, group->trials, HT_TASK_AZIMUTH)}};
    group->difficulties = count_difficulties(group->conditions);
    group->best = HT_FORM_SHANNON;
    for (int form = 0; form < HT_FORMS; form++) {
        ht_fitts_fit *fit = &group->fits[form];
        choices[form].form = form;
        if (group->difficulties < HT_FEWEST_DIFFICULTIES)
            continue;
        fit->line = fit_means(choices[form], (const ht_fitts_mean *)group->conditions->data,
                              group->conditions->len);
        fit->is_fitted = form != HT_FORM_SPATIAL || (fit->line.rank > 2 && fit->line.freedom >= 2);
    }
    for (int form = 0; form < HT_FORMS; form++)
        if (group->fits[form].is_fitted &&
            group->fits[form].line.aic < group->fits[group->best].line.aic)
            group->best = form;
    assess_people(group, choices, &all);
}

static void find_cells(ht_fitts_group *group, const ht_fitts_trial *trials) {
    for (size_t i = 0, run = 0; i < group->trials; i += run) {
        run = ht_fitts_run(trials + i, group->trials - i, HT_TASK_INCLINATION);
        ht_fitts_cell cell = cell_of(trials + i, run);
        g_array_append_val(group->cells, cell);
    }
    g_array_sort(group->cells, ht_fitts_compare_participants);
    ht_moments misses = {0};
    for (size_t i = 0; i < group->trials; i++)
        ht_moments_add(&misses, trials[i].miss);
    group->miss_share = ht_moments_mean(&misses);
}

static void average_throughput(ht_fitts_group *group) {
    const ht_fitts_cell *cells = (const ht_fitts_cell *)group->cells->data;
    ht_moments all = {0};
    for (guint i = 0, at = 0; i < group->people->len; i++) {
        ht_fitts_person *person = &g_array_index(group->people, ht_fitts_person, i);
        ht_moments own = {0};
        for (; at < group->cells->len && cells[at].mean.participant == person->participant; at++)
            ht_moments_add(&own, cells[at].throughput);
        person->cells = (size_t)own.count;
        person->throughput = ht_moments_mean(&own);
        ht_moments_add(&all, person->throughput);
    }
    double reach = all.count > 1
                       ? ht_t_reach(all.count - 1) * sqrt(ht_moments_variance(&all) / all.count)
                       : NAN;
    group->throughput = ht_moments_mean(&all);
    group->throughput_bounds = (ht_bounds){group->throughput - reach, group->throughput + reach};
}

/* Noise hides more of a slow movement's ends than of a fast one's, so that far targets seem to take
 * a little longer even if they do not. */
static bool rises_slightly(const ht_fitts_group *group) {
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < group->conditions->len; i++) {
        const ht_fitts_mean *mean = &g_array_index(group->conditions, ht_fitts_mean, i);
        least = fmin(least, ht_fitts_predict(group, HT_FORM_SHANNON, mean));
        most = fmax(most, ht_fitts_predict(group, HT_FORM_SHANNON, mean));
    }
    return ht_fitts_holds(group) && most < 1.1 * least;
}

void ht_fitts_analyse(ht_fitts *fitts, bool keeps_outliers) {
    ht_fitts_classify(fitts, keeps_outliers);
    ht_fitts_trial *trials = (ht_fitts_trial *)fitts->trials->data;
    fitts->groups = g_new0(ht_fitts_group, fitts->group_names->len);
    for (guint index = 0, end = 0; index < fitts->group_names->len; index++) {
        ht_fitts_group *group = &fitts->groups[index];
        group->conditions = g_array_new(FALSE, TRUE, sizeof(ht_fitts_mean));
        group->cells = g_array_new(FALSE, FALSE, sizeof(ht_fitts_cell));
        group->people = g_array_new(FALSE, FALSE, sizeof(ht_fitts_person));
        ht_fitts_trial *first = trials + end;
        for (; end < fitts->trials->len && trials[end].group == (int)index; end++)
            group->trials += !trials[end].left_out;
        find_cells(group, first);
        if (fitts->has_directions)
            ht_fitts_sort(first, group->trials, HT_TASK_PARTS);
        fit_forms(group, first);
        group->is_slight = fitts->has_found_times && rises_slightly(group);
        average_throughput(group);
    }
}
