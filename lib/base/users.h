/* Cluster users need not exist on the host. Those that do not get a steady, made-up id and a group of their
 * own name. */
#ifndef BASE_USERS_H
#define BASE_USERS_H

#include <stdbool.h>
#include <stdint.h>

const char *user_login_name(void);
bool user_is_on_host(const char *user);
int64_t user_id(const char *user);
int64_t user_group_id(const char *user);
const char *user_group(const char *user);

#endif
