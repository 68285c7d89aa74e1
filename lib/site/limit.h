/* QoS, association and quota limits are all rows of this one shape. */
#ifndef SITE_LIMIT_H
#define SITE_LIMIT_H

#include "site/values.h"

enum tres_kind {
    TRES_CPU,
    TRES_MEMORY,
    TRES_NODE,
    TRES_BILLING,
    TRES_GPU,
    TRES_OTHER, /* by name: "gres/mic", "gres/gpu:v100", "license/matlab", or a consumable such as "h_vmem" */
};

enum limit_scope { SCOPE_JOB, SCOPE_NODE, SCOPE_USER, SCOPE_ACCOUNT, SCOPE_GROUP };

enum limit_measure {
    MEASURE_WALL,
    MEASURE_TRES,
    MEASURE_TRES_MINIMUM,
    MEASURE_TRES_MINUTES,     /* past use plus what running jobs may still use */
    MEASURE_TRES_RUN_MINUTES, /* only what running jobs may still use */
    MEASURE_RUNNING_JOBS,
    MEASURE_SUBMITTED_JOBS,
    MEASURE_ACCRUING_JOBS, /* pending jobs whose priority grows with their age */
};

/* An association's MaxJobs and MaxSubmitJobs have SCOPE_USER. */
struct limit {
    enum limit_scope scope;
    enum limit_measure measure;
    enum tres_kind resource;
    const char *resource_name; /* "cpu", "mem", "gres/gpu"...; NULL where the measure has no resource */
    int64_t bound;
};
struct limits {
    LIST_OF(struct limit);
};

/* A number that is taken from elsewhere unless it is set. */
struct optional {
    bool is_set;
    int64_t value;
};

#endif
