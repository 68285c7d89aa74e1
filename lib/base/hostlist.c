#include "base/hostlist.h"

#include <string.h>

#include "base/units.h"

enum { MAX_NAME = 1024, MAX_DIGITS = 18, MAX_BRACKETS = 8, MAX_NAME_BYTES = 32 << 20 };

static const char separators[] = ", \t\n";

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* ---- Expanding ---- */

struct bracket {
    const char *open, *close;
    int64_t number; /* that it stands for at the moment */
    size_t width;
};

struct expansion {
    const char *word, *end;
    struct bracket brackets[MAX_BRACKETS];
    size_t bracket_count;
    host_visitor *visit;
    void *context;
    const char *bad_part;
    int64_t hosts;
    size_t name_bytes;
    char name[MAX_NAME + MAX_DIGITS + 1];
};

struct span {
    int64_t first, last;
    size_t width;
};

/* Moves `text` past the digits, and returns how many it read. */
static size_t read_digits(const char **text, int64_t *number)
{
    size_t count = 0;
    for (*number = 0; is_digit(**text) && count < MAX_DIGITS; (*text)++, count++)
        *number = *number * 10 + (**text - '0');
    return count;
}

static bool read_span(const char *text, const char *end, struct span *span)
{
    span->width = read_digits(&text, &span->first);
    span->last = span->first;
    if (*text == '-' && ++text < end)
        read_digits(&text, &span->last);
    return span->width > 0 && text == end && span->first <= span->last &&
           span->last - span->first < HOSTLIST_MAX_RANGE;
}

static size_t digit_count(int64_t number)
{
    size_t count = 1;
    for (; number >= 10; number /= 10)
        count++;
    return count;
}

static size_t write_padded(char *out, int64_t number, size_t width)
{
    size_t length = digit_count(number);
    if (length < width)
        length = width;
    for (size_t at = length; at > 0; number /= 10)
        out[--at] = (char)('0' + number % 10);
    return length;
}

static bool visit_name(struct expansion *state)
{
    size_t length = 0;
    const struct bracket *bracket = state->brackets;

    for (const char *text = state->word; text < state->end && length < MAX_NAME; text++) {
        if (bracket == state->brackets + state->bracket_count || text != bracket->open) {
            state->name[length++] = *text;
            continue;
        }
        length += write_padded(state->name + length, bracket->number, bracket->width);
        text = bracket++->close;
    }
    if (length >= MAX_NAME)
        return false;
    state->name[length] = '\0';
    state->name_bytes += length;
    return ++state->hosts <= HOSTLIST_MAX_HOSTS && state->name_bytes <= MAX_NAME_BYTES &&
           state->visit(state->name, state->context);
}

/* Gives each of the `left` brackets all its numbers. As in Slurm the last bracket varies fastest, and then
 * the first. */
static bool vary_brackets(struct expansion *state, size_t left)
{
    if (!left)
        return visit_name(state);
    struct bracket *bracket = &state->brackets[left == 1 ? state->bracket_count - 1 : left - 2];
    for (const char *text = bracket->open; text < bracket->close;) {
        const char *part = text + 1;
        struct span span;
        text = part + strcspn(part, ",]");
        if (!read_span(part, text, &span)) {
            state->bad_part = text_slice(part, (size_t)(text - part));
            return false;
        }
        bracket->width = span.width;
        for (bracket->number = span.first; bracket->number <= span.last; bracket->number++)
            if (!vary_brackets(state, left - 1))
                return false;
    }
    return true;
}

static bool expand(struct expansion *state, const char *word, const char *end)
{
    state->word = word;
    state->end = end;
    state->bracket_count = 0;
    for (const char *open; (open = memchr(word, '[', (size_t)(end - word)));) {
        word = memchr(open, ']', (size_t)(end - open));
        if (!word || state->bracket_count == MAX_BRACKETS)
            return false;
        state->brackets[state->bracket_count++] = (struct bracket){open, word};
    }
    return vary_brackets(state, state->bracket_count);
}

static const char *word_end(const char *text)
{
    for (bool inside = false; *text && (inside || !strchr(separators, *text)); text++)
        inside = *text == '[' || (inside && *text != ']');
    return text;
}

bool hostlist_visit(const char *list, host_visitor *visit, void *context, const char **bad_part)
{
    struct expansion state = {.visit = visit, .context = context};
    bool valid = true;

    while (valid && list && *(list += strspn(list, separators))) {
        const char *end = word_end(list);
        valid = expand(&state, list, end);
        list = end;
    }
    if (bad_part)
        *bad_part = state.bad_part;
    return valid;
}

