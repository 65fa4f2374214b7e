#include "predict/dealing.h"

int ht_folds_between(const int *groups, size_t count, int most, ht_random *random, int *folds) {
    /* A group's fold is first 1 if it has an item. */
    g_autofree int *fold_of = g_new0(int, count), *order = g_new(int, count);
    for (size_t i = 0; i < count; i++)
        if (groups[i] >= 0)
            fold_of[groups[i]] = 1;
    int present = 0;
    for (size_t group = 0; group < count; group++)
        if (fold_of[group])
            order[present++] = (int)group;
    if (present > most)
        ht_random_shuffle(random, order, (size_t)present);
    for (int place = 0; place < present; place++)
        fold_of[order[place]] = place % most;
    for (size_t i = 0; i < count; i++)
        folds[i] = groups[i] >= 0 ? fold_of[groups[i]] : -1;
    return MIN(present, most);
}

/* Dealing in turn would put a whole class in one fold whenever the design repeats in step with the
 * folds. So each item goes where its groups have the fewest, and among equals to the smallest. */
int ht_folds_within(const ht_memberships *items, int most, ht_random *random, int *folds) {
    g_autofree int *order = g_new(int, items->count);
    for (size_t i = 0; i < items->count; i++)
        order[i] = (int)i;
    ht_random_shuffle(random, order, items->count);
    g_autofree size_t *sizes = g_new0(size_t, most);
    g_autofree size_t *members = g_new0(size_t, items->group_count * (size_t)most);
    for (size_t i = 0; i < items->count; i++) {
        size_t first = (size_t)order[i] * items->kinds, least = SIZE_MAX, best = 0;
        for (size_t fold = 0; fold < (size_t)most; fold++) {
            size_t crowding = sizes[fold];
            for (size_t kind = 0; kind < items->kinds; kind++)
                crowding +=
                    items->count * members[fold * items->group_count + items->groups[first + kind]];
            best = crowding < least ? fold : best;
            least = MIN(least, crowding);
        }
        folds[order[i]] = (int)best;
        sizes[best]++;
        for (size_t kind = 0; kind < items->kinds; kind++)
            members[best * items->group_count + items->groups[first + kind]]++;
    }
    return (int)MIN(items->count, (size_t)most);
}
