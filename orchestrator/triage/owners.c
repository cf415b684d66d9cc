#include "orchestrator/triage/owners.h"

#include "base/files.h"
#include "model/image.h"
#include "orchestrator/history/vcs.h"

enum { LARGEST_FILE = 3 << 20, MOST_STARS = 8 };

/* As in .gitignore: "*" stays within a name, "**" does not, and a pattern that names a folder covers all below it. */
static bool matches(const char *pattern, const char *path, bool covers_below) {
    if (!*pattern)
        return !*path || (covers_below && *path == '/');
    if (string_starts(pattern, "**")) {
        const char *rest = pattern + strspn(pattern, "*");
        bool is_folders = *rest == '/';
        for (const char *at = path;; at++) {
            if ((!is_folders || at == path || at[-1] == '/') && matches(rest + is_folders, at, covers_below))
                return true;
            if (!*at)
                return false;
        }
    }
    if (*pattern == '*')
        return matches(pattern + 1, path, covers_below) ||
               (*path && *path != '/' && matches(pattern, path + 1, covers_below));
    return *path && (*pattern == *path || (*pattern == '?' && *path != '/')) &&
           matches(pattern + 1, path + 1, covers_below);
}

static bool covers(const char *rule, const char *file) {
    size_t stars = 0;
    for (const char *at = rule; *at; at++)
        stars += *at == '*';
    const char *slash = strchr(rule, '/');
    bool is_anchored = slash && slash[1];
    AUTO_FREE char *pattern =
        string_format("%s%s%s", is_anchored ? "" : "**/", rule + (*rule == '/'), string_ends(rule, "/") ? "**" : "");
    return stars <= MOST_STARS && matches(pattern, file, !string_ends(rule, "/*"));
}

char *owners_of_file(const char *rules, const char *file) {
    AUTO_STRINGS Strings lines = {0};
    AUTO_FREE char *of_section = NULL;
    char *owners = NULL;
    strings_split(&lines, rules, "\r\n");
    vector_each (line, &lines) {
        AUTO_FREE char *entry = string_until(*line, "#"), *rule = string_until(entry, " \t");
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
