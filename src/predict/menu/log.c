#include "predict/menu/log.h"

#include "core/order.h"
#include "datasets/cell.h"
#include "datasets/folder.h"
#include "datasets/levels.h"
#include "datasets/trials.h"

enum {
    LEAST_USERS = 4,
    MOST_TASKS = 1000000,
};

const char HT_MENU_EXCLUDED[] = "excluded";

static const double longest_usual_seconds = 120;
static const double largest_measure = 1e6;

static bool read_table(ht_menu_log *log, const char *path, ht_error *error) {
    g_autoptr(ht_study_files) files = ht_study_files_find(path, error);
    if (!files)
        return false;
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (is_folder && !files->trials)
        return ht_fail(error, "%s: holds no trials.csv; add the log of the tasks", path);
    log->folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    const char *const expected[] = {"participant", "trial", "target", "pointing_time", NULL};
    log->table = ht_table_read(is_folder ? files->trials : path, expected, error);
    if (!log->table)
        return false;
    g_ptr_array_add(log->files, g_strdup(log->table->header->path));
    return log->table->rows <= MOST_TASKS ||
           ht_fail(error, "%s: has more than the limit of %d tasks; split it", path, MOST_TASKS);
}

typedef struct {
    size_t row;
    int user;
    const char *trial;
} place;

static int compare_places(const void *first, const void *second) {
    const place *a = first, *b = second;
    int order = a->user != b->user ? a->user - b->user : ht_compare_cells(&a->trial, &b->trial);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

static bool check_order(const ht_table *table, const place *earlier, const place *later,
                        ht_error *error) {
    double first = 0, second = 0;
    char mark = 0;
    bool are_numbers = ht_cell_number(earlier->trial, &first, &mark) &&
                       ht_cell_number(later->trial, &second, &mark);
    size_t line = ht_table_line(table, later->row);
    if (are_numbers ? first == second : g_str_equal(earlier->trial, later->trial))
        return ht_fail_at(error, table->header, line,
                          " repeats trial '%s' of its participant; number each one's tasks once, "
                          "in the order in which they were done",
                          later->trial);
    return are_numbers || earlier->row < later->row ||
           ht_fail_at(error, table->header, line,
                      " has trial '%s' above '%s', so their order is unclear; number the tasks in "
                      "the order in which they were done",
                      later->trial, earlier->trial);
}

static bool order_tasks(ht_menu_log *log, ht_error *error) {
    const ht_table *table = log->table;
    int participant = HT_NO_COLUMN, trial = HT_NO_COLUMN;
    if (!ht_header_require(table->header, "participant", &participant, error) ||
        !ht_header_require(table->header, "trial", &trial, error))
        return false;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GArray) codes = g_array_new(false, false, sizeof(int));
    for (size_t row = 0; row < table->rows; row++) {
        if (!*ht_table_cell(table, row, participant) || !*ht_table_cell(table, row, trial))
            return ht_fail_at(error, table->header, ht_table_line(table, row),
                              " lacks its participant or its trial; fill in both");
        g_array_append_val(rows, row);
    }
    if (!ht_levels_check(table, rows, participant, true, error))
        return false;
    ht_levels_code(table, rows, participant, log->user_names, codes);
    g_autofree place *places = g_new(place, table->rows);
    for (size_t row = 0; row < table->rows; row++)
        places[row] =
            (place){row, g_array_index(codes, int, row), ht_table_cell(table, row, trial)};
    qsort(places, table->rows, sizeof *places, compare_places);
    for (size_t i = 0; i < table->rows; i++) {
        bool goes_on = i > 0 && places[i].user == places[i - 1].user;
        if (goes_on && !check_order(table, &places[i - 1], &places[i], error))
            return false;
        log->rows[i] = places[i].row;
        log->users[i] = places[i].user;
        log->tasks[i].done_before = goes_on ? log->tasks[i - 1].done_before + 1 : 0;
    }
    return true;
}

