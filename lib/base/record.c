#include "base/record.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/json.h"

struct any_list {
    LIST_OF(char);
};

static int64_t read_number(const void *value, size_t size)
{
    int32_t narrow;
    int64_t wide;
    if (size == sizeof(bool))
        return *(const unsigned char *)value;
    if (size == sizeof narrow)
        return *(int32_t *)memcpy(&narrow, value, size);
    return *(int64_t *)memcpy(&wide, value, sizeof wide);
}

static void write_number(void *value, size_t size, int64_t wide)
{
    int32_t narrow = (int32_t)wide;
    if (size == sizeof(bool))
        *(bool *)value = wide;
    else
        memcpy(value, size == sizeof narrow ? (void *)&narrow : (void *)&wide, size);
}

static struct any_list read_list(const void *value)
{
    struct any_list list;
    memcpy(&list, value, sizeof list);
    return list;
}

static bool is_zero(const struct member *member, const char *value)
{
    if (member->is_list)
        return read_list(value).count == 0;
    if (member->kind == MEMBER_TEXT)
        return !*(const char *const *)value;
    if (member->kind != MEMBER_RECORD)
        return read_number(value, member->size) == 0;
    for (const struct member *inner = member->members; inner->name; inner++)
        if (!is_zero(inner, value + inner->offset))
            return false;
    return true;
}

static void pack(struct buf *out, const struct member *member, bool is_list, const char *value)
{
    if (is_list) {
        struct any_list list = read_list(value);
        buf_add_char(out, '[');
        for (size_t index = 0; index < list.count; index++) {
            if (index)
                buf_add_char(out, ',');
            pack(out, member, false, list.items + index * member->size);
        }
        buf_add_char(out, ']');
    } else if (member->kind == MEMBER_NUMBER) {
        buf_add_number(out, read_number(value, member->size));
    } else if (member->kind == MEMBER_REAL) {
        /* As a string, because SQLite may round a number's last digit. */
        buf_format(out, "\"%.17g\"", *(const double *)value);
    } else if (member->kind == MEMBER_TEXT) {
        json_quote(out, text_or(*(const char *const *)value, ""));
    } else {
        const char *opening = "\"";
        buf_add_char(out, '{');
        for (const struct member *inner = member->members; inner->name; inner++) {
            if (is_zero(inner, value + inner->offset))
                continue;
            buf_add(out, opening);
            buf_add(out, inner->name);
            buf_add(out, "\":");
            pack(out, inner, inner->is_list, value + inner->offset);
            opening = ",\"";
        }
        buf_add_char(out, '}');
    }
}

const char *member_pack(const struct member *member, const void *record)
{
    enum { USUAL_SIZE = 400 };
    struct buf out = {.bytes = pool_alloc(USUAL_SIZE), .capacity = USUAL_SIZE};
    pack(&out, member, member->is_list, (const char *)record + member->offset);
    return out.bytes;
}

const char *record_pack(const struct member *members, const void *record)
{
    return member_pack(&(struct member){.kind = MEMBER_RECORD, .members = members}, record);
}

const struct member *member_named(const struct member *members, const char *name)
{
    for (; members && members->name; members++)
        if (*members->name == *name && strcmp(members->name, name) == 0)
            return members;
    return NULL;
}

/* SQLite walks the text, and gives a row for each value, after the row of the object or array that has it. */
enum { NODE_KEY, NODE_VALUE, NODE_ID, NODE_PARENT };

struct walk {
    sqlite3_stmt *node;
    int status;
};

/* Its connection has no file, so it is safe beside the store's and across fork. */
static sqlite3_stmt *node_query(void)
{
    static sqlite3 *connection;
    static sqlite3_stmt *query;
    if (!query && (sqlite3_open(":memory:", &connection) != SQLITE_OK ||
                   sqlite3_prepare_v2(connection, "SELECT key,atom,id,parent FROM json_tree(?)", -1, &query,
                                      NULL) != SQLITE_OK))
        die("cannot read JSON with SQLite: %s", sqlite3_errmsg(connection));
    return query;
}

static const char *node_text(const struct walk *walk, int column)
{
    return text_or((const char *)sqlite3_column_text(walk->node, column), "");
}

static bool is_at_child(const struct walk *walk, int parent)
{
    return walk->status == SQLITE_ROW && sqlite3_column_int(walk->node, NODE_PARENT) == parent;
}

