#include "base/record.h"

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

/* A nested struct whose padding is not zero merely comes out as {}. */
static bool is_zero(const struct member *member, const char *value)
{
    if (member->is_list)
        return read_list(value).count == 0;
    if (member->kind == MEMBER_TEXT)
        return !*(const char *const *)value;
    if (member->kind != MEMBER_RECORD)
        return read_number(value, member->size) == 0;
    return !*value && memcmp(value, value + 1, member->size - 1) == 0;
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
        /* As a string, since JSON has no number for an infinity. */
        buf_format(out, "\"%.17g\"", *(const double *)value);
    } else if (member->kind == MEMBER_TEXT) {
        json_quote(out, text_or(*(const char *const *)value, ""));
    } else {
        size_t start = out->length;
        for (const struct member *inner = member->members; inner->name; inner++) {
            if (is_zero(inner, value + inner->offset))
                continue;
            buf_add_bytes(out, out->length == start ? "{\"" : ",\"", 2);
            buf_add(out, inner->name);
            buf_add_bytes(out, "\":", 2);
            pack(out, inner, inner->is_list, value + inner->offset);
        }
        buf_add(out, out->length == start ? "{}" : "}");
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

static const struct member *find_member(const struct member *members, const char *name, size_t length)
{
    for (; members && members->name; members++)
        if (*members->name == *name && strncmp(members->name, name, length) == 0 && !members->name[length])
            return members;
    return NULL;
}

const struct member *member_named(const struct member *members, const char *name)
{
    return find_member(members, name, strlen(name));
}

/* What follows reads only what pack() writes. SQLite's json_tree() would do, but it makes a job three times
 * as slow to read, and every command 7% slower. Each function is false if the text is damaged. */

static bool take(const char **at, char letter)
{
    return **at == letter && (*at)++;
}

static bool take_text(const char **at, const char **text)
{
    struct buf bytes = {0};
    if (!take(at, '"'))
        return false;
    for (;;) {
        size_t plain = strcspn(*at, "\"\\");
        buf_add_bytes(&bytes, *at, plain);
        *at += plain;
        if (!take(at, '\\') || !**at)
            break;
        char escaped = *(*at)++;
        if (escaped == 'u' && strnlen(*at, 4) == 4) {
            escaped = (char)strtol(text_slice(*at, 4), NULL, 16);
            *at += 4;
        } else if (escaped == 'n') {
            escaped = '\n';
        }
        buf_add_char(&bytes, escaped);
    }
    *text = bytes.bytes;
    return take(at, '"');
}

/* Passes over the value of a member that the table lacks. */
static bool skip_value(const char **at)
{
    const char *text;
    for (int depth = 0; **at && (depth || !strchr(",}", **at));) {
        depth += (**at == '{' || **at == '[') - (**at == '}' || **at == ']');
        if (**at != '"')
            (*at)++;
        else if (!take_text(at, &text))
            return false;
    }
    return true;
}

static bool unpack(const char **at, const struct member *member, bool is_list, char *value);

static bool unpack_list(const char **at, const struct member *member, char *value)
{
    struct any_list list = {0};
    for (; !take(at, ']'); list.count++) {
        list.items = list_reserve(list.items, list.count, &list.capacity, member->size);
        if ((list.count && !take(at, ',')) ||
            !unpack(at, member, false, list.items + list.count * member->size))
            return false;
    }
    /* Structs are copied freely. With no room to spare, adding to one copy cannot disturb another. */
    list.capacity = list.count;
    memcpy(value, &list, sizeof list);
    return true;
}

static bool unpack_members(const char **at, const struct member *members, char *record)
{
    const struct member *next = members; /* they come in the table's order, unless it was rearranged */
    for (; take(at, '"'); take(at, ',')) {
        size_t length = (size_t)(strchrnul(*at, '"') - *at);
        const struct member *member = find_member(next, *at, length);
        if (member || (member = find_member(members, *at, length)))
            next = member + 1;
        *at += length;
        if (!take(at, '"') || !take(at, ':') ||
            !(member ? unpack(at, member, member->is_list, record + member->offset) : skip_value(at)))
            return false;
    }
    return take(at, '}');
}

static bool unpack(const char **at, const struct member *member, bool is_list, char *value)
{
    const char *text = *at;
    if (is_list)
        return take(at, '[') && unpack_list(at, member, value);
    if (member->kind == MEMBER_RECORD)
        return take(at, '{') && unpack_members(at, member->members, value);
    if (member->kind == MEMBER_NUMBER) {
        int64_t number = strtoll(text, (char **)at, 10);
        write_number(value, member->size, number);
        return *at > text && member_allows(member, number);
    }
    if (!take_text(at, &text))
        return false;
    if (member->kind == MEMBER_REAL)
        *(double *)value = strtod(text, NULL);
    else
        *(const char **)value = text;
    return true;
}

bool member_try_unpack(const struct member *member, void *record, const char *packed)
{
    return !packed || (unpack(&packed, member, member->is_list, (char *)record + member->offset) && !*packed);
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

bool member_allows(const struct member *member, int64_t number)
{
    return !member->choices || (uint64_t)number < member->choices;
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
