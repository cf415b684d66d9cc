#include "descriptors.h"

#include "pages.h"
#include "process.h"
#include "sites.h"

#include <string.h>

/* Together they reach the kernel's usual ceiling, fs.nr_open. */
enum { PAGE_SLOTS = 1024, PAGES = 1024 };

/* A slot holds its site plus one, and 0 when it is empty. */
static uint32_t *pages[PAGES];

void descriptors_reset(void) {
    memset(pages, 0, sizeof pages);
}

static uint32_t *make_slot(unsigned number) {
    if (number / PAGE_SLOTS >= PAGES)
        return NULL;
    uint32_t **place = &pages[number / PAGE_SLOTS], *page = __atomic_load_n(place, __ATOMIC_ACQUIRE);
    if (!page) {
        uint32_t *fresh = pages_take(PAGE_SLOTS * sizeof *fresh);
        if (!fresh)
            return NULL;
        if (__atomic_compare_exchange_n(place, &page, fresh, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            page = fresh;
        else
            pages_return(fresh, PAGE_SLOTS * sizeof *fresh);
    }
    return &page[number % PAGE_SLOTS];
}

static void replace(uint32_t *slot, uint32_t content) {
    uint32_t old = __atomic_exchange_n(slot, content, __ATOMIC_ACQ_REL);
    if (old)
        record_tally(old - 1, -1, 0);
}

int descriptors_opened(int descriptor, const Caller *caller) {
    if (descriptor < 0 || !process_records() || process_is_borrowed())
        return descriptor;
    uint32_t *slot = make_slot((unsigned)descriptor);
    if (!slot) {
        record_untracked();
        return descriptor;
    }
    Site site = sites_of_caller(SITE_DESCRIPTOR, caller);
    record_tally(site, 1, 0);
    replace(slot, site + 1);
    return descriptor;
}

void descriptors_closing(int descriptor) {
    if (descriptor >= 0)
        descriptors_closing_range((unsigned)descriptor, (unsigned)descriptor);
}

void descriptors_closing_range(unsigned first, unsigned last) {
    if (!process_is_recording() || process_is_borrowed())
        return;
    for (unsigned number = first; number <= last && number / PAGE_SLOTS < PAGES; number++) {
        uint32_t *page = __atomic_load_n(&pages[number / PAGE_SLOTS], __ATOMIC_ACQUIRE);
        if (page)
            replace(&page[number % PAGE_SLOTS], 0);
        else
            number |= PAGE_SLOTS - 1;
    }
}
