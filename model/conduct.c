#include "model/conduct.h"

#include "base/secrets.h"
#include "base/units.h"
#include "model/keys.h"

#include <ctype.h>
#include <math.h>

enum { MOST_DEEDS_OF_A_KIND = 100, LONGEST_EXAMPLE = 160, MOST_SHOWN = 3 };
/* A deed is part of the loop when it comes this often, for each round. */
static const double REGULAR = 0.1;
/* Two scans of one build differ by less than these factors. */
static const double FEWER = 0.7, MORE = 1.5, SHORTER = 0.5;
static const char *const KIND_NAMES[] = {"work", "complaint", "failure"};

static Deed *find_deed(const Conduct *conduct, const char *what) {
    vector_each (deed, &conduct->deeds)
        if (string_equal(deed->what, what))
            return deed;
    return NULL;
}

static bool is_full(const Conduct *conduct, DeedKind kind) {
    size_t count = 0;
    vector_each (deed, &conduct->deeds)
        count += deed->kind == kind;
    return count >= MOST_DEEDS_OF_A_KIND;
}

Deed *conduct_note(Conduct *conduct, DeedKind kind, const char *format, ...) {
    AUTO_TEXT Text what = {0};
    TEXT_ADD_ARGUMENTS(&what, format);
    Deed *deed = find_deed(conduct, text_string(&what));
    if (!deed && is_full(conduct, kind)) {
        text_cut(&what, 0);
        text_addf(&what, "other %s", kind == DEED_WORK ? "work" : kind == DEED_FAILURE ? "failures" : "errors");
        deed = find_deed(conduct, text_string(&what));
    }
    if (!deed) {
        vector_push(&conduct->deeds, (Deed){kind, text_take(&what), .least_bytes = NAN});
        deed = vector_last(&conduct->deeds);
    }
    deed->count++;
    return deed;
}

static bool is_in_name(char letter) {
    return isalnum((uint8_t)letter) || (letter && strchr("_.$", letter));
}

/* The first word such as "TypeError" or "java.io.IOException" that heads a message, or NULL. */
static char *find_error_class(const char *text) {
    for (const char *start = text; *start;) {
        const char *end = start;
        while (is_in_name(*end))
            end++;
        char *word = string_copy_bytes(start, (size_t)(end - start));
        if ((string_ends(word, "Error") || string_ends(word, "Exception")) &&
            (!*end || *end == ':' || string_starts(end, " [")))
            return word;
        free(word);
        start = end + (*end != '\0');
    }
    return NULL;
}

Deed *conduct_note_error(Conduct *conduct, DeedKind kind, const char *verb, const char *message) {
    AUTO_FREE char *line = string_until(message ? message : "", "\n"), *class_name = find_error_class(line);
    Deed *deed = conduct_note(conduct, kind, "%s %s", verb, class_name ? class_name : "an error");
    if (kind == DEED_FAILURE && !deed->example && *line) {
        secrets_redact_log(&line); /* before cutting, so that no half of a secret is left */
        deed->example = string_format("%.*s", LONGEST_EXAMPLE, line);
    }
    return deed;
}

static bool has_any(const char *line, const char *const *signs) {
    while (*signs && !strstr(line, *signs))
        signs++;
    return *signs != NULL;
}

void conduct_note_line(Conduct *conduct, const char *line) {
    if (has_any(line, WORDS("Exception in thread ", "UnhandledPromiseRejection", "FATAL EXCEPTION"))) {
        conduct_note_error(conduct, DEED_FAILURE, "threw", line);
    } else if (has_any(line, WORDS("Segmentation fault", "(core dumped)", "exited on signal", "panicked at"))) {
        conduct_note(conduct, DEED_FAILURE, "a process crashed");
    } else if (has_any(line, WORDS("rror", "xception", "ERROR", "FATAL", "SEVERE", "\"level\":50"))) {
        AUTO_FREE char *class_name = find_error_class(line);
        if (class_name || has_any(line, WORDS("ERROR", "FATAL", "SEVERE", "\"level\":50", "\"level\":\"error\"",
                                              "level=error", "[error]", "error:")))
            conduct_note_error(conduct, DEED_COMPLAINT, "logged", line);
    }
}

char *conduct_plain_address(const char *url) {
    if (string_starts(url, "data:") || string_starts(url, "blob:"))
        return string_until(url, ":");
    const char *host = string_after(url, "://"), *path = host ? host + strcspn(host, "/?#") : url;
    if (string_starts(url, "file:")) /* its folders differ between checkouts */
        path = memrchr(url, '/', strcspn(url, "?#"));
    AUTO_FREE char *file = string_until(path ? path : "", "?#"), *route = string_until(string_after(url, "#/"), "?");
    AUTO_FREE char *whole = string_format("%s%s%s", file, route ? "#/" : "", route ? route : "");
    Text plain = {0};
    for (const char *part = whole; *part;) {
        size_t length = MAX(1, strcspn(part, "/#"));
        AUTO_FREE char *word = string_copy_bytes(part, length), *alias = key_alias(word);
        bool is_plain = !word[strspn(word, "abcdefghijklmnopqrstuvwxyz-_./#")];
        text_add(&plain, is_plain ? word : strpbrk(word, "0123456789@%") ? "*" : alias);
        part += length;
    }
    text_add(&plain, plain.length ? "" : "/");
    return text_take(&plain);
}