static void unpack(struct walk *walk, const struct member *member, bool is_list, char *value);

static void unpack_list(struct walk *walk, int id, const struct member *member, char *value)
{
    struct any_list list = {0};
    for (; is_at_child(walk, id); list.count++) {
        list.items = list_reserve(list.items, list.count, &list.capacity, member->size);
        unpack(walk, member, false, list.items + list.count * member->size);
    }
    /* Structs are copied freely. With no room to spare, adding to one copy cannot disturb another. */
    list.capacity = list.count;
    memcpy(value, &list, sizeof list);
}

static void unpack_members(struct walk *walk, int id, const struct member *members, char *record)
{
    static const struct member unknown = {.kind = MEMBER_RECORD};
    const struct member *next = members; /* they come in the table's order, unless it was rearranged */
    while (is_at_child(walk, id)) {
        const char *name = node_text(walk, NODE_KEY);
        const struct member *member = member_named(next, name);
        if (member)
            next = member + 1;
        else if (!(member = member_named(members, name)))
            member = &unknown;
        unpack(walk, member, member->is_list, record + member->offset);
    }
}

/* Takes the value that the walk is at, with all that is in it. */
static void unpack(struct walk *walk, const struct member *member, bool is_list, char *value)
{
    int id = 0;
    if (is_list || member->kind == MEMBER_RECORD)
        id = sqlite3_column_int(walk->node, NODE_ID);
    else if (member->kind == MEMBER_NUMBER)
        write_number(value, member->size, sqlite3_column_int64(walk->node, NODE_VALUE));
    else if (member->kind == MEMBER_REAL)
        *(double *)value = strtod(node_text(walk, NODE_VALUE), NULL);
    else
        *(const char **)value = text_copy(node_text(walk, NODE_VALUE));
    walk->status = sqlite3_step(walk->node);
    if (is_list)
        unpack_list(walk, id, member, value);
    else if (member->kind == MEMBER_RECORD)
        unpack_members(walk, id, member->members, value);
}

bool member_try_unpack(const struct member *member, void *record, const char *packed)
{
    if (!packed || strcmp(packed, member->is_list ? "[]" : "{}") == 0)
        return true;
    if (*packed != (member->is_list ? '[' : '{'))
        return false;
    struct walk walk = {node_query()};
    sqlite3_bind_text(walk.node, 1, packed, -1, SQLITE_STATIC);
    if ((walk.status = sqlite3_step(walk.node)) == SQLITE_ROW)
        unpack(&walk, member, member->is_list, (char *)record + member->offset);
    if (walk.status == SQLITE_NOMEM)
        die("out of memory");
    sqlite3_reset(walk.node);
    return walk.status == SQLITE_DONE;
}

void member_unpack(const struct member *member, void *record, const char *packed)
{
    if (!member_try_unpack(member, record, packed))
        record_fail();
}

void record_unpack(const struct member *members, void *record, const char *packed)
{
    member_unpack(&(struct member){.kind = MEMBER_RECORD, .members = members}, record, packed);
}

void record_fail(void)
{
    die("the cluster's database holds a damaged record; `%s` removes the cluster", damage_remedy());
}

int64_t member_number(const struct member *member, const void *record)
{
    return read_number((const char *)record + member->offset, member->size);
}

void member_set_number(const struct member *member, void *record, int64_t number)
{
    write_number((char *)record + member->offset, member->size, number);
}

static void own_value(const struct member *member, char *value)
{
    if (member->kind == MEMBER_TEXT)
        *(const char **)value = text_copy(*(const char **)value);
    else if (member->kind == MEMBER_RECORD)
        record_own(member->members, value);
}

static void own_list(const struct member *member, char *value)
{
    struct any_list list = read_list(value);
    size_t size = list.count * member->size;
    list.items = size ? memcpy(pool_alloc(size), list.items, size) : NULL;
    list.capacity = list.count;
    for (size_t at = 0; at < size; at += member->size)
        own_value(member, list.items + at);
    memcpy(value, &list, sizeof list);
}

void record_own(const struct member *members, void *record)
{
    for (const struct member *member = members; member->name; member++)
        (member->is_list ? own_list : own_value)(member, (char *)record + member->offset);
}
