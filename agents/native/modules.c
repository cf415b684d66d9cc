#include "modules.h"

#include "pages.h"
#include "record.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    const struct link_map *map;
    void *begin, *end;
    uint32_t number;
} Loaded;

static Loaded loaded[AGENT_MOST_MODULES];
static size_t loaded_count;

void modules_reset(void) {
    loaded_count = 0;
}

static void find_build_id(const char *notes, const Elf64_Phdr *segment, AgentModule *module) {
    size_t mask = segment->p_align == 8 ? 7 : 3;
    for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= segment->p_filesz;) {
        const Elf64_Nhdr *note = (const void *)(notes + at);
        size_t content = (at + sizeof *note + note->n_namesz + mask) & ~mask;
        if (content + note->n_descsz > segment->p_filesz)
            return;
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            memcmp(note + 1, "GNU", sizeof "GNU") == 0 && note->n_descsz <= sizeof module->build_id) {
            module->build_id_length = note->n_descsz;
            memcpy(module->build_id, notes + content, note->n_descsz);
        }
        at = (content + note->n_descsz + mask) & ~mask;
    }
}

/* Not through dl_iterate_phdr, whose lock a thread that allocates may hold, or a fork may have left held. */
static void read_build_id(const Elf64_Ehdr *header, uintptr_t bias, AgentModule *module) {
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_phoff + header->e_phnum * sizeof(Elf64_Phdr) > pages_round_up(1))
        return;
    const Elf64_Phdr *segments = (const void *)((const char *)header + header->e_phoff);
    for (size_t index = 0; index < header->e_phnum; index++)
        if (segments[index].p_type == PT_NOTE)
            find_build_id(as_pointer(bias + segments[index].p_vaddr), &segments[index], module);
}

static void set_path(AgentModule *module, const char *path) {
    memset(module->path, 0, sizeof module->path);
    memcpy(module->path, path, strnlen(path, sizeof module->path - 1));
}

static bool line_covers(const char *line, uintptr_t address) {
    char *rest;
    return strtoul(line, &rest, 16) <= address && address < strtoul(rest + 1, NULL, 16);
}

/* The loader has no name for the program, and may have one for a library that is relative to an earlier directory. */
static void ask_kernel_for_path(uintptr_t address, AgentModule *module) {
    static char chunk[1024], line[AGENT_PATH_BYTES + 128]; /* the caller's stack may be small */
    int maps = (int)syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (maps < 0)
        return;
    size_t length = 0;
    bool found = false;
    for (long count; !found && (count = syscall(SYS_read, maps, chunk, sizeof chunk)) > 0;) {
        for (long index = 0; index < count && !found; index++) {
            if (chunk[index] == '\n') {
                line[length] = '\0';
                found = line_covers(line, address);
                length = 0;
            } else if (length < sizeof line - 1) {
                line[length++] = chunk[index];
            }
        }
    }
    syscall(SYS_close, maps);
    if (found && strchr(line, '/'))
        set_path(module, strchr(line, '/'));
}

static uint32_t publish(const AgentModule *module) {
    uint32_t count = record->module_count;
    for (uint32_t number = 0; number < count; number++)
        if (memcmp(&record->modules[number], module, sizeof *module) == 0)
            return number;
    if (count == AGENT_MOST_MODULES || !record_extend(&record->modules[count], sizeof *module))
        return AGENT_NO_MODULE;
    record->modules[count] = *module;
    __atomic_store_n(&record->module_count, count + 1, __ATOMIC_RELEASE);
    return count;
}

/* For a program with gaps between its segments, the loader gives the bounds of one segment. The ELF header is in the
 * first, on the page of the program headers. */
static const Elf64_Ehdr *header_of(const struct dl_find_object *object) {
    struct dl_find_object program;
    uintptr_t segments = getauxval(AT_PHDR);
    if (_dl_find_object(as_pointer(segments), &program) == 0 && program.dlfo_link_map == object->dlfo_link_map)
        return as_pointer(segments & ~(pages_round_up(1) - 1));
    return object->dlfo_map_start;
}

uint32_t modules_number(const struct dl_find_object *object) {
    const struct link_map *map = object->dlfo_link_map;
    for (size_t index = 0; index < loaded_count; index++)
        if (loaded[index].map == map)
            return loaded[index].number;
    if (loaded_count == AGENT_MOST_MODULES)
        return AGENT_NO_MODULE;

    static AgentModule module;
    module = (AgentModule){0};
    read_build_id(header_of(object), map->l_addr, &module);
    set_path(&module, map->l_name);
    if (module.path[0] != '/')
        ask_kernel_for_path((uintptr_t)object->dlfo_map_start, &module);
    uint32_t number = publish(&module);
    loaded[loaded_count++] = (Loaded){map, object->dlfo_map_start, object->dlfo_map_end, number};
    return number;
}

bool modules_take_unloaded(uintptr_t *begin, uintptr_t *end) {
    for (Loaded *module = loaded; module < loaded + loaded_count; module++) {
        struct dl_find_object object;
        if (_dl_find_object(module->begin, &object) == 0 && object.dlfo_link_map == module->map)
            continue;
        *begin = (uintptr_t)module->begin;
        *end = (uintptr_t)module->end;
        *module = loaded[--loaded_count];
        return true;
    }
    return false;
}
