/* What mocksched tells the library that it has programs preload. A shell keeps its library when mocksched is
 * upgraded, so these stay as they are. */
#ifndef PRELOAD_PROTOCOL_H
#define PRELOAD_PROTOCOL_H

#define HOME_VARIABLE "MOCKSCHED_HOME"
/* In a job: the node that the process is on. */
#define NODE_VARIABLE "MOCKSCHED_NODE"
/* Beside that, where the node's host has another name. */
#define HOST_VARIABLE "MOCKSCHED_HOST"
/* MPICH's mpiexec hands its own variables to the ranks on every node, and says in this one where each is. */
#define RANK_NODE_VARIABLE "PMI_HOSTNAME"

/* In the cluster's folder: the heading, then lines of hosts as hostlist_fold() gives them. It only grows. */
#define FOLDER_HOST_NAMES "host.names"
#define HOST_NAMES_HEADING "The hosts of this mocksched cluster:\n"

/* Lets a library be loaded before AddressSanitizer's. Users write 0, so this spelling is known for ours. */
#define ASAN_ANY_ORDER "verify_asan_link_order=no"

#endif
