/* What the adb server sends, and hdc's list. Every connection leads to the rest of the input. */
#include "base/net.h"
#include "device-pool/harmony/hdc.h"
#include "sandbox.h"
#include "targets.h"

#include <fcntl.h>

#define SERVER "127.0.0.1:1"

static Input unread;

Error *connect_to_input(const char *host, int port, Deadline deadline, int *fd) __asm__("__wrap_net_connect");
Error *send_nowhere(int fd, const void *bytes, size_t length, Deadline deadline) __asm__("__wrap_net_send");
Error *receive_input(int fd, size_t most, Deadline deadline, Text *out) __asm__("__wrap_net_receive");

Error *connect_to_input(const char *host, int port, Deadline deadline, int *fd) {
    (void)host, (void)port, (void)deadline;
    *fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
    return NULL;
}

Error *send_nowhere(int fd, const void *bytes, size_t length, Deadline deadline) {
    (void)fd, (void)bytes, (void)length, (void)deadline;
    return NULL;
}

/* In short pieces, so that frames arrive split. */
Error *receive_input(int fd, size_t most, Deadline deadline, Text *out) {
    enum { PIECE = 7 };
    (void)fd, (void)deadline;
    size_t length = MIN(MIN(most, PIECE), unread.length);
    text_add_bytes(out, unread.text, length);
    unread = (Input){unread.bytes + length, unread.length - length, unread.text + length};
    return NULL;
}

static Error *converse(char question, Link *link, AttachedList *list) {
    AUTO_TEXT Text output = {0};
    Deadline now = deadline_in(0);
    switch (question) {
    case 'c':
        return adb_connect(SERVER, "phone:5555");
    case 't':
        return adb_await(SERVER, "1A2B", now);
    case 's':
        return link->type->shell(link, "true", now, &output);
    case 'r':
        return link->type->pull(link, "/remote", "pulled", now);
    case 'w':
        return link->type->push(link, sandbox_write("pushed", "x", 1), "/remote", now);
    case 'h':
        hdc_parse_targets(unread.text, list);
        return NULL;
    default:
        return adb_list(SERVER, list);
    }
}

/* A letter for what is asked, a form feed, and the answers. */
bool fuzz_server(Input input) {
    AUTO_FREE char *question = input_take_part(&input);
    CLEANUP(attached_free) AttachedList list = {0};
    Link *link = adb_link(SERVER, "1A2B");
    unread = input;
    bool is_taken = succeeds(converse(*question, link, &list));
    vector_each (device, &list)
        require(device->serial && device->state, "a device has a serial and a state");
    link_free(link);
    return is_taken;
}
