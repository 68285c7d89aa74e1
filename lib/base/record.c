/* The text is a run of `name=value;`. A value is a number, `length:bytes`, `{record}` or `[value,value,]`. */
#include "base/record.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/pool.h"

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

static void pack_members(struct buf *out, const struct member *members, const char *record);

static void pack_value(struct buf *out, const struct member *member, const char *value)
{
    const char *text;
    switch (member->kind) {
    case MEMBER_NUMBER:
    case MEMBER_REAL: /* as its bits, so that it comes back exactly */
        buf_add_number(out, read_number(value, member->size));
        break;
    case MEMBER_TEXT:
        text = text_or(*(const char *const *)value, "");
        buf_add_number(out, (int64_t)strlen(text));
        buf_add_char(out, ':');
        buf_add(out, text);
        break;
    case MEMBER_RECORD:
        buf_add_char(out, '{');
        pack_members(out, member->members, value);
        buf_add_char(out, '}');
        break;
    }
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

static void pack_members(struct buf *out, const struct member *members, const char *record)
{
    for (const struct member *member = members; member->name; member++) {
        const char *value = record + member->offset;
        if (is_zero(member, value))
            continue;
        buf_add(out, member->name);
        buf_add_char(out, '=');
        if (member->is_list) {
            struct any_list list = read_list(value);
            buf_add_char(out, '[');
            for (size_t i = 0; i < list.count; i++) {
                pack_value(out, member, list.items + i * member->size);
                buf_add_char(out, ',');
            }
            buf_add_char(out, ']');
        } else {
            pack_value(out, member, value);
        }
        buf_add_char(out, ';');
    }
}

const char *record_pack(const struct member *members, const void *record)
{
    enum { USUAL_SIZE = 640 };
    struct buf out = {.bytes = pool_alloc(USUAL_SIZE), .capacity = USUAL_SIZE};
    pack_members(&out, members, record);
    return out.bytes;
}

static _Noreturn void damaged(void)
{
    die("the cluster's database holds a damaged record; `%s` removes the cluster", damage_remedy());
}

static void expect(const char **at, char letter)
{
    if (*(*at)++ != letter)
        damaged();
}

static int64_t take_number(const char **at)
{
    bool negative = **at == '-';
    uint64_t number = 0;
    for (*at += negative; **at >= '0' && **at <= '9'; (*at)++)
        number = number * 10 + (uint64_t)(**at - '0');
    return (int64_t)(negative ? -number : number);
}

static void unpack_members(const char **at, const struct member *members, char *record);

static void unpack_value(const char **at, const struct member *member, char *value)
{
    size_t length;
    switch (member->kind) {
    case MEMBER_NUMBER:
    case MEMBER_REAL:
        write_number(value, member->size, take_number(at));
        break;
    case MEMBER_TEXT:
        length = (size_t)take_number(at);
        expect(at, ':');
        if (strnlen(*at, length) < length)
            damaged();
        *(const char **)value = text_slice(*at, length);
        *at += length;
        break;
    case MEMBER_RECORD:
        expect(at, '{');
        unpack_members(at, member->members, value);
        expect(at, '}');
        break;
    }
}

static void unpack_list(const char **at, const struct member *member, char *value)
{
    struct any_list list = {0};
    expect(at, '[');
    for (; **at != ']'; list.count++) {
        list.items = list_reserve(list.items, list.count, &list.capacity, member->size);
        unpack_value(at, member, list.items + list.count * member->size);
        expect(at, ',');
    }
    (*at)++;
    /* Structs are copied freely. With no room to spare, adding to one copy cannot disturb another. */
    list.capacity = list.count;
    memcpy(value, &list, sizeof list);
}

static const struct member *find_member(const struct member *member, const char *name, size_t length)
{
    for (; member->name; member++)
        if (*member->name == *name && strncmp(member->name, name, length) == 0 && !member->name[length])
            return member;
    return NULL;
}

static void unpack_members(const char **at, const struct member *members, char *record)
{
    const struct member *next = members; /* members come in the table's order, unless it was rearranged */
    while (**at && **at != '}') {
        size_t length = (size_t)(strchrnul(*at, '=') - *at);
        const struct member *member = find_member(next, *at, length);
        if (!member && !(member = find_member(members, *at, length)))
            damaged();
        next = member + 1;
        *at += length;
        expect(at, '=');
        if (member->is_list)
            unpack_list(at, member, record + member->offset);
        else
            unpack_value(at, member, record + member->offset);
        expect(at, ';');
    }
}

void record_unpack(const struct member *members, void *record, const char *packed)
{
    const char *at = text_or(packed, "");
    unpack_members(&at, members, record);
    expect(&at, '\0');
}

const char *member_pack(const struct member *member, const void *record)
{
    return record_pack((const struct member[]){*member, {0}}, record);
}

void member_unpack(const struct member *member, void *record, const char *packed)
{
    record_unpack((const struct member[]){*member, {0}}, record, packed);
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
