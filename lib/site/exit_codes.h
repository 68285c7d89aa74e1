/* A set of exit codes, as RequeueExit gives it: "1-9,18". */
#ifndef SITE_EXIT_CODES_H
#define SITE_EXIT_CODES_H

#include <stdbool.h>

struct key_type;

enum { POSSIBLE_EXIT_CODES = 256 };

struct exit_codes {
    bool has[POSSIBLE_EXIT_CODES];
};

extern const struct key_type key_exit_codes;

#endif
