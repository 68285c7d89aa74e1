#include "store/image.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "store/tables.h"

/* Later formats keep this line as it is, so that this program can tell them from damage. */
#define FORMAT_FIELD IMAGE_HEADING "format "
#define FIRST_LINE FORMAT_FIELD "%" PRId64 ", %zu bytes, checksum %016" PRIx64 "\n"

enum { FIRST_FORMAT = 2 };
_Static_assert((int)STORE_FORMAT == FIRST_FORMAT,
               "image_unpack() must upgrade the snapshots of earlier formats");

/* With FNV-1a, which any one changed byte alters. */
static const char *first_line(int64_t format, const unsigned char *database, size_t length)
{
    uint64_t checksum = text_hash(0, text_of_number(format));
    for (size_t at = 0; at < length; at++)
        checksum = (checksum ^ database[at]) * 0x100000001b3U;
    return text_format(FIRST_LINE, format, length, checksum);
}

struct buf image_pack(struct store *store, const struct strings *calls)
{
    /* A new database has no free page, in which what was changed might linger. */
    struct store *image = store_copy(store);
    db_script(image, "DROP VIEW jobs;CREATE TABLE call(entry TEXT)");
    list_each(call, calls)
        db_run(image, db_query(image, "INSERT INTO call VALUES(:entry)", DB_TEXT(":entry", *call)));
    sqlite3_int64 length;
    unsigned char *database = sqlite3_serialize(image->connection, "main", &length, 0);
    if (!database)
        die("there is not enough memory for the snapshot");
    struct buf bytes = {0};
    buf_add(&bytes, first_line(STORE_FORMAT, database, (size_t)length));
    buf_add_bytes(&bytes, database, (size_t)length);
    sqlite3_free(database);
    store_close(image);
    return bytes;
}

void image_fail(const char *file, const char *damage)
{
    die("the snapshot %s is damaged: %s", file, damage);
}

/* Gives the length of the first line. */
static size_t verify(const struct buf *bytes, const char *file)
{
    const char *text = buf_text(bytes);
    if (bytes->length == 0)
        die("%s is not a snapshot: it is empty", file);
    if (strncmp(text, IMAGE_HEADING, (size_t)smaller_of((int64_t)bytes->length, sizeof IMAGE_HEADING - 1)) !=
        0)
        die("%s is not a snapshot; `mocksched snapshot FILE` makes one", file);
    const char *end = memchr(text, '\n', bytes->length);
    if (!end)
        image_fail(file, "it is cut short");
    size_t start = (size_t)(end - text) + 1, length = bytes->length - start;
    char *rest;
    int64_t format = strtoll(text_or(text_after(text, FORMAT_FIELD), ""), &rest, 10);
    if (length < strtoull(text_or(text_after(rest, ", "), ""), NULL, 10))
        image_fail(file, "it is cut short");
    if (!text_after(text, first_line(format, (const unsigned char *)text + start, length)))
        image_fail(file, "its checksum is wrong");
    if (format > STORE_FORMAT)
        die("the snapshot %s has format %" PRId64
            ", but this mocksched reads only up to format %d; use a newer "
            "mocksched",
            file, format, STORE_FORMAT);
    if (format < FIRST_FORMAT)
        image_fail(file, "no release has its format");
    return start;
}

/* Reading a view, a virtual table or a generated column would run the file's own SQL. */
static bool has_only_plain_tables(struct store *image)
{
    return !db_number(image,
                      db_query(image, "SELECT 1 FROM sqlite_master WHERE type NOT IN('table','index')"
                                      "OR sql LIKE 'CREATE VIRTUAL%' OR NOT rootpage"),
                      0) &&
           !db_number(image,
                      db_query(image, "SELECT 1 FROM sqlite_master AS t,pragma_table_xinfo(t.name)"
                                      "WHERE t.type='table' AND hidden"),
                      0);
}

struct store *image_unpack(const struct buf *bytes, const char *file, struct strings *calls)
{
    size_t start = verify(bytes, file);
    sqlite3_int64 length = (sqlite3_int64)(bytes->length - start);
    struct store *image = store_open_blank();
    image->snapshot = file;
    if (sqlite3_deserialize(image->connection, "main", (unsigned char *)bytes->bytes + start, length, length,
                            SQLITE_DESERIALIZE_READONLY) != SQLITE_OK)
        db_fail(image);
    db_script(image, "PRAGMA trusted_schema=OFF;PRAGMA cell_size_check=ON");
    if (!has_only_plain_tables(image))
        image_fail(file, "it holds more than tables");
    struct store *store = store_copy(image);
    sqlite3_stmt *rows = db_query(image, "SELECT entry FROM call WHERE entry NOTNULL ORDER BY rowid");
    while (db_next(image, rows))
        list_add(calls, text_copy(db_text(rows, 0)));
    store_close(image);
    if (db_number(store, db_query(store, "SELECT(SELECT count(*)FROM cluster)*(SELECT count(*)FROM site)"),
                  0) != 1)
        image_fail(file, "it describes no cluster");
    return store;
}
