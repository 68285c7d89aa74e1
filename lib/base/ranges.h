/* Sets of array task indexes, held as sorted arithmetic runs so that a large array stays small. */
#ifndef BASE_RANGES_H
#define BASE_RANGES_H

#include <stdbool.h>

#include "base/list.h"

/* first, first + step, ... last. `last` is a member. */
struct range {
    int64_t first, last, step;
};

/* Ascending runs that do not interleave. */
struct ranges {
    LIST_OF(struct range);
};

/* `last` need not be on the step. */
struct ranges ranges_span(int64_t first, int64_t last, int64_t step);
/* In any order, with repeats. Sorts `numbers`. */
struct ranges ranges_from(struct numbers *numbers);
struct numbers ranges_expand(const struct ranges *set);
int64_t ranges_size(const struct ranges *set);
bool ranges_contain(const struct ranges *set, int64_t number);
/* The set must not be empty. */
int64_t ranges_first(const struct ranges *set);
int64_t ranges_last(const struct ranges *set);
struct ranges ranges_without_one(const struct ranges *set, int64_t number);
struct ranges ranges_without(const struct ranges *set, const struct ranges *other);
struct ranges ranges_common(const struct ranges *set, const struct ranges *other);
struct ranges ranges_union(const struct ranges *set, const struct ranges *other);

/* "0-2,5": folds neighbours and keeps the order. */
const char *numbers_fold(const struct numbers *numbers);

#endif
