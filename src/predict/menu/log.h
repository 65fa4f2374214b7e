/* A study of menu tasks: its log, the menus that it names, and what is known of the users. */
#ifndef HT_PREDICT_MENU_LOG_H
#define HT_PREDICT_MENU_LOG_H

#include "core/progress.h"
#include "datasets/table.h"
#include "predict/menu/inputs.h"

extern const char HT_MENU_EXCLUDED[]; /* a reason in `left_out` */

/* What is known of each user. The scores come first. */
enum {
    HT_MENU_AGE = HT_MENU_SCORES,
    HT_MENU_ERROR_RATE,
    HT_MENU_FIRST_MEAN, /* of the measures that are predicted */
};

typedef struct {
    ht_table *table;
    char *folder;
    GPtrArray *menus, *user_names;
    GPtrArray *files; /* the paths of all that was read */
    ht_menu_outputs outputs;
    size_t count, scored_count;
    int scored_users; /* those with a scored task */
    /* Per task: */
    ht_menu_task *tasks;
    size_t *rows; /* in `table` */
    int *users;
    const char **left_out; /* why it is only part of the history; NULL for a scored task */
    ht_matrix *measures;

    ht_matrix *traits; /* a row a user; NaN where not given */
    ht_lexicon *lexicon;
    ht_menu_inputs *inputs;
} ht_menu_log;

/* `path` is a study's folder, or a log with the menus beside it. */
ht_menu_log *ht_menu_log_read(const char *path, const ht_menu_settings *settings,
                              const ht_progress *progress, ht_error *error);
void ht_menu_log_free(ht_menu_log *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_menu_log, ht_menu_log_free)

/* A cell of the task's row; empty if the log has no such column. */
static inline const char *ht_menu_log_cell(const ht_menu_log *log, size_t task, const char *name) {
    return ht_table_cell(log->table, log->rows[task], ht_header_find(log->table->header, name));
}

/* A part of ht_menu_log_read: fills `traits` and the tasks' scores. */
bool ht_menu_traits_read(ht_menu_log *log, ht_error *error);
const char *ht_menu_trait_name(const ht_menu_log *log, size_t trait);

#endif
