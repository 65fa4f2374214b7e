#include "core/steps.h"

#include "core/memory.h"
#include "core/order.h"

#include <glib.h>

ht_usual_step ht_usual_step_of(const double *seconds, size_t count, double least, double most) {
    g_autofree double *steps = ht_doubles_new(count);
    size_t forward = 0, usual = 0;
    for (size_t i = 1; i < count; i++) {
        steps[forward] = seconds[i] - seconds[i - 1];
        forward += steps[forward] > 0;
    }
    double median = forward ? ht_quantile(steps, forward, 0.5) : 0, sum = 0;
    for (size_t i = 0; least < most && i < forward; i++)
        if (steps[i] > least * median && steps[i] < most * median) {
            sum += steps[i];
            usual++;
        }
    return (ht_usual_step){usual ? sum / (double)usual : median, forward - usual};
}
