/* An MPI program for the tests. With no argument it passes a number round the ranks, and rank 0 prints what
 * each knows. `ranks FAULT RANK` has that rank fail while the others go on to a barrier, and `ranks start`
 * only starts and ends. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE = MPI_MAX_PROCESSOR_NAME + 100, LONG_MESSAGE = 1 << 16, ABORT_CODE = 7, EXIT_CODE = 3 };

static void fail(const char *fault)
{
    if (strcmp(fault, "abort") == 0) {
        MPI_Abort(MPI_COMM_WORLD, ABORT_CODE);
        pause(); /* MPICH 5 returns */
    }
    if (strcmp(fault, "kill") == 0)
        raise(SIGKILL);
    exit(EXIT_CODE);
}

int main(int argc, char **argv)
{
    static int sent[LONG_MESSAGE], received[LONG_MESSAGE];
    int rank, size, sum, neighbours, length;
    char node[MPI_MAX_PROCESSOR_NAME], line[LINE];
    MPI_Comm shared;
    MPI_Init(&argc, &argv);
    if (argc == 2 && strcmp(argv[1], "start") == 0)
        return MPI_Finalize();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Get_processor_name(node, &length);
    if (argc > 2 && rank == atoi(argv[2]))
        fail(argv[1]);
    MPI_Barrier(MPI_COMM_WORLD);

    sent[LONG_MESSAGE - 1] = rank;
    MPI_Sendrecv(sent, LONG_MESSAGE, MPI_INT, (rank + 1) % size, 0, received, LONG_MESSAGE, MPI_INT,
                 (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &shared);
    MPI_Comm_size(shared, &neighbours);
    snprintf(line, sizeof line, "rank %d of %d on %s with %d: sum %d, from %d", rank, size, node, neighbours,
             sum, received[LONG_MESSAGE - 1]);
    char(*lines)[LINE] = calloc((size_t)size, LINE);
    MPI_Gather(line, LINE, MPI_CHAR, lines, LINE, MPI_CHAR, 0, MPI_COMM_WORLD);
    for (int other = 0; rank == 0 && other < size; other++)
        puts(lines[other]);
    free(lines);
    MPI_Comm_free(&shared);
    return MPI_Finalize();
}
