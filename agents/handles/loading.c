/* Node's own symbols win over a preload's, so each addon's table of imports is rewritten as it is loaded. */
#include "hooks.h"
#include "tally.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const struct link_map *addon;
    uintptr_t start, end; /* of the pages that the loader made read-only */
} Sealed;

static bool is_active;

static void start(void) {
    is_active = node_resolve() && tally_start();
    if (is_active)
        hooks_start();
}

static int find_sealed(struct dl_phdr_info *module, size_t size, void *context) {
    Sealed *sealed = context;
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    (void)size;
    for (size_t i = 0; module->dlpi_addr == sealed->addon->l_addr && i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_GNU_RELRO) {
            sealed->start = (module->dlpi_addr + segment->p_vaddr) / page * page;
            sealed->end = (module->dlpi_addr + segment->p_vaddr + segment->p_memsz) / page * page;
        }
    }
    return 0;
}

static void *at(uintptr_t address) {
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): the loader's tables hold addresses as numbers */
}

static uintptr_t dynamic_entry(const struct link_map *addon, ElfW(Sxword) tag) {
    for (const ElfW(Dyn) *entry = addon->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* Returns whether a Node-API function was among the imports. */
static bool patch_table(const struct link_map *addon, ElfW(Sxword) table_tag, ElfW(Sxword) size_tag) {
    const ElfW(Sym) *symbols = at(dynamic_entry(addon, DT_SYMTAB));
    const char *names = at(dynamic_entry(addon, DT_STRTAB));
    const ElfW(Rela) *table = at(dynamic_entry(addon, table_tag));
    bool imports_node_api = false;
    for (size_t i = 0; table && symbols && i < dynamic_entry(addon, size_tag) / sizeof *table; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        void *hook = symbol->st_name && symbol->st_shndx == SHN_UNDEF && !table[i].r_addend
                         ? hooks_find(names + symbol->st_name)
                         : NULL;
        if (hook) {
            *(void **)at(addon->l_addr + table[i].r_offset) = hook;
            imports_node_api |= strncmp(names + symbol->st_name, "napi_", strlen("napi_")) == 0;
        }
    }
    return imports_node_api;
}

/* Two workers may load one addon at once. */
static void patch(void *library) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    Sealed sealed = {0};
    bool is_watched = false;
    if (dlinfo(library, RTLD_DI_LINKMAP, &sealed.addon) != 0)
        return;
    dl_iterate_phdr(find_sealed, &sealed);
    pthread_mutex_lock(&lock);
    if (mprotect(at(sealed.start), sealed.end - sealed.start, PROT_READ | PROT_WRITE) == 0) {
        is_watched |= patch_table(sealed.addon, DT_JMPREL, DT_PLTRELSZ);
        is_watched |= patch_table(sealed.addon, DT_RELA, DT_RELASZ);
        mprotect(at(sealed.start), sealed.end - sealed.start, PROT_READ);
    }
    pthread_mutex_unlock(&lock);
    if (is_watched)
        tally_set_flag(HANDLES_ADDON_SEEN);
    else if (dlsym(library, "napi_register_module_v1"))
        tally_set_flag(HANDLES_ADDON_MISSED);
}

static __attribute__((noinline)) void *open_addon(void *(*real)(const char *, int), const char *path, int flags) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    if (is_active && strcmp(path, HANDLES_OBJECTS_REQUEST) == 0)
        hooks_write_objects();
    void *library = real(path, flags);
    if (library && is_active)
        patch(library);
    return library;
}

/* dlopen searches by its caller's run path, so all other libraries are passed on by a tail call. */
__attribute__((visibility("default"))) void *dlopen(const char *file, int mode) {
    void *(*real)(const char *, int) = (void *(*)(const char *, int))dlsym(RTLD_NEXT, "dlopen");
    const char *extension = file && *file == '/' ? strrchr(file, '.') : NULL;
    return extension && strcmp(extension, ".node") == 0 ? open_addon(real, file, mode) : real(file, mode);
}
