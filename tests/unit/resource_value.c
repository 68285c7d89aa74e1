/* Resource values and patterns: known answers, round trips, and random text. */
#include "site/resources.h"

#include <math.h>

#include "base/pool.h"
#include "base/random.h"
#include "unit.h"

enum { ROUNDS = 3000 };

static void check_known_values(void)
{
    static const struct {
        const char *text;
        double number; /* NAN if refused */
    } cases[] = {
        {"1.5G", 1610612736},
        {"1g", 1e9},
        {"1T", 1099511627776},
        {"1k", 1000},
        {"0x10", 16},
        {"010", 8},
        {"1e3", 1000},
        {".5K", 512},
        {"+5", 5},
        {"1:2:3", 3723},
        {"::5", 5},
        {"1::", 3600},
        {"01:08:09", 4089},
        {"TRUE", 1},
        {"infinity", HUGE_VAL},
        {"", NAN},
        {"G", NAN},
        {"4GB", NAN},
        {"1P", NAN},
        {"08", NAN},
        {"10:00", NAN},
        {"1:2:3:4", NAN},
        {"1 G", NAN},
        {"1-00:00:00", NAN},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double number;
        bool parsed = resource_parse(RESOURCE_MEMORY, cases[i].text, &number);
        CHECK(isnan(cases[i].number) ? !parsed : parsed && number == cases[i].number, "%s", cases[i].text);
    }
}

/* A random expression over the words "yes" and "no", and whether it holds for the text "yes". */
static bool add_expression(struct buf *pattern, uint64_t *random)
{
    bool truth = random_between(random, 0, 1);

    buf_add(pattern, truth ? "y?s" : "no*");
    for (int64_t steps = random_between(random, 0, 6); steps > 0; steps--) {
        bool other = random_between(random, 0, 1), both = random_between(random, 0, 1),
             negated = random_between(random, 0, 1);
        const char *longer = text_format("%s%c%s(%s)", other ? "*" : "[n|]o", both ? '&' : '|',
                                         negated ? "!" : "", buf_text(pattern));
        truth = both ? other && truth != negated : other || truth != negated;
        buf_clear(pattern);
        buf_add(pattern, longer);
    }
    return truth;
}

static void check_random_text(uint64_t *random)
{
    static const char letters[] = "0189.:-kGe!|&()[]* x";
    struct buf text = {0};
    double number;

    for (int64_t length = random_between(random, 0, 80); length > 0; length--)
        buf_add_char(&text, letters[random_between(random, 0, sizeof letters - 2)]);
    resource_pattern_matches(buf_text(&text), "x");
    if (!resource_parse(RESOURCE_INT, buf_text(&text), &number))
        CHECK(resource_amount(RESOURCE_INT, buf_text(&text)) == 0, "%s", buf_text(&text));
}

int main(void)
{
    uint64_t random = test_seed();

    check_known_values();
    for (int round = 0; round < ROUNDS; round++) {
        struct pool *pool = pool_enter();
        struct buf pattern = {0};
        int64_t seconds = random_between(&random, 0, 100000000);
        bool truth = add_expression(&pattern, &random);
        CHECK(resource_pattern_matches(buf_text(&pattern), "yes") == truth, "%s", buf_text(&pattern));
        CHECK(resource_amount(RESOURCE_TIME, resource_print(RESOURCE_TIME, (double)seconds)) == seconds,
              "%lld", (long long)seconds);
        check_random_text(&random);
        pool_leave(pool);
    }
    return 0;
}
