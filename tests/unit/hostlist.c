#include <inttypes.h>

#include "base/hostlist.h"
#include "base/random.h"
#include "unit.h"

static const char *expanded(const char *list)
{
    struct strings names = {0};
    const char *bad_part;

    if (!hostlist_expand(list, &names, &bad_part))
        return text_format("bad: %s", text_or(bad_part, "list"));
    return strings_join(&names, " ");
}

static const char *folded(const char *list, bool sorted)
{
    struct strings names = strings_split(list, ",");

    if (sorted)
        hostlist_sort(&names);
    return hostlist_fold(&names);
}

/* As `scontrol show hostnames` and `show hostlist` answer. */
static void check_examples(void)
{
    CHECK_TEXT(expanded("n[008-10],a b,,c"), "n008 n009 n010 a b c");
    CHECK_TEXT(expanded("r[1-2]n[3,5]x"), "r1n3x r1n5x r2n3x r2n5x");
    CHECK_TEXT(expanded("n[1-03],m[1-]"), "n1 n2 n3 m1");
    CHECK_TEXT(expanded("n[3-1]"), "bad: 3-1");
    CHECK_TEXT(expanded("n[1-3,]"), "bad: ");
    CHECK_TEXT(expanded("n[1-65537]"), "bad: 1-65537");
    CHECK_TEXT(expanded("n[1-3"), "bad: list");
    CHECK_TEXT(folded("n9,n10,n11,m099,m100", false), "n[9-11],m[099-100]");
    CHECK_TEXT(folded("n1,n01,n02,n,a,a", false), "n[1,01-02],n,a,a");
    CHECK_TEXT(folded("n10,n9,n011,n02,m,n,n1", true), "m,n,n[1,9,02,10,011]");
    CHECK_TEXT(folded("r10n1,r2n2,r2n1", true), "r2n[1-2],r10n1");
}

static void check_round_trip(uint64_t *seed)
{
    static const char *const prefixes[] = {"n", "node", "r1n", "r10n", "r2n", "", "a-"};
    struct strings names = {0};

    for (int64_t runs = random_between(seed, 1, 6); runs > 0; runs--) {
        const char *prefix = prefixes[random_between(seed, 0, COUNT_OF(prefixes) - 1)];
        int width = (int)random_between(seed, 1, 3);
        int64_t first = random_between(seed, 0, 105), last = first + random_between(seed, 0, 4);
        for (int64_t number = first; number <= last; number++)
            list_add(&names, text_format("%s%0*" PRId64, prefix, width, number));
    }
    CHECK_TEXT(expanded(hostlist_fold(&names)), strings_join(&names, " "));
    hostlist_sort(&names);
    for (size_t one = 0; one < names.count; one++)
        for (size_t other = one; other < names.count; other++) {
            int order = hostlist_compare(names.items[one], names.items[other]);
            CHECK(text_equal(names.items[one], names.items[other]) ? order == 0 : order < 0, "%s and %s",
                  names.items[one], names.items[other]);
        }
}

int main(void)
{
    uint64_t seed = test_seed();

    check_examples();
    for (int turn = 0; turn < 1000; turn++)
        check_round_trip(&seed);
    return 0;
}
