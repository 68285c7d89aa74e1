/* Bounds on input that several readers share. docs/limits.md states them, with each reader's own. */
#ifndef BASE_INPUT_LIMITS_H
#define BASE_INPUT_LIMITS_H

enum {
    MAX_SCRIPT_SIZE = 64 << 20,
    MAX_DIRECTIVES_SIZE = 1 << 20, /* of all a script's directive lines together */
    MAX_LIST_ENTRIES = 5000,       /* for lists in which each name is compared with the others */
    MAX_LISTED_INDEXES = 1 << 22,  /* that a list of ranges names, repeats included */
};

#endif
