#include "core/random.h"

#include <math.h>

ht_random ht_random_stream(uint64_t seed, uint64_t stream) {
    ht_random mixer = {seed};
    mixer.state = ht_random_bits(&mixer) ^ stream;
    return (ht_random){ht_random_bits(&mixer)};
}

double ht_random_uniform(ht_random *random, double low, double high) {
    return low + (high - low) * (double)(ht_random_bits(random) >> 11) * 0x1p-53;
}

double ht_random_normal(ht_random *random) {
    double radius = sqrt(-2 * log(1 - ht_random_uniform(random, 0, 1)));
    return radius * cos(ht_random_uniform(random, 0, 2 * M_PI));
}

void ht_random_shuffle(ht_random *random, int *items, size_t count) {
    for (size_t left = count; left > 1; left--) {
        size_t pick = ht_random_below(random, (uint32_t)left);
        int picked = items[pick];
        items[pick] = items[left - 1];
        items[left - 1] = picked;
    }
}
