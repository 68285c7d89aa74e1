#include "base/ranges.h"

#include "base/text.h"

static void add_run(struct ranges *set, int64_t first, int64_t last, int64_t step)
{
    if (first <= last)
        list_add(set, (struct range){first, last - (last - first) % step, step});
}

struct ranges ranges_span(int64_t first, int64_t last, int64_t step)
{
    struct ranges set = {0};
    add_run(&set, first, last, step);
    return set;
}

/* `number` is not below any member. */
static void append(struct ranges *set, int64_t number)
{
    struct range *run = set->count ? &set->items[set->count - 1] : NULL;
    if (run && run->last == number)
        return;
    if (run && run->first == run->last)
        run->step = number - run->last;
    if (run && number - run->last == run->step)
        run->last = number;
    else
        add_run(set, number, number, 1);
}

struct ranges ranges_from(struct numbers *numbers)
{
    struct ranges set = {0};
    numbers_sort(numbers);
    list_each(number, numbers)
        append(&set, *number);
    return set;
}

static int64_t run_size(const struct range *run)
{
    return (run->last - run->first) / run->step + 1;
}

static void expand_into(struct numbers *numbers, const struct ranges *set)
{
    list_each(run, set)
        for (int64_t i = 0; i < run_size(run); i++)
            list_add(numbers, run->first + i * run->step);
}

struct numbers ranges_expand(const struct ranges *set)
{
    struct numbers numbers = {0};
    expand_into(&numbers, set);
    return numbers;
}

int64_t ranges_size(const struct ranges *set)
{
    int64_t size = 0;
    list_each(run, set)
        size += run_size(run);
    return size;
}

static bool run_contains(const struct range *run, int64_t number)
{
    return number >= run->first && number <= run->last && (number - run->first) % run->step == 0;
}

bool ranges_contain(const struct ranges *set, int64_t number)
{
    size_t low = 0;
    size_t high = set->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (set->items[middle].last < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < set->count && run_contains(&set->items[low], number);
}

int64_t ranges_first(const struct ranges *set)
{
    return set->items[0].first;
}

int64_t ranges_last(const struct ranges *set)
{
    return set->items[set->count - 1].last;
}

struct ranges ranges_without_one(const struct ranges *set, int64_t number)
{
    /* Taking every other member away, one by one, must not leave a run for each of the rest. */
    enum { MANY_RUNS = 32 };
    struct ranges rest = {0};
    list_each(run, set) {
        if (run_contains(run, number)) {
            add_run(&rest, run->first, number - run->step, run->step);
            if (number < run->last)
                add_run(&rest, number + run->step, run->last, run->step);
        } else if (set->count > MANY_RUNS && run->first == run->last) {
            append(&rest, run->first);
        } else {
            list_add(&rest, *run);
        }
    }
    return rest;
}

static struct ranges select_members(const struct ranges *set, const struct ranges *other, bool in_other)
{
    struct ranges selected = {0};
    list_each(run, set)
        for (int64_t i = 0; i < run_size(run); i++)
            if (ranges_contain(other, run->first + i * run->step) == in_other)
                append(&selected, run->first + i * run->step);
    return selected;
}

struct ranges ranges_without(const struct ranges *set, const struct ranges *other)
{
    return ranges_size(other) == 1 ? ranges_without_one(set, ranges_first(other))
                                   : select_members(set, other, false);
}

struct ranges ranges_common(const struct ranges *set, const struct ranges *other)
{
    return ranges_size(set) < ranges_size(other) ? select_members(set, other, true)
                                                 : select_members(other, set, true);
}

struct ranges ranges_union(const struct ranges *set, const struct ranges *other)
{
    struct numbers numbers = ranges_expand(set);
    expand_into(&numbers, other);
    return ranges_from(&numbers);
}

const char *numbers_fold(const struct numbers *numbers)
{
    struct buf text = {0};
    for (size_t first = 0, last = 0; first < numbers->count; first = ++last) {
        while (last + 1 < numbers->count && numbers->items[last + 1] == numbers->items[last] + 1)
            last++;
        buf_separate(&text, ",");
        buf_add_number(&text, numbers->items[first]);
        if (last > first)
            buf_format(&text, "-%lld", (long long)numbers->items[last]);
    }
    return buf_text(&text);
}
