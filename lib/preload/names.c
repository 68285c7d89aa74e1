/* The library that jobs and their drivers preload. A job's host name is its node's, and the cluster's names
 * resolve as if /etc/hosts gave each of them 127.0.0.1. All else goes to the next library.
 *
 * It lives in other people's programs: it prints nothing, keeps no descriptor and starts no thread. It names
 * no version of any symbol, so it loads under an older glibc too. */
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <limits.h>
#include <netdb.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "preload/next.h"
#include "preload/protocol.h"

#pragma weak gnu_get_libc_version

#define LOOPBACK "127.0.0.1"

enum { NAME_SIZE = 256, MAX_DIGITS = 18 };

/* What programs built with _FORTIFY_SOURCE call, and what AddressSanitizer asks. */
int checked_gethostname(char *name, size_t size, size_t room) __asm__("__gethostname_chk");
const char *asan_default_options(void) __asm__("__asan_default_options");

static struct {
    __typeof__(&uname) uname;
    __typeof__(&gethostname) gethostname;
    __typeof__(&getaddrinfo) getaddrinfo;
    __typeof__(&getnameinfo) getnameinfo;
    __typeof__(&gethostbyname) gethostbyname;
    __typeof__(&gethostbyname2) gethostbyname2;
    __typeof__(&gethostbyname_r) gethostbyname_r;
    __typeof__(&gethostbyname2_r) gethostbyname2_r;
    __typeof__(&gethostbyaddr) gethostbyaddr;
    __typeof__(&gethostbyaddr_r) gethostbyaddr_r;
} next;

#define FIND_NEXT(function) (next.function = __extension__(__typeof__(&(function))) find_next(#function))

/* As they were at the start, since a program may clear or overwrite its environment. */
static char node[HOST_NAME_MAX + 1];
static const char *first_home;

/* All hosts share one address, so that stands for the one that this thread last looked up: which is how
 * programs find a host's full name. Empty after the look-up of any other name. */
static _Thread_local char last_host[NAME_SIZE] __attribute__((tls_model("initial-exec")));

static bool is_in_cluster(char *name);

static bool set_node(const char *name)
{
    if (name)
        strncpy(node, name, sizeof node - 1);
    return name;
}

/* Each function calls it too, since another library's constructor may come first: even before libc's. */
__attribute__((constructor)) static void prepare(void)
{
    static bool is_prepared;
    if (is_prepared)
        return;
    first_home = getenv(HOME_VARIABLE);
    const char *name = getenv(NODE_VARIABLE);
    if (name && !(set_node(getenv(RANK_NODE_VARIABLE)) && is_in_cluster(node)))
        set_node(getenv(HOST_VARIABLE) ? getenv(HOST_VARIABLE) : name);
    FIND_NEXT(uname);
    FIND_NEXT(gethostname);
    FIND_NEXT(getaddrinfo);
    FIND_NEXT(getnameinfo);
    FIND_NEXT(gethostbyname);
    FIND_NEXT(gethostbyname2);
    FIND_NEXT(gethostbyname_r);
    FIND_NEXT(gethostbyname2_r);
    FIND_NEXT(gethostbyaddr);
    FIND_NEXT(gethostbyaddr_r);
    is_prepared = environ != NULL;
}

/* Its shared library would stop the program for not being the first. This one replaces nothing that it needs.
 */
const char *asan_default_options(void)
{
    return ASAN_ANY_ORDER;
}

/* ---- This host's name ---- */

int uname(struct utsname *name)
{
    prepare();
    int result = next.uname(name);
    if (result == 0 && *node)
        memcpy(name->nodename, node, sizeof node);
    return result;
}

int gethostname(char *name, size_t len)
{
    prepare();
    if (!*node)
        return next.gethostname(name, len);
    size_t size = strlen(node) + 1;
    memcpy(name, node, size < len ? size : len);
    if (size <= len)
        return 0;
    errno = ENAMETOOLONG;
    return -1;
}

int checked_gethostname(char *name, size_t size, size_t room)
{
    if (size > room)
        abort();
    return gethostname(name, size);
}

/* ---- Which names are the cluster's ---- */

