#include "site/gres_devices.h"

#include "base/list_search.h"
#include "site/gres.h"

static struct device_use *find_use(const struct device_uses *uses, const char *name, int64_t device)
{
    return list_find(use, uses, use->device == device && text_equal(use->name, name));
}

int64_t device_uses_get(const struct device_uses *uses, const char *name, int64_t device)
{
    const struct device_use *use = find_use(uses, name, device);
    return use ? use->count : 0;
}

int64_t device_uses_mask(const struct device_uses *uses, const char *name)
{
    int64_t mask = 0;

    list_each(use, uses)
        if (use->count && text_equal(use->name, name))
            mask |= INT64_C(1) << use->device;
    return mask;
}

int64_t device_uses_shared_gpus(const struct device_uses *uses)
{
    int64_t mask = 0;

    list_each(use, uses)
        if (use->count && gres_name_is_shared(use->name))
            mask |= INT64_C(1) << use->device;
    return mask;
}

void device_uses_add(struct device_uses *uses, const struct device_uses *more, int64_t sign,
                     struct pool *pool)
{
    list_each(added, more) {
        struct device_use *use = find_use(uses, added->name, added->device);
        if (use) {
            use->count += sign * added->count;
            continue;
        }
        struct pool *earlier = pool_use(pool);
        list_add(uses, (struct device_use){text_copy(added->name), added->device, sign * added->count});
        pool_use(earlier);
    }
}