static bool keep_name(const char *name, void *context)
{
    struct strings *names = context;
    list_add(names, text_copy(name));
    return true;
}

bool hostlist_expand(const char *list, struct strings *names, const char **bad_part)
{
    return hostlist_visit(list, keep_name, names, bad_part);
}

/* ---- Folding and ordering ---- */

struct host {
    const char *name;
    size_t prefix_length;
    size_t width; /* of its final number; 0 if it has none */
    int64_t number;
};

static struct host split_host(const char *name)
{
    size_t length = strlen(name);
    struct host host = {.name = name, .prefix_length = length};

    while (host.prefix_length > 0 && is_digit(name[host.prefix_length - 1]))
        host.prefix_length--;
    if (length - host.prefix_length > MAX_DIGITS)
        host.prefix_length = length;
    const char *digits = name + host.prefix_length;
    host.width = read_digits(&digits, &host.number);
    return host;
}

static bool share_brackets(const struct host *one, const struct host *other)
{
    return one->width && other->width && one->prefix_length == other->prefix_length &&
           memcmp(one->name, other->name, one->prefix_length) == 0;
}

/* Whether a range that starts at `first` and has reached `last` would give `next` next. */
static bool continues(const struct host *first, const struct host *last, const struct host *next)
{
    size_t digits = digit_count(next->number);
    return share_brackets(first, next) && next->number == last->number + 1 &&
           next->number - first->number < HOSTLIST_MAX_RANGE &&
           next->width == (digits > first->width ? digits : first->width);
}

/* Adds the range that starts at `index`, and returns the index after it. */
static size_t fold_range(struct buf *out, const struct strings *names, size_t index)
{
    struct host first = split_host(names->items[index]);
    struct host last = first;

    for (index++; index < names->count; index++) {
        struct host next = split_host(names->items[index]);
        if (!continues(&first, &last, &next))
            break;
        last = next;
    }
    buf_add(out, first.name + first.prefix_length);
    if (last.number != first.number)
        buf_format(out, "-%s", last.name + last.prefix_length);
    return index;
}

static bool shares_brackets_at(const struct host *host, const struct strings *names, size_t index)
{
    if (index >= names->count)
        return false;
    struct host other = split_host(names->items[index]);
    return share_brackets(host, &other);
}

const char *hostlist_fold(const struct strings *names)
{
    struct buf out = {0};

    for (size_t index = 0; index < names->count;) {
        struct host host = split_host(names->items[index]);
        buf_separate(&out, ",");
        if (!shares_brackets_at(&host, names, index + 1)) {
            buf_add(&out, names->items[index++]);
            continue;
        }
        buf_add_bytes(&out, host.name, host.prefix_length);
        for (char before = '['; shares_brackets_at(&host, names, index); before = ',') {
            buf_add_char(&out, before);
            index = fold_range(&out, names, index);
        }
        buf_add_char(&out, ']');
    }
    return buf_text(&out);
}

/* Numbers inside a prefix count as numbers, so that r2n1 comes before r10n1. */
static int compare_prefixes(const struct host *one, const struct host *other)
{
    const char *left = one->name, *left_end = left + one->prefix_length;
    const char *right = other->name, *right_end = right + other->prefix_length;

    for (; left < left_end && right < right_end; left++, right++) {
        if (is_digit(*left) && is_digit(*right)) {
            int order = order_of((int64_t)strspn(left, "0123456789"), (int64_t)strspn(right, "0123456789"));
            if (order)
                return order;
        }
        if (*left != *right)
            return order_of((unsigned char)*left, (unsigned char)*right);
    }
    return order_of(left_end - left, right_end - right);
}

/* Neighbours mostly differ only in the last digit or two of their number. */
static bool differ_in_last_digits(const char *one, const char *other)
{
    for (; is_digit(*one) && is_digit(*other); other++)
        one++;
    return !*one && !*other;
}

int hostlist_compare(const char *one, const char *other)
{
    size_t same = 0;

    while (one[same] && one[same] == other[same])
        same++;
    if (differ_in_last_digits(one + same, other + same))
        return order_of(one[same], other[same]);
    struct host left = split_host(one), right = split_host(other);
    int order = compare_prefixes(&left, &right);

    if (!order)
        order = order_of((int64_t)left.width, (int64_t)right.width);
    return order ? order : order_of(left.number, right.number);
}

static int compare_names(const void *one, const void *other)
{
    return hostlist_compare(*(const char *const *)one, *(const char *const *)other);
}

void hostlist_sort(struct strings *names)
{
    list_sort(names, compare_names);
}