/* Moves `text` past the digits, and returns how many it read. */
static size_t read_digits(const char **text, int64_t *number)
{
    size_t count = 0;
    for (*number = 0; **text >= '0' && **text <= '9' && count < MAX_DIGITS; (*text)++, count++)
        *number = *number * 10 + (**text - '0');
    return count;
}

/* `ranges` is as in "[01-16,20]". */
static bool is_in_ranges(const char *digits, const char *ranges)
{
    bool is_padded = *digits == '0';
    int64_t number, first, last;
    size_t width = read_digits(&digits, &number);
    while (!*digits && (*ranges == '[' || *ranges == ',')) {
        ranges++;
        size_t least_width = read_digits(&ranges, &first);
        last = first;
        if (*ranges == '-') {
            ranges++;
            read_digits(&ranges, &last);
        }
        if (number >= first && number <= last &&
            (width == least_width || (width > least_width && !is_padded)))
            return true;
    }
    return false;
}

/* `last` is the newline that ends the list. Gives a name that it has the list's own spelling. */
static bool is_in_list(char *name, const char *list, const char *last)
{
    for (; list < last; list++) {
        size_t length = strcspn(list, "[,\n");
        bool has_ranges = list[length] == '[';
        if (strncasecmp(name, list, length) == 0 &&
            (has_ranges ? is_in_ranges(name + length, list + length) : !name[length])) {
            memcpy(name, list, length);
            return true;
        }
        list += length;
        if (has_ranges)
            list += strcspn(list, "]\n");
    }
    return false;
}

