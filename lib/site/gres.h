/* The generic resources of a node. Names and types keep their case, though accounting lowers them. */
#ifndef SITE_GRES_H
#define SITE_GRES_H

#include "site/values.h"

struct gres {
    const char *name; /* "gpu" */
    const char *type; /* "v100", or NULL */
    int64_t count;
    bool no_consume; /* a job needs it to be there, but uses none of it up */
};
struct gres_list {
    LIST_OF(struct gres);
};

enum gres_trait {
    GRES_EXPLICIT = 1 << 0,    /* it does not come with a whole node */
    GRES_ONE_SHARING = 1 << 1, /* jobs share only one of a node's GPUs at a time */
    GRES_ALL_SHARING = 1 << 2,
    GRES_NVIDIA_ENV = 1 << 3,
    GRES_AMD_ENV = 1 << 4,
    GRES_INTEL_ENV = 1 << 5,
    GRES_OPENCL_ENV = 1 << 6,
    GRES_LOCATED = 1 << 7, /* the controller is told where each device is, as by Cores or AutoDetect */
    GRES_ANY_ENV = GRES_NVIDIA_ENV | GRES_AMD_ENV | GRES_INTEL_ENV | GRES_OPENCL_ENV,
};

/* What gres.conf says of one name and type. */
struct gres_setup {
    const char *name, *type;
    unsigned flags;
    struct numbers sockets; /* that its devices are near, ascending */
    struct numbers files;   /* for each device, the number that its file ends in; none for GPUs */
};
struct gres_setups {
    LIST_OF(struct gres_setup);
};

/* A set of a node's devices of one name is a mask, in the order of its Gres. */
enum { MAX_DEVICES = 63 };

struct hardware;

/* Digits with K, M, G, T or P, each 1024 times the last, or KB, MB... each 1000 times. */
bool gres_count_parse(const char *text, int64_t *count);
/* With the largest suffix that holds it exactly: "100G". */
const char *gres_count_text(int64_t count);
/* "gpu:A100", or the name alone. */
const char *gres_label(const char *name, const char *type);
/* "gres/gpu:a100" */
const char *gres_tres_name(const char *name, const char *type);
bool gres_is_among(const struct amounts *amounts, const char *name, const char *type);
/* Whether it is a part of a GPU: shard or mps. */
bool gres_name_is_shared(const char *name);

/* In all of these a NULL `type` takes every type. */
bool gres_is_of_kind(const struct gres *gres, const char *name, const char *type);
int64_t gres_total(const struct hardware *hardware, const char *name, const char *type);
bool gres_is_consumed(const struct hardware *hardware, const char *name);
/* NULL if gres.conf says nothing of it. */
const struct gres_setup *gres_setup_of(const struct hardware *hardware, const char *name, const char *type);
unsigned gres_flags_of(const struct hardware *hardware, const char *name);
/* Whether jobs get particular devices of it, and not just an amount. */
bool gres_has_devices(const struct hardware *hardware, const char *name);
int64_t gres_devices(const struct hardware *hardware, const char *name, const char *type);
/* Adds "gres/gpu:TYPE" for each type that is in the mask. */
void gres_count_gpu_types(const struct hardware *hardware, int64_t gpu_mask, struct amounts *amounts);

/* Whether the node has it, and as parts of its GPUs. */
bool gres_is_shared(const struct hardware *hardware, const char *name);
/* Whether the node gives a count for each type of GPU, as in shard:a100:8,shard:t4:4. */
bool gres_is_shared_by_type(const struct hardware *hardware, const char *name);
/* How much of that falls to one GPU. */
int64_t gres_on_gpu(const struct hardware *hardware, const char *name, int64_t gpu);

#endif
