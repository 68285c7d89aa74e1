/* Seeded random numbers that are the same on every platform. `state` starts as the seed. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdint.h>

uint64_t random_next(uint64_t *state);
/* Both ends included. */
int64_t random_between(uint64_t *state, int64_t low, int64_t high);
/* From 0 up to, but not including, 1. */
double random_fraction(uint64_t *state);

#endif
