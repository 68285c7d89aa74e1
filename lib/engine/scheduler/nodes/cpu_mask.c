#include "engine/scheduler/nodes/cpu_mask.h"

enum { WORDS = MASK_CPUS / MASK_WORD_CPUS };

static uint64_t bit_of(int64_t cpu)
{
    return UINT64_C(1) << cpu % MASK_WORD_CPUS;
}

bool cpu_mask_has(const struct cpu_mask *mask, int64_t cpu)
{
    return cpu >= 0 && cpu < MASK_CPUS && mask->words[cpu / MASK_WORD_CPUS] & bit_of(cpu);
}

void cpu_mask_set(struct cpu_mask *mask, int64_t first, int64_t count, bool is_in)
{
    for (int64_t cpu = first; cpu >= 0 && cpu < MASK_CPUS && cpu - first < count; cpu++) {
        uint64_t *word = &mask->words[cpu / MASK_WORD_CPUS];
        *word = is_in ? *word | bit_of(cpu) : *word & ~bit_of(cpu);
    }
}

struct cpu_mask cpu_mask_of(const struct ranges *cpus)
{
    struct cpu_mask mask = {0};

    list_each(run, cpus)
        for (int64_t cpu = run->first; run->step > 0 && cpu <= run->last && cpu < MASK_CPUS; cpu += run->step)
            cpu_mask_set(&mask, cpu, 1, true);
    return mask;
}

struct ranges cpu_mask_ranges(const struct cpu_mask *mask)
{
    struct numbers cpus = {0};

    for (int64_t word = 0; word < WORDS; word++)
        for (uint64_t bits = mask->words[word]; bits; bits &= bits - 1)
            list_add(&cpus, word * MASK_WORD_CPUS + __builtin_ctzll(bits));
    return ranges_from(&cpus);
}

void cpu_mask_add(struct cpu_mask *mask, const struct cpu_mask *other)
{
    for (size_t i = 0; i < WORDS; i++)
        mask->words[i] |= other->words[i];
}

void cpu_mask_remove(struct cpu_mask *mask, const struct cpu_mask *other)
{
    for (size_t i = 0; i < WORDS; i++)
        mask->words[i] &= ~other->words[i];
}

int64_t cpu_mask_count(const struct cpu_mask *mask)
{
    int64_t count = 0;

    for (size_t i = 0; i < WORDS; i++)
        count += mask->words[i] ? __builtin_popcountll(mask->words[i]) : 0;
    return count;
}

int64_t cpu_mask_count_among(const struct cpu_mask *mask, int64_t first, int64_t count)
{
    int64_t found = 0;

    for (int64_t cpu = first; cpu < first + count; cpu++)
        found += cpu_mask_has(mask, cpu);
    return found;
}

bool cpu_mask_overlaps(const struct cpu_mask *one, const struct cpu_mask *other)
{
    for (size_t i = 0; i < WORDS; i++)
        if (one->words[i] & other->words[i])
            return true;
    return false;
}

int cpu_mask_compare(const struct cpu_mask *one, const struct cpu_mask *other)
{
    for (size_t i = 0; i < WORDS; i++) {
        uint64_t differing = one->words[i] ^ other->words[i];
        if (differing)
            return one->words[i] >> __builtin_ctzll(differing) & 1 ? -1 : 1;
    }
    return 0;
}
