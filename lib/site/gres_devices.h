/* What jobs hold of single devices, apart from whole GPUs: shards of a GPU, or a network card. */
#ifndef SITE_GRES_DEVICES_H
#define SITE_GRES_DEVICES_H

#include "site/values.h"

struct device_use {
    const char *name; /* of the gres: "shard" */
    int64_t device;   /* its place among the node's devices of that name; for a shard, among the GPUs */
    int64_t count;
};
struct device_uses {
    LIST_OF(struct device_use);
};

int64_t device_uses_get(const struct device_uses *uses, const char *name, int64_t device);
/* The devices of that name of which something is held, as a mask. */
int64_t device_uses_mask(const struct device_uses *uses, const char *name);
/* The GPUs of which parts are held. */
int64_t device_uses_shared_gpus(const struct device_uses *uses);
/* Adds `sign` times each of `more`. What is new goes into `pool`. */
void device_uses_add(struct device_uses *uses, const struct device_uses *more, int64_t sign,
                     struct pool *pool);

#endif
