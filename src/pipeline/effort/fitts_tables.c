#include "pipeline/effort/fitts_tables.h"

#include "datasets/writer.h"
#include "pipeline/output/output.h"

#define NUMBERS(csv, ...)                                                                          \
    ht_csv_numbers(csv, (const double[]){__VA_ARGS__},                                             \
                   sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static const char LEFT_OUT_NAME[] = "left-out.csv";

typedef struct {
    GString *csv;
    const ht_fitts_report *report;
    const ht_fitts_group *group;
    const char *name; /* of the group */
} group_rows;

static GString *begin_row(const group_rows *rows) {
    if (rows->report->by)
        ht_csv_text(rows->csv, rows->name);
    return rows->csv;
}

static void add_fits(const group_rows *rows) {
    const ht_fitts_group *group = rows->group;
    for (int form = 0; form < HT_FORMS; form++) {
        const ht_fitts_fit *fit = &group->fits[form];
        if (!fit->is_fitted)
            continue;
        ht_csv_text(begin_row(rows), HT_FORM_NAMES[form].key);
        for (int term = 0; term < HT_MAX_TERMS; term++) {
            ht_bounds bounds = ht_fitts_bounds(fit, term);
            NUMBERS(rows->csv, fit->line.coefficients[term], bounds.low, bounds.high);
        }
        NUMBERS(rows->csv, fit->line.r_squared, fit->line.adjusted_r_squared, fit->line.aic,
                fit->held_out_error, group->baseline_error, group->conditions->len);
        ht_csv_end_row(rows->csv);
    }
}

static void add_conditions(const group_rows *rows) {
    for (guint i = 0; i < rows->group->conditions->len; i++) {
        const ht_fitts_mean *mean = &g_array_index(rows->group->conditions, ht_fitts_mean, i);
        double known = rows->report->fitts->has_directions ? 1 : NAN;
        NUMBERS(begin_row(rows), mean->distance, mean->width, known * mean->inclination,
                known * mean->sine, known * mean->cosine);
        ht_csv_numbers(rows->csv, mean->difficulty, HT_FORM_SPATIAL);
        NUMBERS(rows->csv, mean->seconds, (double)mean->participants, (double)mean->trials);
        ht_csv_end_row(rows->csv);
    }
}

static void add_cells(const group_rows *rows) {
    for (guint i = 0; i < rows->group->cells->len; i++) {
        const ht_fitts_cell *cell = &g_array_index(rows->group->cells, ht_fitts_cell, i);
        const ht_fitts_mean *mean = &cell->mean;
        ht_csv_text(begin_row(rows), rows->report->fitts->participants->pdata[mean->participant]);
        NUMBERS(rows->csv, mean->distance, mean->width, (double)mean->trials,
                (double)cell->end_points, mean->seconds, cell->miss_share, cell->effective_distance,
                cell->effective_width, cell->effective_difficulty, cell->throughput);
        ht_csv_end_row(rows->csv);
    }
}

static void add_people(const group_rows *rows) {
    for (guint i = 0; i < rows->group->people->len; i++) {
        const ht_fitts_person *person = &g_array_index(rows->group->people, ht_fitts_person, i);
        ht_csv_text(begin_row(rows), rows->report->fitts->participants->pdata[person->participant]);
        NUMBERS(rows->csv, (double)person->trials, (double)person->cells, person->throughput,
                person->intercept, person->slope);
        ht_csv_end_row(rows->csv);
    }
}

static void add_summary(const group_rows *rows) {
    const ht_fitts_group *group = rows->group;
    NUMBERS(begin_row(rows), group->people->len, (double)group->trials, group->miss_share,
            group->throughput, group->throughput_bounds.low, group->throughput_bounds.high);
    ht_csv_end_row(rows->csv);
}

static const struct {
    const char *name, *columns;
    void (*add)(const group_rows *rows);
} TABLES[] = {
    {"fits.csv",
     "form,a,a_low,a_high,b,b_low,b_high,inclination,inclination_low,inclination_high,sin_azimuth,"
     "sin_azimuth_low,sin_azimuth_high,cos_azimuth,cos_azimuth_low,cos_azimuth_high,r_squared,"
     "adjusted_r_squared,aic,held_out_rmse,baseline_rmse,conditions\n",
     add_fits},
    {"conditions.csv",
     "distance,width,inclination,sin_azimuth,cos_azimuth,id_fitts,id_welford,id_shannon,id_meyer,"
     "movement_time,participants,trials\n",
     add_conditions},
    {"throughput.csv",
     "participant,distance,width,trials,end_points,movement_time,miss_share,effective_distance,"
     "effective_width,effective_id,throughput\n",
     add_cells},
    {"participants.csv", "participant,trials,conditions,throughput,a,b\n", add_people},
    {"summary.csv", "participants,trials,miss_share,throughput,throughput_low,throughput_high\n",
     add_summary},
};

void ht_fitts_tables_name(GPtrArray *names) {
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++)
        g_ptr_array_add(names, (char *)TABLES[i].name);
    g_ptr_array_add(names, (char *)LEFT_OUT_NAME);
}

static GString *left_out_table(const ht_fitts *fitts, const ht_table *source, int participant) {
    g_autofree const char **reasons = g_new0(const char *, source->rows);
    for (guint i = 0; i < fitts->trials->len; i++) {
        const ht_fitts_trial *trial = &g_array_index(fitts->trials, ht_fitts_trial, i);
        reasons[trial->row] = trial->left_out;
    }
    GString *csv = g_string_new("line,participant,trial,reason\n");
    for (size_t row = 0; row < source->rows; row++) {
        if (!reasons[row])
            continue;
        ht_csv_number(csv, (double)ht_table_line(source, row));
        ht_csv_text(csv, ht_table_cell(source, row, participant));
        ht_csv_text(csv, ht_table_cell(source, row, ht_header_find(source->header, "trial")));
        ht_csv_text(csv, reasons[row]);
        ht_csv_end_row(csv);
    }
    return csv;
}

bool ht_fitts_tables_write(const ht_fitts_report *report, const ht_table *source, int participant,
                           const char *folder, ht_error *error) {
    const ht_fitts *fitts = report->fitts;
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++) {
        GString *csv = g_string_append(g_string_new(report->by ? "by," : ""), TABLES[i].columns);
        for (guint group = 0; group < fitts->group_names->len; group++)
            TABLES[i].add(&(group_rows){csv, report, &fitts->groups[group],
                                        fitts->group_names->pdata[group]});
        if (!ht_output_write(folder, TABLES[i].name, csv, error))
            return false;
    }
    return ht_output_write(folder, LEFT_OUT_NAME, left_out_table(fitts, source, participant),
                           error);
}
