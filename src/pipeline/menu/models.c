/* Training a menu model, and asking it about designs. */
#include "core/file.h"
#include "core/linalg.h"
#include "datasets/writer.h"
#include "pipeline/menu/jobs.h"
#include "plot/markup.h"
#include "predict/menu/forecast.h"
#include "report/page.h"

#define FIELD(name) .offset = offsetof(ht_menu_question, name)

const ht_option ht_menu_question_options[] = {
    {"symbol-search", "SCORE", "the user's WAIS-IV Symbol Search, on the scale of the training",
     HT_OPTION_NUMBER, FIELD(scores[0]), .maximum = 998},
    {"symbol-coding", "SCORE", "the user's WAIS-IV Coding, likewise", HT_OPTION_NUMBER,
     FIELD(scores[1]), .maximum = 998},
    {"tasks", "TABLE", "the items to choose, in a column 'target' (default: every item once)",
     HT_OPTION_TEXT, FIELD(tasks)},
    {0},
};

bool ht_train_menus(const char *input, const char *out, const ht_settings *settings,
                    const ht_progress *progress, char **answer, ht_error *error) {
    g_autoptr(ht_menu_log) log = ht_menu_log_read(input, &settings->menu, progress, error);
    if (!log)
        return false;
    g_ptr_array_add(log->files, g_build_filename(log->folder, "study.ini", NULL));
    for (guint i = 0; i < log->files->len; i++)
        if (!ht_file_check_output(out, log->files->pdata[i], error))
            return false;
    g_autoptr(ht_menu_model) model = ht_menu_train(log, &settings->menu, &settings->work, error);
    if (!model)
        return false;
    model->simulated = settings->simulated;
    g_autoptr(GString) content = ht_menu_model_text(model);
    if (!ht_file_write(out, content, error))
        return false;
    g_autofree char *meaning = ht_lexicon_account(log->lexicon);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The %s model learned from %zu tasks by %d participants. %s\n",
                    settings->menu.model, log->scored_count, model->user_count, meaning);
    for (size_t output = 0; output < log->outputs.count; output++)
        g_string_append_printf(text, "%s: R² %s for held-out users, where the mean has 0.\n",
                               ht_menu_measure_titles[log->outputs.kinds[output]],
                               ht_fixed(model->misses[output].r2, 2).text);
    g_string_append(
        text,
        "Those fits also lack some top-level branches, so 'menu evaluate' may score higher.\n");
    *answer = g_string_free(
        g_string_append(text, model->simulated ? HT_SIMULATED_WARNING "\n" : ""), false);
    return true;
}

static GPtrArray *read_menus(const GPtrArray *paths, ht_error *error) {
    g_autoptr(GPtrArray) menus = g_ptr_array_new_with_free_func((GDestroyNotify)ht_menu_free);
    for (guint i = 0; i < paths->len; i++) {
        ht_menu *menu = ht_menu_read(paths->pdata[i], error);
        if (!menu)
            return NULL;
        g_ptr_array_add(menus, menu);
    }
    return g_steal_pointer(&menus);
}

GString *ht_list_menu_sentences(const GPtrArray *paths, ht_error *error) {
    g_autoptr(GPtrArray) menus = read_menus(paths, error);
    if (!menus)
        return NULL;
    g_autoptr(GPtrArray) texts = ht_menu_texts(menus, true);
    GString *csv = g_string_new("text\n");
    for (guint i = 0; i < texts->len; i++) {
        ht_csv_text(csv, texts->pdata[i]);
        ht_csv_end_row(csv);
    }
    return csv;
}

static GPtrArray *targets_in(const ht_menu *menu, const char *tasks, ht_error *error) {
    if (!tasks)
        return g_ptr_array_ref(menu->leaves);
    g_autoptr(ht_table) table = ht_table_read(tasks, (const char *const[]){"target", NULL}, error);
    int column = HT_NO_COLUMN;
    if (!table || !ht_header_require(table->header, "target", &column, error))
        return NULL;
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    for (size_t row = 0; row < table->rows; row++) {
        const ht_menu_item *target = ht_menu_find(menu, ht_table_cell(table, row, column), error);
        if (!target) {
            ht_error_prefix(error, "%s: %s %zu", tasks, ht_line_word(table->header),
                            ht_table_line(table, row));
            return NULL;
        }
        g_ptr_array_add(targets, (void *)target);
    }
    return g_steal_pointer(&targets);
}

typedef struct {
    const ht_menu_model *model;
    const GPtrArray *menus;
    ht_menu_forecast forecasts[2];
    const ht_progress *progress;
} comparison;

