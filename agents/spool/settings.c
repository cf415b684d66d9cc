#include "settings.h"

#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static const struct {
    SettingKind kind;
    const char *name;
    double factor;
} UNITS[] = {{SETTING_SHARE, "", 1},         {SETTING_SHARE, "%", 0.01},     {SETTING_BYTES, "", 1},
             {SETTING_BYTES, "KB", 1 << 10}, {SETTING_BYTES, "MB", 1 << 20}, {SETTING_BYTES, "GB", 1 << 30},
             {SETTING_SECONDS, "ms", 0.001}, {SETTING_SECONDS, "s", 1},      {SETTING_SECONDS, "m", 60},
             {SETTING_SECONDS, "h", 3600}};

/* Not getenv, which a shell replaces with its own. */
const char *setting_text(const char *name) {
    size_t length = strlen(name);
    for (char **entry = environ; entry && *entry; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return *entry + length + 1;
    return "";
}

bool setting_complain(const char *subject, const char *problem) {
    const char *words[] = {"leaklab: ", subject, " ", problem, "; the agent is off\n"};
    struct iovec parts[sizeof words / sizeof *words];
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        parts[i] = (struct iovec){(char *)words[i], strlen(words[i])};
    syscall(SYS_writev, STDERR_FILENO, parts, sizeof parts / sizeof *parts);
    return false;
}

/* Not strtod, which follows the program's locale. */
static const char *read_decimal(const char *text, double *number) {
    for (*number = 0; *text >= '0' && *text <= '9'; text++)
        *number = *number * 10 + (*text - '0');
    double place = 1;
    for (text += *text == '.'; *text >= '0' && *text <= '9'; text++) {
        place /= 10;
        *number += place * (*text - '0');
    }
    return text;
}

bool setting_number(const char *name, SettingKind kind, double *value) {
    static const char *const expected[] = {"must be a share such as 10%", "must be a size such as 500MB",
                                           "must be a time such as 30s"};
    const char *text = setting_text(name);
    double number;
    const char *unit = read_decimal(text, &number);
    for (size_t i = 0; unit > text && i < sizeof UNITS / sizeof *UNITS; i++) {
        if (UNITS[i].kind != kind || strcmp(unit + strspn(unit, " "), UNITS[i].name) != 0 ||
            (kind == SETTING_SHARE && number * UNITS[i].factor > 1))
            continue;
        *value = number * UNITS[i].factor;
        return true;
    }
    return !*text || setting_complain(name, expected[kind]);
}
