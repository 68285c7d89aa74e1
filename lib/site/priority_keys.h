/* The values of PriorityFlags and PriorityWeightTRES. */
#ifndef SITE_PRIORITY_KEYS_H
#define SITE_PRIORITY_KEYS_H

struct key_type;

enum priority_flag {
    PRIORITY_ACCRUE_ALWAYS = 1 << 0,
    PRIORITY_SIZE_BY_TIME = 1 << 1,
    /* These factors count as they are, and not as a fraction of the highest. */
    PRIORITY_RAW_ASSOCIATION = 1 << 2,
    PRIORITY_RAW_PARTITION = 1 << 3,
    PRIORITY_RAW_QOS = 1 << 4,
    PRIORITY_RAW_TRES = 1 << 5,
};

extern const struct key_type key_priority_flags; /* unsigned */
extern const struct key_type key_tres_weights;   /* struct amounts, named as in a limit */

#endif