static const ht_menu *menu_named(ht_menu_log *log, GHashTable *by_name, const char *name,
                                 ht_error *error) {
    ht_menu *menu = g_hash_table_lookup(by_name, name);
    if (menu)
        return menu;
    g_autofree char *file = g_strconcat(name, g_str_has_suffix(name, ".txt") ? "" : ".txt", NULL);
    g_autofree char *path = ht_cell_path(log->folder, file);
    guint known = 0;
    if (g_ptr_array_find_with_equal_func(log->files, path, g_str_equal, &known)) {
        menu = log->menus->pdata[known - 1];
    } else if ((menu = ht_menu_read(path, error))) {
        g_ptr_array_add(log->menus, menu);
        g_ptr_array_add(log->files, g_steal_pointer(&path));
    }
    g_hash_table_insert(by_name, (char *)name, menu);
    return menu;
}

static bool find_targets(ht_menu_log *log, ht_error *error) {
    const ht_table *table = log->table;
    int target = HT_NO_COLUMN, menu_column = ht_header_find(table->header, "menu");
    if (!ht_header_require(table->header, "target", &target, error))
        return false;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < log->count; i++) {
        size_t row = log->rows[i], line = ht_table_line(table, row);
        const char *text = ht_table_cell(table, row, target);
        const char *name =
            menu_column == HT_NO_COLUMN ? "menu" : ht_table_cell(table, row, menu_column);
        if (!*text || !*name)
            return ht_fail_at(error, table->header, line, " has no %s",
                              *name ? "target; write its path, as a > b > c"
                                    : "menu; name the menu's file");
        const ht_menu *menu = menu_named(log, by_name, name, error);
        log->tasks[i].target = menu ? ht_menu_find(menu, text, error) : NULL;
        if (!log->tasks[i].target) {
            ht_error_prefix(error, "%s: %s %zu", table->header->path, ht_line_word(table->header),
                            line);
            return false;
        }
    }
    return true;
}

static bool read_measure(ht_menu_log *log, size_t output, ht_error *error) {
    static const char *const lacks[] = {"no pointing_time", "no consumed"};
    const ht_table *table = log->table;
    int kind = log->outputs.kinds[output], column = HT_NO_COLUMN;
    const char *name = ht_menu_measure_names[kind];
    if (!ht_header_require(table->header, name, &column, error)) {
        if (log->outputs.count > 1 && kind > 0)
            ht_error_prefix(error, "without Consumed Endurance, give --measures pointing_time");
        return false;
    }
    for (size_t i = 0; i < log->count; i++) {
        double *value = &HT_AT(log->measures, i, output);
        if (log->left_out[i])
            continue;
        if (!ht_table_number(table, log->rows[i], column, value, error))
            return false;
        if (*value < 0 || *value > largest_measure || (kind == 0 && *value == 0))
            return ht_fail_at(error, table->header, ht_table_line(table, log->rows[i]),
                              " has %s %s, which cannot be; leave the cell empty if it is unknown",
                              name, ht_table_cell(table, log->rows[i], column));
        log->left_out[i] = isnan(*value) ? lacks[kind] : NULL;
    }
    return true;
}

/* For each participant, since logs that were joined may differ in their unit. */
static bool check_seconds(const ht_menu_log *log, size_t output, ht_error *error) {
    g_autofree long *excess = g_new0(long, log->user_names->len); /* of long tasks over others */
    for (size_t i = 0; i < log->count; i++)
        if (!log->left_out[i])
            excess[log->users[i]] +=
                HT_AT(log->measures, i, output) > longest_usual_seconds ? 1 : -1;
    for (guint user = 0; user < log->user_names->len; user++)
        if (excess[user] > 0)
            return ht_fail(
                error,
                "%s: most pointing times of participant '%s' are above %g; give all in seconds",
                log->table->header->path, (const char *)log->user_names->pdata[user],
                longest_usual_seconds);
    return true;
}

