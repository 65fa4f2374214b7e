#include "pipeline/trials/participants.h"

#include "datasets/levels.h"
#include "pipeline/trials/outcome.h"

/* People differ by less, and centimetres and millimetres by more. */
static const double OTHER_UNIT_RATIO = 7;

bool ht_participants_number(const ht_table *trials, const GArray *outcomes, ht_participants *people,
                            ht_error *error) {
    *people = (ht_participants){g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(size_t)),
                                g_array_new(FALSE, FALSE, sizeof(int))};
    for (size_t row = 0; row < outcomes->len; row++)
        if (HT_OUTCOME(outcomes, row)->fate == HT_FATE_USED)
            g_array_append_val(people->rows, row);
    int column = ht_header_find(trials->header, "participant");
    if (!ht_levels_check(trials, people->rows, column, false, error))
        return false;
    ht_levels_code(trials, people->rows, column, people->names, people->numbers);
    return true;
}

void ht_participants_clear(ht_participants *people) {
    g_ptr_array_unref(people->names);
    g_array_unref(people->rows);
    g_array_unref(people->numbers);
}

bool ht_participants_check_unit(const ht_participants *people, const double *lengths,
                                const char *what, ht_error *error) {
    guint least = 0, most = 0;
    for (guint i = 0; i < people->names->len; i++) {
        least = lengths[i] < lengths[least] ? i : least;
        most = lengths[i] > lengths[most] ? i : most;
    }
    return !(lengths[most] > OTHER_UNIT_RATIO * lengths[least]) ||
           ht_fail(error,
                   "the %s is %.0f times as long for participant %s as for %s; give all in one "
                   "unit, or exclude the trials of one",
                   what, lengths[most] / lengths[least], (const char *)people->names->pdata[most],
                   (const char *)people->names->pdata[least]);
}
