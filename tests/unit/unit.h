/* Checks and seeded random numbers for the unit and property tests. A test is a program that exits 0. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <stdlib.h>

#include "base/fail.h"

#define CHECK(condition, ...) \
    ((condition) ? (void)0 : die("%s:%d: %s: %s", __FILE__, __LINE__, #condition, text_format(__VA_ARGS__)))

#define CHECK_TEXT(actual, expected) check_text(__FILE__, __LINE__, actual, expected)

static inline void check_text(const char *file, int line, const char *actual, const char *expected)
{
    if (!text_equal(actual, expected))
        die("%s:%d: got '%s', expected '%s'", file, line, text_or(actual, "(null)"),
            text_or(expected, "(null)"));
}

/* TEST_SEED picks other cases than the usual ones. */
static inline uint64_t test_seed(void)
{
    int64_t seed = 1;
    text_to_number(text_or(getenv("TEST_SEED"), "1"), &seed);
    return (uint64_t)seed;
}

#endif
