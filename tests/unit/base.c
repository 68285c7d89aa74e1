/* Durations, sizes, task ranges, packed records and escaping. */
#include <string.h>

#include "base/json.h"
#include "base/map.h"
#include "base/markup.h"
#include "base/random.h"
#include "base/ranges.h"
#include "base/units.h"
#include "store/job.h"
#include "store/records.h"
#include "unit.h"

enum { ROUNDS = 2000, REFUSED = -2, UNIVERSE = 64 };

struct example {
    const char *text;
    int64_t value;
};

static void check_examples(bool (*parse)(const char *text, int64_t *value), const struct example *example)
{
    for (; example->text; example++) {
        int64_t value = REFUSED;
        CHECK(parse(example->text, &value) == (example->value != REFUSED) && value == example->value,
              "'%s' gave %lld", example->text, (long long)value);
    }
}

static void check_units(uint64_t *random)
{
    check_examples(duration_parse_clock, (const struct example[]){{"90", 5400},
                                                                  {"2:30", 150},
                                                                  {"1:02:03", 3723},
                                                                  {"1-2", 93600},
                                                                  {"1-2:30", 95400},
                                                                  {"1-", 86400},
                                                                  {"infinite", UNLIMITED},
                                                                  {"", REFUSED},
                                                                  {"1h", REFUSED},
                                                                  {"1:2:3:4", REFUSED},
                                                                  {"99999999999999999999", REFUSED},
                                                                  {0}});
    check_examples(duration_parse, (const struct example[]){{"90s", 90},
                                                            {"1h30m", 5400},
                                                            {"3D", 259200},
                                                            {"1-12:00:00", 129600},
                                                            {"90", REFUSED},
                                                            {"1:30", REFUSED},
                                                            {"30m1h", REFUSED},
                                                            {"1.5h", REFUSED},
                                                            {"", REFUSED},
                                                            {"9999999999d", REFUSED},
                                                            {0}});
    check_examples(megabytes_parse, (const struct example[]){{"500", 500},
                                                             {"1500K", 2},
                                                             {"4gb", 4096},
                                                             {"1T", 1048576},
                                                             {"1.5G", REFUSED},
                                                             {"4GiB", REFUSED},
                                                             {"G", REFUSED},
                                                             {"99999999999999999T", REFUSED},
                                                             {0}});
    for (int round = 0; round < ROUNDS; round++) {
        int64_t seconds = random_between(random, 0, (int64_t)400 * DAY);
        int64_t clock = 0;
        int64_t brief = 0;
        CHECK(duration_parse_clock(duration_clock(seconds), &clock) && clock == seconds, "%lld",
              (long long)seconds);
        CHECK(duration_parse(duration_brief(seconds), &brief) && brief == seconds, "%lld",
              (long long)seconds);
    }
}

static struct ranges ranges_of(uint64_t bits)
{
    struct numbers numbers = {0};
    for (int bit = UNIVERSE - 1; bit >= 0; bit--)
        if (bits >> bit & 1)
            list_add(&numbers, bit);
    return ranges_from(&numbers);
}

static void check_set(struct ranges set, uint64_t bits)
{
    CHECK(ranges_size(&set) == __builtin_popcountll(bits), "%llx", (unsigned long long)bits);
    for (int bit = 0; bit < UNIVERSE; bit++)
        CHECK(ranges_contain(&set, bit) == (bits >> bit & 1), "%llx at %d", (unsigned long long)bits, bit);
}

static void check_ranges(uint64_t *random)
{
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t one = random_next(random);
        uint64_t other = random_next(random);
        other &= random_next(random);
        int bit = (int)random_between(random, 0, UNIVERSE - 1);
        struct ranges left = ranges_of(one);
        struct ranges right = ranges_of(other);
        check_set(ranges_union(&left, &right), one | other);
        check_set(ranges_common(&left, &right), one & other);
        check_set(ranges_without(&left, &right), one & ~other);
        check_set(ranges_without_one(&left, bit), one & ~(UINT64_C(1) << bit));
    }
}

static const char *awkward_text(uint64_t *random)
{
    static const char letters[] = "=;:,{}[]0123 \n\"'\\\xc3\xa9-\xff\x01\x7fu";
    struct buf text = {0};
    for (int64_t length = random_between(random, 0, 12); length > 0; length--)
        buf_add_char(&text, letters[random_between(random, 0, (int64_t)strlen(letters) - 1)]);
    return buf_text(&text);
}

static void check_records(uint64_t *random)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct request request = {
            .name = awkward_text(random), .nice = (int64_t)random_next(random), .held = true};
        struct request back = {0};
        list_add(&request.arguments, awkward_text(random));
        list_add(&request.licenses, (struct amount){awkward_text(random), INT64_MIN});
        record_unpack(request_members, &back, record_pack(request_members, &request));
        CHECK_TEXT(back.name, request.name);
        CHECK_TEXT(back.comment, NULL);
        CHECK_TEXT(back.arguments.items[0], request.arguments.items[0]);
        CHECK_TEXT(back.licenses.items[0].name, request.licenses.items[0].name);
        CHECK(back.nice == request.nice && back.held && back.licenses.items[0].count == INT64_MIN, "round %d",
              round);
        struct job job = {.wanted_charge = (double)random_next(random) / 3e17}, job_back = {0};
        record_unpack(progress_members, &job_back, record_pack(progress_members, &job));
        CHECK(job_back.wanted_charge == job.wanted_charge, "round %d", round);
    }
}

static void check_foreign_records(void)
{
    static const char whole[] = "{\"gone\":[{\"a\":\"]},\\\"\"}],\"arguments\":[\"\\u0001\"],\"nice\":-3}";
    const struct member member = {.kind = MEMBER_RECORD, .members = request_members};
    struct request request = {0};
    for (size_t length = 0; length < strlen(whole); length++)
        CHECK(!member_try_unpack(&member, &request, text_slice(whole, length)), "cut at %zu", length);
    CHECK(member_try_unpack(&member, &request, whole) && request.nice == -3, "an unknown member is skipped");
}

static void check_map(uint64_t *random)
{
    struct map map = {0};
    void *model[UNIVERSE] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        int64_t key = random_between(random, 0, UNIVERSE - 1);
        model[key] = random_between(random, 0, 2) ? pool_alloc(1) : NULL;
        map_set(&map, key * key, model[key]);
        size_t count = 0;
        for (key = 0; key < UNIVERSE; count += model[key++] != NULL)
            CHECK(map_get(&map, key * key) == model[key], "round %d", round);
        CHECK(map.count == count, "round %d", round);
    }
}

static void check_escaping(void)
{
    struct json json = {0};
    json_text(&json, NULL, "a\"\\\n\x01\xc3\xa9\xff");
    CHECK_TEXT(buf_text(&json.text), "\"a\\\"\\\\\\n\\u0001\xc3\xa9\xef\xbf\xbd\"");
    CHECK_TEXT(markup_xml("<a&'\">\x02\xc3"), "&lt;a&amp;&apos;&quot;&gt;\xef\xbf\xbd\xef\xbf\xbd");
    CHECK_TEXT(text_shell_quote("it's $(x)"), "'it'\\''s $(x)'");
}

int main(void)
{
    uint64_t random = test_seed();
    check_units(&random);
    check_ranges(&random);
    check_records(&random);
    check_map(&random);
    check_foreign_records();
    check_escaping();
    return 0;
}
