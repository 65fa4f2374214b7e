/* The jobs of the menu commands. */
#ifndef HT_PIPELINE_MENU_JOBS_H
#define HT_PIPELINE_MENU_JOBS_H

#include "pipeline/settings.h"

/* Both are an ht_job. Training writes the one file `out`. */
bool ht_evaluate_menus(const char *input, const char *out, const ht_settings *settings,
                       const ht_progress *progress, char **answer, ht_error *error);
bool ht_train_menus(const char *input, const char *out, const ht_settings *settings,
                    const ht_progress *progress, char **answer, ht_error *error);

typedef struct {
    double scores[2];
    const char *tasks; /* NULL for every item once */
    ht_meaning_source meaning;
    const char *model;
    const GPtrArray *designs; /* one path, or two */
    int seed;
} ht_menu_question;

extern const ht_option ht_menu_question_options[];

/* Both give a table, which the caller frees. The first tells its verdicts to `progress`. */
GString *ht_compare_menus(const ht_menu_question *question, const ht_progress *progress,
                          ht_error *error);
GString *ht_list_menu_sentences(const GPtrArray *paths, ht_error *error);

#endif
