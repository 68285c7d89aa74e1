/* A set of one node's CPUs. They are numbered by socket, then by core, then by thread. */
#ifndef ENGINE_SCHEDULER_NODES_CPU_MASK_H
#define ENGINE_SCHEDULER_NODES_CPU_MASK_H

#include "base/ranges.h"

/* The CPUs of a larger node are only ever counted. */
enum { MASK_CPUS = 2048, MASK_WORD_CPUS = 64 };

struct cpu_mask {
    uint64_t words[MASK_CPUS / MASK_WORD_CPUS];
};

struct cpu_mask cpu_mask_of(const struct ranges *cpus);
struct ranges cpu_mask_ranges(const struct cpu_mask *mask);

bool cpu_mask_has(const struct cpu_mask *mask, int64_t cpu);
/* Puts in, or takes out, `count` CPUs from `first` on. */
void cpu_mask_set(struct cpu_mask *mask, int64_t first, int64_t count, bool is_in);
void cpu_mask_add(struct cpu_mask *mask, const struct cpu_mask *other);
void cpu_mask_remove(struct cpu_mask *mask, const struct cpu_mask *other);

int64_t cpu_mask_count(const struct cpu_mask *mask);
int64_t cpu_mask_count_among(const struct cpu_mask *mask, int64_t first, int64_t count);
bool cpu_mask_overlaps(const struct cpu_mask *one, const struct cpu_mask *other);
/* The one that has the lowest CPU that the other lacks comes first. */
int cpu_mask_compare(const struct cpu_mask *one, const struct cpu_mask *other);

#endif
