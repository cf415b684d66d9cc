/* The cases in C. */
#include <dirent.h>
#include <pthread.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cases.h"

static void *xmalloc(size_t size) {
    void *block = calloc(1, size);
    if (!block)
        abort();
    return block;
}

static void parse_header(int id, bool leaky) {
    char *copy = strdup("Content-Type: text/plain; charset=utf-8");
    bool malformed = id % 6 == 0;
    if (malformed && leaky)
        return;
    free(copy);
}

typedef struct {
    char *body;
    int references;
} Message;

static Message *message_new(int id) {
    Message *message = xmalloc(sizeof *message);
    message->body = xmalloc(100 + (size_t)id % 200);
    message->references = 1;
    return message;
}

static void message_release(Message *message) {
    if (--message->references > 0)
        return;
    free(message->body);
    free(message);
}

static void forward_message(int id, bool leaky) {
    Message *message = message_new(id);
    message->references += leaky;
    message_release(message);
}

static void discard_message(int id, bool leaky) {
    Message *message = message_new(id);
    if (leaky)
        free(message);
    else
        message_release(message);
}

static void set_title(int id, bool leaky) {
    static char *title;
    if (!leaky)
        free(title);
    if (asprintf(&title, "Track %d of the evening's list", id) < 0)
        abort();
}

typedef struct Peer {
    struct Peer *next;
    char address[56];
} Peer;

static void remember_peer(int id, bool leaky) {
    static Peer *buckets[256];
    Peer *peer = xmalloc(sizeof *peer);
    snprintf(peer->address, sizeof peer->address, "peer %d", id);
    peer->next = buckets[id % 256];
    buckets[id % 256] = peer;
    for (int depth = 1; !leaky && peer->next; depth++, peer = peer->next)
        if (depth == 4) {
            free(peer->next);
            peer->next = NULL;
            break;
        }
}

static void append_journal(int id, bool leaky) {
    static char *journal;
    static size_t used, capacity;
    if (used + 64 > capacity) {
        capacity = capacity ? capacity * 2 : 1024;
        char *larger = realloc(journal, capacity);
        if (!larger)
            abort();
        journal = larger;
    }
    used += (size_t)snprintf(journal + used, 64, "transaction %d was committed to the store\n", id);
    if (!leaky && used > 100000)
        used = 0;
}

static void match_route(int id, bool leaky) {
    regex_t pattern;
    if (id % 4 != 0 || regcomp(&pattern, "^/a/b$", REG_EXTENDED | REG_NOSUB) != 0)
        return;
    if (!leaky)
        regfree(&pattern);
}

static void scan_folder(int id, bool leaky) {
    DIR *folder = opendir(".");
    bool found_early = id % 25 == 0;
    if (folder && !(found_early && leaky))
        closedir(folder);
}

static void open_channel(int id, bool leaky) {
    int ends[2];
    if (id % 5 != 0 || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return;
    close(ends[0]);
    if (leaky)
        shutdown(ends[1], SHUT_RDWR);
    else
        close(ends[1]);
}

static void map_scratch(int id, bool leaky) {
    size_t page = (size_t)getpagesize();
    char *scratch = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (scratch == MAP_FAILED)
        return;
    scratch[0] = (char)id;
    munmap(scratch, leaky && id % 4 == 0 ? page : 2 * page);
}

static void *compress_log(void *nothing) {
    return nothing;
}

static void start_compressor(int id, bool leaky) {
    usleep(1000);
    pthread_t thread;
    pthread_attr_t options;
    pthread_attr_init(&options);
    pthread_attr_setstacksize(&options, 1 << 18);
    if (id % 4 == 0 && pthread_create(&thread, &options, compress_log, NULL) == 0 && !leaky)
        pthread_join(thread, NULL);
    pthread_attr_destroy(&options);
}

static void batch_rows(int id, bool leaky) {
    static char *rows[500];
    (void)leaky;
    rows[id % 500] = xmalloc(200);
    for (int i = 0; id % 500 == 499 && i < 500; i++) {
        free(rows[i]);
        rows[i] = NULL;
    }
}

/* As many programs do, this leaves what it set up once to the end of the process. */
static void load_glyph(int id, bool leaky) {
    static char *glyphs[700];
    (void)leaky;
    unsigned code = ((unsigned)id * 2654435761U >> 8) % 700;
    if (!glyphs[code])
        glyphs[code] = xmalloc(512);
}

const Case c_cases[] = {
    {"early-return", parse_header},
    {"extra-reference", forward_message},
    {"shallow-free", discard_message},
    {"overwritten-pointer", set_title},
    {"reachable-table", remember_peer},
    {"growing-block", append_journal},
    {"regex", match_route},
    {"directory", scan_folder},
    {"half-closed", open_channel},
    {"short-unmap", map_scratch},
    {"unjoined", start_compressor},
    {"batch", batch_rows},
    {"lazy-glyphs", load_glyph},
    {NULL, NULL},
};