static bool check_spread(const ht_menu_log *log, size_t output, ht_error *error) {
    g_autofree double *values = g_new(double, log->count);
    size_t count = 0;
    for (size_t i = 0; i < log->count; i++)
        if (!log->left_out[i])
            values[count++] = HT_AT(log->measures, i, output);
    int kind = log->outputs.kinds[output];
    const char *path = log->table->header->path;
    if (kind == 0 && !check_seconds(log, output, error))
        return false;
    return ht_quantile(values, count, 0) < ht_quantile(values, count, 1) ||
           ht_fail(error, "%s: %s is the same in every task; leave it out with --measures", path,
                   ht_menu_measure_names[kind]);
}

static bool read_measures(ht_menu_log *log, ht_error *error) {
    int exclude = ht_header_find(log->table->header, "exclude");
    for (size_t i = 0; i < log->count; i++)
        if (ht_cell_excludes(ht_table_cell(log->table, log->rows[i], exclude)))
            log->left_out[i] = HT_MENU_EXCLUDED;
    for (size_t output = 0; output < log->outputs.count; output++)
        if (!read_measure(log, output, error))
            return false;
    int last = -1;
    for (size_t i = 0; i < log->count; i++)
        if (!log->left_out[i]) {
            log->scored_count++;
            log->scored_users += log->users[i] != last;
            last = log->users[i];
        }
    if (log->scored_users < LEAST_USERS)
        return ht_fail(error,
                       "%s: has measured tasks of %d participant(s); holding some out takes %d or "
                       "more",
                       log->table->header->path, log->scored_users, LEAST_USERS);
    for (size_t output = 0; output < log->outputs.count; output++)
        if (!check_spread(log, output, error))
            return false;
    return true;
}

ht_menu_log *ht_menu_log_read(const char *path, const ht_menu_settings *settings,
                              const ht_progress *progress, ht_error *error) {
    g_autoptr(ht_menu_log) log = g_new(ht_menu_log, 1);
    *log = (ht_menu_log){.menus = g_ptr_array_new_with_free_func((GDestroyNotify)ht_menu_free),
                         .user_names = g_ptr_array_new(),
                         .files = g_ptr_array_new_with_free_func(g_free),
                         .outputs = ht_menu_outputs_of(settings->measures)};
    if (!read_table(log, path, error))
        return NULL;
    log->count = log->table->rows;
    log->tasks = g_new0(ht_menu_task, log->count);
    log->rows = g_new(size_t, log->count);
    log->users = g_new(int, log->count);
    log->left_out = g_new0(const char *, log->count);
    log->measures = ht_matrix_new(log->count, log->outputs.count);
    if (!order_tasks(log, error) || !find_targets(log, error) || !read_measures(log, error) ||
        !ht_menu_traits_read(log, error))
        return NULL;
    log->lexicon = ht_lexicon_load(&settings->meaning, log->menus, NULL, error);
    if (!log->lexicon)
        return NULL;
    g_ptr_array_add(log->files, g_strdup(log->lexicon->path));
    if (log->scored_count < log->count)
        ht_progress_note(progress,
                         "%zu of %zu tasks are excluded or lack a measure; they count only as "
                         "history",
                         log->count - log->scored_count, log->count);
    log->inputs =
        ht_menu_inputs_new(log->tasks, log->count, log->lexicon, (size_t)settings->previous_tasks);
    return g_steal_pointer(&log);
}

void ht_menu_log_free(ht_menu_log *log) {
    if (!log)
        return;
    ht_table_free(log->table);
    g_free(log->folder);
    g_ptr_array_unref(log->menus);
    g_ptr_array_unref(log->user_names);
    g_ptr_array_unref(log->files);
    g_free(log->tasks);
    g_free(log->rows);
    g_free(log->users);
    g_free(log->left_out);
    g_free(log->measures);
    g_free(log->traits);
    ht_lexicon_free(log->lexicon);
    ht_menu_inputs_free(log->inputs);
    g_free(log);
}