void conduct_note_place(Conduct *conduct, const char *place) {
    if (!place || string_equal(place, conduct->place))
        return;
    string_replace(&conduct->place, string_copy(place));
    AUTO_FREE char *plain = strstr(place, ":") ? conduct_plain_address(place) : string_copy(place);
    conduct_note(conduct, DEED_WORK, "reached %s", plain);
}

static double count_of(const Conduct *conduct, const char *what) {
    const Deed *deed = find_deed(conduct, what);
    return deed ? deed->count : 0;
}

static bool is_regular(const Deed *deed, const Conduct *conduct) {
    return deed->count > 2 && deed->count >= REGULAR * conduct->rounds;
}

static char *describe_counts(const char *what, const Conduct *before, const Conduct *after) {
    const Deed *newer = find_deed(after, what);
    Text text = {0};
    text_addf(&text, "%s: %s in %s rounds", what, units_count(count_of(after, what)).text,
              units_count(after->rounds).text);
    if (before->rounds > 0)
        text_addf(&text, ", against %s in %s", units_count(count_of(before, what)).text,
                  units_count(before->rounds).text);
    if (newer && newer->example)
        text_addf(&text, " (%s)", newer->example);
    return text_take(&text);
}

/* What happens once at the start is not rarer in a longer scan, so the longer of the two sets the measure. */
static bool is_worse(const Deed *trouble, const Conduct *before, const Conduct *after) {
    double usual = count_of(before, trouble->what) * (before->rounds > 0 ? MAX(1, after->rounds / before->rounds) : 1);
    return trouble->kind == DEED_FAILURE ? trouble->count > MORE * usual
                                         : trouble->count > MORE * usual && is_regular(trouble, after);
}

char *conduct_shortfall(const Conduct *before, const Conduct *after) {
    AUTO_STRINGS Strings losses = {0};
    vector_each (deed, &after->deeds)
        if (deed->kind != DEED_WORK && is_worse(deed, before, after))
            vector_push(&losses, describe_counts(deed->what, before, after));
    vector_each (old, &before->deeds) {
        const Deed *deed = find_deed(after, old->what);
        if (old->kind != DEED_WORK || !is_regular(old, before) || after->rounds == 0)
            continue;
        if (!deed || deed->count / after->rounds < FEWER * old->count / before->rounds)
            vector_push(&losses, describe_counts(old->what, before, after));
        else if (deed->least_bytes < SHORTER * old->least_bytes)
            strings_addf(&losses, "%s: with %s, against %s", old->what, units_bytes(deed->least_bytes).text,
                         units_bytes(old->least_bytes).text);
    }
    AUTO_FREE char *shown = strings_join(&(Strings){losses.items, MIN(losses.count, MOST_SHOWN)}, "; ");
    return losses.count > MOST_SHOWN ? string_format("%s; and %zu more", shown, losses.count - MOST_SHOWN)
                                     : string_copy(losses.count ? shown : NULL);
}

json_t *conduct_to_json(const Conduct *conduct) {
    json_t *deeds = json_array();
    vector_each (deed, &conduct->deeds) {
        json_t *row = json_pack("{s:s, s:o, s:o, s:o}", "kind", KIND_NAMES[deed->kind], "what", json_text(deed->what),
                                "count", json_measure(deed->count), "least_bytes", json_measure(deed->least_bytes));
        json_put_text(row, "example", deed->example);
        json_array_append_new(deeds, row);
    }
    return json_pack("{s:o, s:o}", "rounds", json_measure(conduct->rounds), "deeds", deeds);
}

Conduct conduct_from_json(const json_t *object) {
    Conduct conduct = {.rounds = fmax(0, json_get_number(object, "rounds"))};
    json_each (row, json_object_get(object, "deeds")) {
        DeedKind kind = DEED_WORK;
        while (kind < DEED_FAILURE && !string_equal(json_get_text(row, "kind"), KIND_NAMES[kind]))
            kind++;
        vector_push(&conduct.deeds, (Deed){kind, json_require_text(row, "what"), json_get_number(row, "count"),
                                           json_get_number(row, "least_bytes"), json_copy_text(row, "example")});
    }
    return conduct;
}

Conduct conduct_copy(const Conduct *conduct) {
    AUTO_JSON json_t *object = conduct_to_json(conduct);
    return conduct_from_json(object);
}

void conduct_free(Conduct *conduct) {
    vector_each (deed, &conduct->deeds) {
        free(deed->what);
        free(deed->example);
    }
    vector_free(&conduct->deeds);
    free(conduct->place);
    *conduct = (Conduct){0};
}
