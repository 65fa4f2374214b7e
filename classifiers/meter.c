#include "classifiers/meter.h"

void ht_meter_expect(ht_meter *meter, size_t fits) {
    meter->total = meter->done + fits + meter->later;
    ht_meter_add(meter, 0);
}

void ht_meter_add(ht_meter *meter, size_t fits) {
    if (!meter)
        return;
    size_t done = atomic_fetch_add(&meter->done, fits) + fits;
    if (g_thread_self() == meter->owner)
        ht_progress_step(meter->progress, "fitting models", done, MAX(meter->total, done));
}
