/* A fault as it is typed: KIND OPTIONS. */
#ifndef FAULT_OPTIONS_H
#define FAULT_OPTIONS_H

#include "base/options.h"
#include "fault/kinds.h"

struct typed_fault {
    struct fault fault;
    const char *job; /* a label, which only a dialect can read */
    int64_t lifetime, exit_code;
};

extern const struct option_row fault_option_rows[];

/* For that scheduler, which lacks one kind. Dies of a mistake. */
struct typed_fault fault_read(const char *scheduler, enum fault_kind foreign_kind,
                              const struct strings *words);

#endif
