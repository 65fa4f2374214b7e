/* Seeded random numbers (SplitMix64). Each piece of parallel work takes a stream of its own, so
 * that results do not depend on the number of threads. */
#ifndef HT_CORE_RANDOM_H
#define HT_CORE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} ht_random;

static inline uint64_t ht_random_bits(ht_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* A whole number in [0, limit). */
static inline uint32_t ht_random_below(ht_random *random, uint32_t limit) {
    return (uint32_t)(((ht_random_bits(random) >> 32) * limit) >> 32);
}

ht_random ht_random_stream(uint64_t seed, uint64_t stream);
double ht_random_uniform(ht_random *random, double low, double high);
double ht_random_normal(ht_random *random);
void ht_random_shuffle(ht_random *random, int *items, size_t count);

#endif
