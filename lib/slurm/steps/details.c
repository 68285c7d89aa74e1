#include "slurm/steps/details.h"

#include "base/record.h"

static const struct member members[] = {
    TEXT_MEMBER(struct step_details, distribution),   TEXT_MEMBER(struct step_details, cpu_frequency),
    TEXT_MEMBER(struct step_details, cancelled_by),   NUMBER_MEMBER(struct step_details, srun_process),
    NUMBER_MEMBER(struct step_details, holds_memory), {0},
};

struct step_details step_details_of(const struct step *step)
{
    struct step_details details = {0};
    record_unpack(members, &details, step->details);
    return details;
}

void step_details_store(struct step *step, const struct step_details *details)
{
    step->details = record_pack(members, details);
}
