#include "slurm/release.h"

/* The first is the default. */
static const struct release releases[] = {
    {.name = "24.11", .version = "24.11.5", .parser = "v0.0.42"},
};

const struct release *slurm_release(const struct site *site)
{
    const char *name = site ? settings_get(&site->settings, "MockRelease") : NULL;

    for (size_t i = 0; i < COUNT_OF(releases); i++)
        if (text_equal(releases[i].name, name))
            return &releases[i];
    return &releases[0];
}
