#include "check.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *block;
static volatile size_t too_much = SIZE_MAX / 2, nothing = 0;

static void check_allocators(void) {
    EXPECT(SITE_HEAP, 1, 11, block = malloc(11));
    EXPECT(SITE_HEAP, -1, -11, free(block));
    EXPECT(SITE_HEAP, 1, 0, block = malloc(nothing));
    EXPECT(SITE_HEAP, 1, 21, block = calloc(3, 7));
    EXPECT(SITE_HEAP, 1, 13, block = memalign(64, 13));
    EXPECT(SITE_HEAP, 1, 256, block = aligned_alloc(128, 256));
    EXPECT(SITE_HEAP, 1, 17, REQUIRE(posix_memalign(&block, 512, 17) == 0));
    REQUIRE((uintptr_t)block % 512 == 0);
    EXPECT(SITE_HEAP, 0, 0, REQUIRE(posix_memalign(&block, 3, 17) == EINVAL));
    EXPECT(SITE_HEAP, -1, -17, free(block));
    EXPECT(SITE_HEAP, 1, 19, block = valloc(19));
    EXPECT(SITE_HEAP, 1, 23, block = pvalloc(23));
    EXPECT_TOTAL(SITE_HEAP, 1, 4, block = strdup("abc"));
    EXPECT(SITE_HEAP, 0, 0, free(NULL));
    EXPECT(SITE_HEAP, 0, 0, REQUIRE(!malloc(too_much) && errno == ENOMEM));
    EXPECT(SITE_MAPPING, 0, 0, block = malloc(64 << 20));
    EXPECT(SITE_HEAP, -1, -(64 << 20), free(block));
}

/* The analyzer takes each of these for a realloc that may have succeeded, or failed. */
static void *volatile resized;

static void check_resizing(void) {
    EXPECT(SITE_HEAP, 1, 10, resized = realloc(NULL, 10));
    EXPECT(SITE_HEAP, 0, 99990, resized = realloc(resized, 100000));
    EXPECT(SITE_HEAP, 0, 0, REQUIRE(!realloc(resized, too_much) && errno == ENOMEM));
    EXPECT(SITE_HEAP, 0, -99970, resized = reallocarray(resized, 5, 6));
    EXPECT(SITE_HEAP, 0, 0, REQUIRE(!reallocarray(resized, too_much + 1, 2) && errno == ENOMEM));
    EXPECT(SITE_HEAP, -1, -30, resized = realloc(resized, nothing));
}

static int64_t resident_bytes(void) {
    char text[100] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file && fgets(text, sizeof text, file) && fclose(file) == 0);
    return strtol(strchr(text, ' '), NULL, 10) * getpagesize();
}

static int64_t heap_bytes(void) {
    return (int64_t)mallinfo2().arena;
}

static void check_many_blocks(void) {
    enum { COUNT = 300000, BYTES = 24, SLACK = 2 << 20 };
    static void *blocks[COUNT];
    memset(blocks, 1, sizeof blocks);
    int64_t unexplained = resident_bytes() - heap_bytes() - (int64_t)own_record->own_bytes;
    errno = EDOM;
    EXPECT(SITE_HEAP, COUNT, (int64_t)COUNT * BYTES, for (int at = 0; at < COUNT; at++) blocks[at] = malloc(BYTES));
    REQUIRE(errno == EDOM);
    unexplained -= resident_bytes() - heap_bytes() - (int64_t)own_record->own_bytes;
    REQUIRE(is_emulated || !heap_bytes() || llabs(unexplained) < SLACK);
    remember_tallies();
    for (int64_t at = 0; at < COUNT; at++)
        free(blocks[at * 7919 % COUNT]);
    require_change(SITE_HEAP, -COUNT, -(int64_t)COUNT * BYTES, __FILE__, __LINE__);
}

void check_heap(void) {
    check_allocators();
    check_resizing();
    check_many_blocks();
}

/* With 64-bit offsets, the name mmap means mmap64. */
void *plain_mmap(void *, size_t, int, int, int, off_t) __asm__("mmap");

void check_mappings(void) {
    enum { RW = PROT_READ | PROT_WRITE, ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS, MOVE = MREMAP_MAYMOVE | MREMAP_FIXED };
    const size_t size = (size_t)getpagesize();
    const int64_t page = getpagesize();
    char *at, *room;
    EXPECT(SITE_MAPPING, 1, page, at = plain_mmap(NULL, 1, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    EXPECT(SITE_MAPPING, -1, -page, munmap(at, 1));
    EXPECT(SITE_MAPPING, 0, 0, REQUIRE(mmap(NULL, 0, RW, ANONYMOUS, -1, 0) == MAP_FAILED && errno == EINVAL));

    EXPECT(SITE_MAPPING, 1, 10 * page, at = mmap(NULL, 10 * size, RW, ANONYMOUS, -1, 0));
    EXPECT(SITE_MAPPING, 0, 0, REQUIRE(munmap(at + 1, size) == -1 && errno == EINVAL));
    EXPECT(SITE_MAPPING, 0, -page, munmap(at, size));
    EXPECT(SITE_MAPPING, 0, -page, munmap(at + 9 * size, size));
    EXPECT_TOTAL(SITE_MAPPING, 1, -2 * page, munmap(at + 4 * size, 2 * size));
    EXPECT(SITE_MAPPING, -2, -6 * page, munmap(at + size, 8 * size));

    EXPECT(SITE_MAPPING, 1, 0, room = mmap(NULL, 100 * size, PROT_NONE, ANONYMOUS, -1, 0));
    EXPECT(SITE_MAPPING, 1, 4 * page, at = mmap(room, 4 * size, RW, ANONYMOUS | MAP_FIXED, -1, 0));
    int file = memfd_create("mapped", 0);
    EXPECT(SITE_MAPPING, 0, -page, at = mmap(room, size, RW, MAP_SHARED | MAP_FIXED, file, 0));
    EXPECT(SITE_MAPPING, 0, 0, at = mremap(at, size, 2 * size, MREMAP_MAYMOVE));

    EXPECT(SITE_MAPPING, 1, 2 * page, at = mmap(NULL, 2 * size, RW, ANONYMOUS, -1, 0));
    EXPECT(SITE_MAPPING, 0, 48 * page, at = mremap(at, 2 * size, 50 * size, MREMAP_MAYMOVE));
    EXPECT(SITE_MAPPING, 0, -45 * page, at = mremap(at, 50 * size, 5 * size, 0));
    EXPECT(SITE_MAPPING, 0, 0, REQUIRE(mremap(at + 1, size, size, 0) == MAP_FAILED));
    EXPECT(SITE_MAPPING, 0, 0, at = mremap(at, 5 * size, 5 * size, MOVE, room + 95 * size));
    REQUIRE(at == room + 95 * size);
    EXPECT(SITE_MAPPING, -3, -8 * page, munmap(room + size, 99 * size));
}
