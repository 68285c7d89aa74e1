/* A site's hooks and PrologFlags survive being stored, whatever is written. */
#include "base/random.h"
#include "site/file.h"
#include "unit.h"

enum { TRIALS = 200, MOST_LINES = 6 };

static const char *pick(uint64_t *random, const char *words)
{
    struct strings all = strings_split(words, " ");
    return all.items[random_between(random, 0, (int64_t)all.count - 1)];
}

static const char *describe(const struct hooks *hooks)
{
    struct buf text = {0};
    buf_add(&text, text_or(hooks_flags_text(hooks), ""));
    list_each(hook, hooks)
        buf_format(&text, " %d:%s:%s", hook->kind, hook->written, hook->path);
    return buf_text(&text);
}

static void try_site(uint64_t *random)
{
    struct strings settings = {0};
    const char *error = NULL;
    for (int64_t lines = random_between(random, 0, MOST_LINES); lines >= 0; lines--)
        list_add(
            &settings,
            text_format("%s=%s",
                        pick(random, "Prolog epilog PrologSlurmctld EpilogSlurmctld TaskProlog SrunEpilog"),
                        pick(random, "/no/such/a b /no/such/d/* none with#sign [")));
    const char *flags = "alloc CONTAIN RunInJob DeferBatch NoHold ForceRequeueOnFail Serial x11";
    list_add(&settings, text_format("PrologFlags=%s,%s", pick(random, flags), pick(random, flags)));

    const struct site *site = site_read("default", &settings, &error);
    if (!site) {
        CHECK(text_matches(error, "*invalid PrologFlags*") &&
                  text_matches(settings.items[settings.count - 1], "*NoHold*"),
              "%s", error);
        return;
    }
    const struct hooks *hooks = &site->hooks;
    CHECK(!(hooks->flags & PROLOG_CONTAIN) || hooks->flags & PROLOG_ALLOC, "%s", describe(hooks));
    list_each(hook, hooks)
        CHECK(*hook->path == '/' && hooks_programs(hooks, hook->kind).count == 0, "%s", describe(hooks));
    CHECK_TEXT(describe(&site_copy(site)->hooks), describe(hooks));
}

int main(void)
{
    uint64_t random = test_seed();
    for (int trial = 0; trial < TRIALS; trial++)
        try_site(&random);
    return 0;
}
