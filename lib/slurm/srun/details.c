#include "slurm/srun/details.h"

#include "base/record.h"

static const struct member members[] = {
    TEXT_MEMBER(struct step_details, distribution),
    TEXT_MEMBER(struct step_details, cpu_frequency),
    TEXT_MEMBER(struct step_details, network),
    TEXT_MEMBER(struct step_details, cancelled_by),
    NUMBER_MEMBER(struct step_details, srun_process),
    NUMBER_MEMBER(struct step_details, holds_memory),
    TEXT_MEMBER(struct step_details, tres_per_step),
    TEXT_MEMBER(struct step_details, tres_per_node),
    TEXT_MEMBER(struct step_details, tres_per_socket),
    TEXT_MEMBER(struct step_details, tres_per_task),
    TEXT_MEMBER(struct step_details, cpus_per_tres),
    TEXT_MEMBER(struct step_details, memory_per_tres),
    TEXT_MEMBER(struct step_details, tres_bind),
    TEXT_MEMBER(struct step_details, tres_frequency),
    TEXTS_MEMBER(struct step_details, output_files),
    TEXTS_MEMBER(struct step_details, error_files),
    {0},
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

void step_details_name_files(const struct step *step, struct strings *outputs, struct strings *errors)
{
    struct step_details details = step_details_of(step);
    *outputs = details.output_files;
    *errors = details.error_files;
}
