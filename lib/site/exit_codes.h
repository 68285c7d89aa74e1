/* A set of exit codes, as RequeueExit gives it: "1-9,18". */
#ifndef SITE_EXIT_CODES_H
#define SITE_EXIT_CODES_H

#include <stdbool.h>

struct key_type;

enum { POSSIBLE_EXIT_CODES = 256 };

struct exit_codes {
    bool has[POSSIBLE_EXIT_CODES];
};

static inline bool exit_codes_contain(const struct exit_codes *codes, int code)
{
    return code >= 0 && code < POSSIBLE_EXIT_CODES && codes->has[code];
}

extern const struct key_type key_exit_codes;

#endif
