#include "base/pool.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"

/* Under AddressSanitizer each block is a chunk of its own, so that overruns are still caught. */
#ifdef __SANITIZE_ADDRESS__
#define ONE_BLOCK_PER_CHUNK 1
#elif defined(__has_feature)
#define ONE_BLOCK_PER_CHUNK __has_feature(address_sanitizer)
#else
#define ONE_BLOCK_PER_CHUNK 0
#endif

enum { FIRST_CHUNK_SIZE = 2048, LARGEST_CHUNK_SIZE = 65536, ALIGNMENT = alignof(max_align_t) };

struct chunk {
    struct chunk *next;
    alignas(max_align_t) char bytes[];
};

struct block {
    struct pool *pool;
    alignas(max_align_t) char bytes[];
};

struct pool {
    struct chunk *chunks;
    char *free_at;
    size_t free_size;
    size_t chunk_size;
    struct pool *outer;
    struct pool *previous, *next; /* every live pool stays reachable, for leak checkers */
};

static struct pool first_pool;
static struct pool *current = &first_pool;

static _Noreturn void out_of_memory(void)
{
    fprintf(stderr, "%s: error: out of memory\n", program_name());
    exit(1);
}

static char *add_chunk(struct pool *pool, size_t size)
{
    struct chunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        out_of_memory();
    chunk->next = pool->chunks;
    pool->chunks = chunk;
    return chunk->bytes;
}

static char *take(struct pool *pool, size_t size)
{
    if (ONE_BLOCK_PER_CHUNK || size > LARGEST_CHUNK_SIZE / 2)
        return add_chunk(pool, size);
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > pool->free_size) {
        do
            pool->chunk_size = pool->chunk_size ? pool->chunk_size * 2 : FIRST_CHUNK_SIZE;
        while (pool->chunk_size < size);
        if (pool->chunk_size > LARGEST_CHUNK_SIZE)
            pool->chunk_size = LARGEST_CHUNK_SIZE;
        pool->free_at = add_chunk(pool, pool->chunk_size);
        pool->free_size = pool->chunk_size;
    }
    pool->free_at += size;
    pool->free_size -= size;
    return pool->free_at - size;
}

static void *reserve(struct pool *pool, size_t size)
{
    if (size > SIZE_MAX / 2)
        out_of_memory();
    struct block *block = (struct block *)take(pool, sizeof *block + size);
    block->pool = pool;
    return block->bytes;
}

static void *allocate(struct pool *pool, size_t size)
{
    return memset(reserve(pool, size), 0, size);
}

void *pool_reserve(size_t size)
{
    return reserve(current, size);
}

void *pool_alloc(size_t size)
{
    return allocate(current, size);
}

void *pool_array(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        out_of_memory();
    return allocate(current, total);
}

void *pool_grow(void *block, size_t used, size_t size)
{
    if (!block)
        return allocate(current, size);
    const struct block *header = (const struct block *)((char *)block - offsetof(struct block, bytes));
    return memcpy(allocate(header->pool, size), block, used);
}

struct pool *pool_create(void)
{
    struct pool *pool = malloc(sizeof *pool);
    if (!pool)
        out_of_memory();
    *pool = (struct pool){.previous = &first_pool, .next = first_pool.next};
    if (pool->next)
        pool->next->previous = pool;
    first_pool.next = pool;
    return pool;
}

struct pool *pool_use(struct pool *pool)
{
    struct pool *earlier = current;
    current = pool;
    return earlier;
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    while (pool->chunks) {
        struct chunk *chunk = pool->chunks;
        pool->chunks = chunk->next;
        free(chunk);
    }
    pool->previous->next = pool->next;
    if (pool->next)
        pool->next->previous = pool->previous;
    free(pool);
}

struct pool *pool_enter(void)
{
    struct pool *pool = pool_create();
    pool->outer = pool_use(pool);
    return pool;
}

void pool_leave(struct pool *pool)
{
    pool_use(pool->outer);
    pool_free(pool);
}

struct pool *pool_current(void)
{
    return current;
}