static const char *design_name(const comparison *all, size_t index) {
    return ((const ht_menu *)all->menus->pdata[index])->path;
}

static void append_estimate(GString *csv, const comparison *all, int kind, const char *design,
                            ht_menu_estimate estimate, const char *lower) {
    ht_csv_text(csv, ht_menu_measure_names[kind]);
    ht_csv_text(csv, design);
    ht_csv_numbers(csv, (double[]){estimate.value, estimate.bounds.low, estimate.bounds.high}, 3);
    ht_csv_text(csv, lower);
    ht_csv_text(csv, all->model->simulated ? "yes" : "no");
    ht_csv_end_row(csv);
}

static void append_difference(GString *csv, const comparison *all, int kind, size_t output) {
    ht_menu_estimate change =
        ht_menu_estimate_of(all->model, &all->forecasts[1], &all->forecasts[0], output);
    const char *lower = change.bounds.low > 0    ? design_name(all, 0)
                        : change.bounds.high < 0 ? design_name(all, 1)
                                                 : NULL;
    append_estimate(csv, all, kind, "difference", change, lower ? lower : "unclear");
    if (lower)
        ht_progress_note(all->progress, "%s is lower with %s, by %s %s a task",
                         ht_menu_measure_titles[kind], lower,
                         ht_significant(fabs(change.value), 2).text, ht_menu_measure_units[kind]);
    else
        ht_progress_note(all->progress, "%s: the model cannot tell which design is better",
                         ht_menu_measure_titles[kind]);
}

static void note_other_items(const comparison *all) {
    for (size_t i = 0; i < 2; i++) {
        const ht_menu *menu = all->menus->pdata[i], *other = all->menus->pdata[1 - i];
        for (guint j = 0; j < menu->leaves->len; j++) {
            const char *name = ((const ht_menu_item *)menu->leaves->pdata[j])->name;
            g_autofree char *key = ht_menu_key(name);
            if (g_hash_table_contains(other->by_leaf_name, key))
                continue;
            ht_progress_note(all->progress,
                             "the designs hold different items (%s has no '%s'), so each is judged "
                             "on its own; --tasks names common ones",
                             other->path, name);
            return;
        }
    }
}

static GString *comparison_csv(const comparison *all) {
    for (guint i = 0; i < all->menus->len; i++)
        if (all->forecasts[i].beyond)
            ht_progress_note(all->progress,
                             "%s lies outside what the model was trained on (%s), so there is no "
                             "interval and no verdict",
                             design_name(all, i), all->forecasts[i].beyond);
    GString *csv = g_string_new("measure,design,predicted,low,high,lower,simulated\n");
    ht_menu_outputs outputs = ht_menu_outputs_of(all->model->measures);
    for (size_t output = 0; output < outputs.count; output++) {
        for (guint i = 0; i < all->menus->len; i++)
            append_estimate(csv, all, outputs.kinds[output], design_name(all, i),
                            ht_menu_estimate_of(all->model, &all->forecasts[i], NULL, output), "");
        if (all->menus->len == 2)
            append_difference(csv, all, outputs.kinds[output], output);
    }
    if (all->model->simulated)
        ht_progress_note(
            all->progress,
            "The model learned from simulated data, and says nothing about real people.");
    return csv;
}

GString *ht_compare_menus(const ht_menu_question *question, const ht_progress *progress,
                          ht_error *error) {
    g_autoptr(ht_menu_model) model = ht_menu_model_read(question->model, error);
    g_autoptr(GPtrArray) menus = model ? read_menus(question->designs, error) : NULL;
    g_autoptr(ht_lexicon) lexicon =
        menus ? ht_lexicon_load(&question->meaning, menus, model->signature, error) : NULL;
    if (!lexicon || !ht_linalg_load(error))
        return NULL;
    g_autoptr(GPtrArray) targets =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < menus->len; i++) {
        GPtrArray *own = targets_in(menus->pdata[i], question->tasks, error);
        if (!own)
            return NULL;
        g_ptr_array_add(targets, own);
    }
    comparison all = {model, menus, .progress = progress};
    for (guint i = 0; i < menus->len; i++)
        all.forecasts[i] = ht_menu_forecast_make(model, lexicon, targets->pdata[i],
                                                 question->scores, question->seed);
    g_autofree char *meaning = ht_lexicon_account(lexicon);
    ht_progress_note(progress, "%s", meaning);
    if (menus->len == 2 && !question->tasks)
        note_other_items(&all);
    GString *csv = comparison_csv(&all);
    for (guint i = 0; i < menus->len; i++)
        g_free(all.forecasts[i].means);
    return csv;
}
