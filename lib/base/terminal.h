/* Questions about the terminal that a descriptor leads to. */
#ifndef BASE_TERMINAL_H
#define BASE_TERMINAL_H

#include <stdbool.h>
#include <stdint.h>

struct terminal_size {
    int64_t columns, rows;
};

/* 80 by 24 if it is no terminal, or does not say. */
struct terminal_size terminal_size(int descriptor);
/* Whether it is a terminal on which no other job is in the foreground. */
bool terminal_is_ours(int descriptor);

#endif