/* The file is read each time: a driver may outlive its cluster, or choose another. */
static bool is_in_cluster(char *name)
{
    const size_t heading = strlen(HOST_NAMES_HEADING);
    const char *home = getenv(HOME_VARIABLE) ? getenv(HOME_VARIABLE) : first_home;
    int folder = home ? open(home, O_PATH | O_CLOEXEC) : -1;
    if (folder < 0)
        return false;
    int file = openat(folder, FOLDER_HOST_NAMES, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    close(folder);
    if (file < 0)
        return false;
    off_t size = lseek(file, 0, SEEK_END);
    char *text =
        size > (off_t)heading ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    if (text == MAP_FAILED)
        return false;
    bool is_found = memcmp(text, HOST_NAMES_HEADING, heading) == 0 &&
                    is_in_list(name, text + heading, memrchr(text, '\n', (size_t)size));
    munmap(text, (size_t)size);
    return is_found;
}

/* Whether the name is one of the cluster's, which is then in `last_host`. */
static bool look_up(const char *name)
{
    prepare();
    if (!name || strcmp(name, LOOPBACK) == 0)
        return false;
    char host[NAME_SIZE] = "";
    size_t length = strlen(name);
    length -= length > 0 && name[length - 1] == '.';
    if (length < sizeof host)
        memcpy(host, name, length);
    int cause = errno;
    bool is_ours =
        *host && strcasecmp(host, "localhost") != 0 && (strcmp(host, node) == 0 || is_in_cluster(host));
    errno = cause;
    *last_host = '\0';
    if (is_ours)
        memcpy(last_host, host, sizeof host);
    return is_ours;
}

/* The same for an address. */
static bool look_back(const void *address, socklen_t size, int family)
{
    const struct in_addr loopback = {htonl(INADDR_LOOPBACK)};
    prepare();
    return *last_host && family == AF_INET && size == sizeof loopback &&
           memcmp(address, &loopback, size) == 0;
}

/* ---- getaddrinfo() and its inverse ---- */

int getaddrinfo(const char *name, const char *service, const struct addrinfo *req, struct addrinfo **pai)
{
    if (!look_up(name))
        return next.getaddrinfo(name, service, req, pai);
    struct addrinfo hints = req ? *req : (struct addrinfo){0};
    if (hints.ai_flags & AI_NUMERICHOST)
        return EAI_NONAME;
    /* That flag does not count loopback as an address, and it may be the only one. */
    hints.ai_flags &= ~AI_ADDRCONFIG;
    int error = next.getaddrinfo(LOOPBACK, service, &hints, pai);
    if (error || !(*pai)->ai_canonname)
        return error == EAI_ADDRFAMILY ? EAI_NONAME : error;
    char *canonical = strdup(last_host);
    if (!canonical) {
        freeaddrinfo(*pai);
        return EAI_MEMORY;
    }
    if (gnu_get_libc_version) /* musl's is part of a larger block */
        free((*pai)->ai_canonname);
    (*pai)->ai_canonname = canonical;
    return 0;
}

int getnameinfo(const struct sockaddr *sa, socklen_t salen, char *host, socklen_t hostlen, char *serv,
                socklen_t servlen, int flags)
{
    prepare();
    if (!host || !hostlen || flags & NI_NUMERICHOST || !sa || salen < sizeof(struct sockaddr_in) ||
        !look_back(&((const struct sockaddr_in *)sa)->sin_addr, sizeof(struct in_addr), sa->sa_family))
        return next.getnameinfo(sa, salen, host, hostlen, serv, servlen, flags);
    if (strlen(last_host) >= hostlen)
        return EAI_OVERFLOW;
    memcpy(host, last_host, strlen(last_host) + 1);
    return serv && servlen ? next.getnameinfo(sa, salen, NULL, 0, serv, servlen, flags & ~NI_NAMEREQD) : 0;
}

/* ---- gethostbyname() and its relatives ---- */

/* What a `struct hostent` points at. */
struct host_parts {
    char *addresses[2];
    struct in_addr address;
    char name[];
};

/* Describes `last_host`, with the results of gethostbyname2_r(). */
static int describe(int family, struct hostent *entry, char *buffer, size_t size, struct hostent **result,
                    int *error)
{
    size_t gap = -(uintptr_t)buffer % _Alignof(struct host_parts), name_size = strlen(last_host) + 1;
    *result = NULL;
    if (family != AF_INET) {
        *error = NO_DATA;
        return 0;
    }
    if (size < gap + sizeof(struct host_parts) + name_size) {
        *error = NETDB_INTERNAL;
        return errno = ERANGE;
    }
    struct host_parts *parts = (struct host_parts *)(buffer + gap);
    *parts = (struct host_parts){{(char *)&parts->address}, {htonl(INADDR_LOOPBACK)}};
    memcpy(parts->name, last_host, name_size);
    *entry =
        (struct hostent){parts->name, parts->addresses + 1, AF_INET, sizeof parts->address, parts->addresses};
    *result = entry;
    *error = NETDB_SUCCESS;
    return 0;
}

static struct hostent *describe_in_place(int family)
{
    static struct hostent entry;
    static char buffer[2 * sizeof(struct host_parts) + NAME_SIZE];
    struct hostent *result;
    describe(family, &entry, buffer, sizeof buffer, &result, &h_errno);
    return result;
}

struct hostent *gethostbyname(const char *name)
{
    return look_up(name) ? describe_in_place(AF_INET) : next.gethostbyname(name);
}

struct hostent *gethostbyname2(const char *name, int af)
{
    return look_up(name) ? describe_in_place(af) : next.gethostbyname2(name, af);
}

struct hostent *gethostbyaddr(const void *addr, socklen_t len, int type)
{
    return look_back(addr, len, type) ? describe_in_place(type) : next.gethostbyaddr(addr, len, type);
}

int gethostbyname_r(const char *name, struct hostent *result_buf, char *buf, size_t buflen,
                    struct hostent **result, int *h_errnop)
{
    return look_up(name) ? describe(AF_INET, result_buf, buf, buflen, result, h_errnop)
                         : next.gethostbyname_r(name, result_buf, buf, buflen, result, h_errnop);
}

int gethostbyname2_r(const char *name, int af, struct hostent *result_buf, char *buf, size_t buflen,
                     struct hostent **result, int *h_errnop)
{
    return look_up(name) ? describe(af, result_buf, buf, buflen, result, h_errnop)
                         : next.gethostbyname2_r(name, af, result_buf, buf, buflen, result, h_errnop);
}

int gethostbyaddr_r(const void *addr, socklen_t len, int type, struct hostent *result_buf, char *buf,
                    size_t buflen, struct hostent **result, int *h_errnop)
{
    return look_back(addr, len, type)
               ? describe(type, result_buf, buf, buflen, result, h_errnop)
               : next.gethostbyaddr_r(addr, len, type, result_buf, buf, buflen, result, h_errnop);
}
