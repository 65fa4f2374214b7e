#include "pipeline/trials/targets.h"

static const char *const COLUMNS[HT_MAX_AXES] = {"object_x", "object_y", "object_z"};

static bool read_target(const ht_table *trials, size_t row, ht_target *target, ht_error *error) {
    for (int axis = 0; axis < HT_MAX_AXES; axis++) {
        int column = ht_header_find(trials->header, COLUMNS[axis]);
        target->has_axis[axis] = column != HT_NO_COLUMN;
        if (!ht_table_number(trials, row, column, &target->place[axis], error))
            return false;
    }
    return true;
}

bool ht_targets_check(const ht_table *trials, ht_error *error) {
    ht_target target;
    for (size_t row = 0; row < trials->rows; row++)
        if (!read_target(trials, row, &target, error) && !ht_table_pass(trials, row, error))
            return false;
    return true;
}

ht_target ht_target_of(const ht_table *trials, size_t row) {
    ht_target target;
    ht_error unread;
    return read_target(trials, row, &target, &unread) ? target : (ht_target){0};
}
