#include "store/schema.h"

#include <string.h>

#include "base/fail.h"
#include "store/db.h"

/* Step N takes a file from format N to N + 1. A released step never changes. A new member of a packed record
 * needs a step too, if only an empty one, so that an older program refuses the file.
 *
 * Every command parses this schema, so only what is searched by has a column; see records.c for the rest. */
static const char *const steps[] = {
    /* Row 1 is struct cluster, and row 2 the site's text. */
    "CREATE TABLE cluster(key INTEGER PRIMARY KEY,value);"
    /* `ended` is the largest integer while the job is active. */
    "CREATE TABLE job(key INTEGER PRIMARY KEY,id,array_id,task,superseded,ended,due,lane,rank,reason,blocker,"
    "user,name,request,progress,succeeded);"
    "CREATE INDEX job_id ON job(id);"
    "CREATE INDEX job_array ON job(array_id,ended,task)WHERE array_id NOTNULL;"
    "CREATE INDEX job_ended ON job(ended);"
    "CREATE INDEX job_due ON job(due)WHERE due NOTNULL;"
    "CREATE INDEX job_lane ON job(lane,rank DESC,id)WHERE lane NOTNULL;"
    "CREATE TABLE payload(family INTEGER PRIMARY KEY,expires,script,environment);"
    "CREATE INDEX payload_expiry ON payload(expires)WHERE expires NOTNULL;"
    /* The jobs to look at again when a topic comes up; see waits.h. */
    "CREATE TABLE wait(topic,job,PRIMARY KEY(topic,job))WITHOUT ROWID;"
    "CREATE TABLE step(job,attempt,number,value,PRIMARY KEY(job,attempt,number))WITHOUT ROWID;"
    "CREATE TABLE tally(key INTEGER PRIMARY KEY,value);"
    "CREATE TABLE signal(key INTEGER PRIMARY KEY,value);"
    "CREATE TABLE fault(key INTEGER PRIMARY KEY,value);",
    /* Packed records gain members. */
    "",
};

int64_t schema_version(struct store *store)
{
    int64_t version = db_number(store, db_query(store, "PRAGMA user_version", ""), 0);
    if (version < 0 || version > (int64_t)COUNT_OF(steps))
        die("the cluster in %s has format %lld, but this mocksched reads only up to format %zu; use a newer "
            "mocksched",
            store->folder, (long long)version, COUNT_OF(steps));
    return version;
}

bool schema_is_current(int64_t version)
{
    return version == (int64_t)COUNT_OF(steps);
}

bool schema_is_on_page(const char *page, size_t length)
{
    return memmem(page, length, steps[0], strcspn(steps[0], ";")) != NULL;
}

void schema_upgrade(struct store *store)
{
    for (int64_t version = schema_version(store); !schema_is_current(version); version++)
        db_script(store, steps[version]);
    db_script(store, text_format("PRAGMA user_version=%zu", COUNT_OF(steps)));
}
