// Exceptions pass through frames that the agent has walked, and through its hooks when a thread is cancelled.
#include <cstdio>
#include <pthread.h>
#include <stdexcept>
#include <string>
#include <unistd.h>

struct Noisy {
    ~Noisy() {
        std::puts("unwound");
    }
};

struct alignas(256) Aligned {
    char bytes[5120];
};

static void *volatile kept;

static void descend(int depth) {
    Noisy noisy;
    if (!depth)
        throw std::runtime_error(std::string(100, 'x'));
    descend(depth - 1);
}

static void *be_cancelled(void *) {
    Noisy noisy;
    pthread_cancel(pthread_self());
    close(-1);
    return nullptr;
}

int main() {
    try {
        descend(3);
    } catch (const std::exception &error) {
        std::puts(error.what());
        kept = new char[5555]; // array
    }
    try {
        kept = new char[1UL << 60];
    } catch (const std::bad_alloc &) {
        kept = new Aligned; // aligned
    }
    kept = new char[6666];
    delete[] static_cast<char *>(kept);
    pthread_t thread;
    pthread_create(&thread, nullptr, be_cancelled, nullptr);
    pthread_join(thread, nullptr);
}
