#include "orchestrator/triage/owners.h"

#include "base/files.h"
#include "model/image.h"
#include "orchestrator/history/vcs.h"

enum { LARGEST_FILE = 3 << 20 };

/* Takes the pattern's next star or letter, and returns the rest. `fits` says for each length whether the pattern so far
 * matches that much of the path, so no star has to be tried twice. */
static const char *take_piece(const char *pattern, const char *path, size_t length, bool *fits) {
    size_t stars = strspn(pattern, "*");
    bool is_folders = stars > 1 && pattern[stars] == '/', has_begun = false;
    for (size_t at = 0; stars && at <= length; at++) {
        bool is_after_slash = at && path[at - 1] == '/';
        has_begun = fits[at] || (has_begun && (stars > 1 || !is_after_slash));
        fits[at] |= has_begun && (!is_folders || is_after_slash);
    }
    if (stars)
        return pattern + stars + is_folders;
    bool is_escaped = *pattern == '\\' && pattern[1];
    for (size_t at = length; at-- > 0;)
        fits[at + 1] = fits[at] && (*pattern == '?' ? path[at] != '/' : path[at] == pattern[is_escaped]);
    fits[0] = false;
    return pattern + 1 + is_escaped;
}

/* As in .gitignore: "*" stays within a name, "**" does not, and a pattern that names a folder covers all below it. */
static bool matches(const char *pattern, const char *path, bool covers_below) {
    size_t length = strlen(path);
    AUTO_FREE bool *fits = memory_zeroed(length + 1, sizeof *fits);
    for (fits[0] = true; *pattern && memchr(fits, true, length + 1);)
        pattern = take_piece(pattern, path, length, fits);
    for (size_t at = 0; covers_below && at < length; at++)
        fits[length] |= fits[at] && path[at] == '/';
    return fits[length];
}

static bool covers(const char *rule, const char *file) {
    const char *slash = strchr(rule, '/');
    bool is_anchored = slash && slash[1];
    AUTO_FREE char *pattern =
        string_format("%s%s%s", is_anchored ? "" : "**/", rule + (*rule == '/'), string_ends(rule, "/") ? "**" : "");
    return matches(pattern, file, !string_ends(rule, "/*"));
}

/* A backslash keeps a space in it. */
static char *rule_of(const char *entry) {
    size_t length = 0;
    while (entry[length] && !strchr(" \t", entry[length]))
        length += entry[length] == '\\' && entry[length + 1] ? 2 : 1;
    return string_copy_bytes(entry, length);
}

char *owners_of_file(const char *rules, const char *file) {
    AUTO_STRINGS Strings lines = {0};
    AUTO_FREE char *of_section = NULL;
    char *owners = NULL;
    strings_split(&lines, rules + (string_starts(rules, "\xEF\xBB\xBF") ? 3 : 0), "\r\n");
    vector_each (line, &lines) {
        AUTO_FREE char *entry = string_until(*line, "#"), *rule = rule_of(entry);
        if (*entry == '[' || string_starts(entry, "^[")) { /* GitLab's sections can name owners for their rules */
            string_replace(&of_section, string_until(strrchr(entry, ']') ? strrchr(entry, ']') + 1 : "", ""));
        } else if (*rule && covers(rule, file)) {
            string_replace(&owners, string_until(entry + strlen(rule), ""));
            if (!*owners)
                string_replace(&owners, of_section && *of_section ? string_copy(of_section) : NULL);
        }
    }
    return owners;
}

/* A built or bundled file is traced by its name, and a class by the file that is named after it. */
static char *find_tracked(const char *checkout, const char *name) {
    AUTO_FREE char *pattern = string_format(":(glob)**/%s", name),
                   *listed = vcs_try(checkout, WORDS("-c", "core.quotePath=false", "ls-files", "--", pattern));
    return listed && !strchr(listed, '\n') ? string_copy(listed) : NULL;
}

static char *locate_file(const char *checkout, const char *file) {
    if (!file || strstr(file, "node_modules/") || string_starts(file, "node:"))
        return NULL;
    AUTO_FREE char *path = path_join(checkout, file);
    return *file != '/' && file_exists(path) ? string_copy(file) : find_tracked(checkout, path_name(file));
}

static char *locate_class(const char *checkout, const char *class_name) {
    AUTO_FREE char *outer = string_until(strrchr(class_name, '.') ? strrchr(class_name, '.') + 1 : class_name, "$[(* "),
                   *name = string_format("%s.*", outer);
    return *outer && !string_starts(class_name, "java.") ? find_tracked(checkout, name) : NULL;
}

static char *locate(const char *checkout, const Finding *finding) {
    char *file = NULL;
    if (finding->image)
        return locate_file(checkout, finding->image->name);
    vector_each (frame, &finding->stack)
        file = file ? file : locate_file(checkout, frame->file);
    size_t suspect = finding->path.count;
    for (size_t i = 0; i < finding->path.count; i++)
        suspect = finding->path.items[i].suspect ? i + 1 : suspect;
    for (size_t i = suspect; !file && i-- > 0;) {
        const PathStep *step = &finding->path.items[i];
        file = step->file      ? locate_file(checkout, step->file)
               : step->suspect ? locate_class(checkout, step->holder)
                               : NULL;
    }
    for (size_t i = suspect; !file && i < finding->path.count; i++)
        file = locate_file(checkout, finding->path.items[i].file);
    return file ? file : locate_class(checkout, finding->class_name);
}

char *owners_of_finding(const char *checkout, const Finding *finding) {
    for (const char *const *name = WORDS(".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS");
         *name; name++) {
        AUTO_FREE char *path = path_join(checkout, *name);
        AUTO_TEXT Text rules = {0};
        AUTO_ERROR Error *unread = file_read(path, LARGEST_FILE, &rules);
        if (unread)
            continue;
        AUTO_FREE char *file = locate(checkout, finding);
        return file ? owners_of_file(text_string(&rules), file) : NULL;
    }
    return NULL;
}
