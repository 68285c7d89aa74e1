#include "site/specialization.h"

#include "site/nodes.h"

static bool parse_cpu_list(const struct key_row *row, const char *value, void *item)
{
    struct strings pieces = strings_split(value, ",");
    struct ranges cpus = {0};

    list_each(piece, &pieces) {
        int64_t first, last;
        if (!key_read_span(*piece, &first, &last) || last >= MAX_NODE_CPUS)
            return false;
        struct ranges span = ranges_span(first, last, 1);
        cpus = ranges_union(&cpus, &span);
    }
    struct specialization *kept = key_member(row, item);
    kept->listed_cpus = cpus;
    kept->list_text = text_copy(value);
    return true;
}

static const char *print_cpu_list(const struct key_row *row, const void *item)
{
    const struct specialization *kept = key_member(row, item);
    return kept->listed_cpus.count ? kept->list_text : NULL;
}

const struct key_type key_cpu_list = {"numbers of CPUs, such as 0,4-7", parse_cpu_list, print_cpu_list};

int64_t hardware_cpus_per_core(const struct hardware *hardware)
{
    return hardware->cpus > hardware->sockets * hardware->cores_per_socket ? hardware->threads_per_core : 1;
}

/* A listed CPU brings its core's others. A count takes the last core of each socket in turn, from the last
 * socket. */
static bool is_kept_core(const struct specialization *kept, const struct hardware *hardware, int64_t core)
{
    int64_t width = hardware_cpus_per_core(hardware);
    int64_t in_socket = larger_of(hardware->cpus / width / hardware->sockets, 1);

    for (int64_t cpu = core * width; cpu < (core + 1) * width; cpu++)
        if (ranges_contain(&kept->listed_cpus, cpu))
            return true;
    int64_t turn =
        (in_socket - 1 - core % in_socket) * hardware->sockets + hardware->sockets - 1 - core / in_socket;
    return !kept->listed_cpus.count && turn < kept->cores;
}

struct numbers specialization_cpus(const struct specialization *kept, const struct hardware *hardware)
{
    int64_t width = hardware_cpus_per_core(hardware);
    struct numbers cpus = {0};

    for (int64_t cpu = 0; (kept->cores || kept->listed_cpus.count) && cpu < hardware->cpus; cpu++)
        if (is_kept_core(kept, hardware, cpu / width))
            list_add(&cpus, cpu);
    return cpus;
}

void specialization_settle(struct specialization *kept, const struct hardware *hardware)
{
    if (kept->listed_cpus.count && ranges_last(&kept->listed_cpus) >= hardware->cpus)
        kept->listed_cpus = (struct ranges){0};
    kept->cpus = (int64_t)specialization_cpus(kept, hardware).count;
    if (kept->cpus >= hardware->cpus)
        *kept = (struct specialization){.memory = kept->memory};
    if (kept->memory >= hardware->memory)
        kept->memory = 0;
}
