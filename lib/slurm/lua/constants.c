#include "slurm/lua/constants.h"

const struct mail_bit mail_bits[] = {
    {MAIL_BEGIN, 1 << 0, "MAIL_JOB_BEGIN"},
    {MAIL_END, 1 << 1, "MAIL_JOB_END"},
    {MAIL_FAIL, 1 << 2, "MAIL_JOB_FAIL"},
    {MAIL_REQUEUE, 1 << 3, "MAIL_JOB_REQUEUE"},
    {MAIL_TIME_LIMIT, 1 << 4, "MAIL_JOB_TIME100"},
    {MAIL_TIME_LIMIT_90, 1 << 5, "MAIL_JOB_TIME890"}, /* as Slurm spells it */
    {MAIL_TIME_LIMIT_80, 1 << 6, "MAIL_JOB_TIME80"},
    {MAIL_TIME_LIMIT_50, 1 << 7, "MAIL_JOB_TIME50"},
    {MAIL_STAGE_OUT, 1 << 8, "MAIL_JOB_STAGE_OUT"},
    {MAIL_ARRAY_TASKS, 1 << 9},
    {MAIL_INVALID_DEPEND, 1 << 10, "MAIL_INVALID_DEPEND"},
    {0},
};

uint64_t mail_type_of(unsigned events)
{
    uint64_t type = 0;

    for (const struct mail_bit *bit = mail_bits; bit->event; bit++)
        type |= events & bit->event ? bit->value : 0;
    return type;
}

unsigned mail_events_of(uint64_t type)
{
    unsigned events = 0;

    for (const struct mail_bit *bit = mail_bits; bit->event; bit++)
        events |= type & bit->value ? bit->event : 0;
    return events;
}
