/* Usage: fuzz_mutator SEEDS [TARGET...]. Runs the targets on their seeds, and on the same damaged copies every time.
 * After a crash, the input is the file "last-input" in the scratch folder that it has named. */
#include "sandbox.h"
#include "targets.h"

#include <ctype.h>
#include <stdio.h>

enum { MOST_CHANGES = 3, LONGEST_PIECE = 24 };

typedef VECTOR(Text) Seeds;

static size_t below(size_t bound, unsigned *chance) {
    return bound ? (size_t)rand_r(chance) % bound : 0;
}

static void splice(Text *text, size_t at, size_t removed, const char *bytes, size_t length) {
    Text spliced = {0};
    removed = MIN(removed, text->length - at);
    text_add_bytes(&spliced, text_string(text), at);
    text_add_bytes(&spliced, bytes, length);
    text_add_bytes(&spliced, text_string(text) + at + removed, text->length - at - removed);
    text_free(text);
    *text = spliced;
}

/* Moves `at` to the start of the next number, and returns its length. */
static size_t find_number(const Text *text, size_t *at) {
    while (*at < text->length && !isdigit((unsigned char)text->data[*at]))
        ++*at;
    return strspn(text_string(text) + *at, "0123456789");
}

/* Values from the same file get further than noise does. */
static void change(Text *text, const Text *seed, unsigned *chance) {
    static const char *const extremes[] = {"0", "-1", "4294967295", "9223372036854775807", "1e308"};
    size_t at = below(text->length, chance), from = below(seed->length, chance), word = 1 + below(4, chance);
    size_t piece = below(LONGEST_PIECE, chance), left = seed->length - from;
    const char *extreme = extremes[below(COUNT_OF(extremes), chance)];
    enum { OTHER_WORD, FULL_WORD, NOISE, INSERTION, DELETION, OTHER_NUMBER, EXTREME_NUMBER, END, KINDS };
    size_t kind = below(KINDS, chance),
           digits = kind == OTHER_NUMBER || kind == EXTREME_NUMBER ? find_number(text, &at) : 0;
    if (kind == OTHER_WORD) {
        splice(text, at, word, seed->data + from, MIN(word, left));
    } else if (kind == FULL_WORD) {
        splice(text, at, word, piece % 2 ? "\xff\xff\xff\xff" : "\0\0\0\0", word);
    } else if (kind == NOISE) {
        splice(text, at, 1, &(char){(char)rand_r(chance)}, 1);
    } else if (kind == INSERTION) {
        splice(text, at, 0, seed->data + from, MIN(piece, left));
    } else if (kind == OTHER_NUMBER) {
        size_t length = find_number(seed, &from);
        splice(text, at, digits, seed->data + from, length);
    } else if (kind == EXTREME_NUMBER) {
        splice(text, at, digits, extreme, strlen(extreme));
    } else {
        splice(text, at, kind == END ? SIZE_MAX : piece, "", 0);
    }
}

static bool run(const FuzzTarget *target, const Text *input) {
    sandbox_write("last-input", input->data, input->length);
    return target_run(target, (const uint8_t *)input->data, input->length);
}

static Seeds read_seeds(const char *all, const FuzzTarget *target) {
    AUTO_FREE char *folder = path_join(all, target->name);
    AUTO_STRINGS Strings names = {0};
    Seeds seeds = {0};
    require(succeeds(folder_list(folder, &names)) && names.count, "a target has seeds");
    vector_each (name, &names) {
        AUTO_FREE char *path = path_join(folder, *name);
        vector_push(&seeds, (Text){0});
        require(succeeds(sandbox_read_outside(path, vector_last(&seeds))), path);
    }
    return seeds;
}

/* A target that refuses its seeds, or tells no damage from them, tests nothing. */
static bool exercise(const char *all, const FuzzTarget *target) {
    Seeds seeds = read_seeds(all, target);
    unsigned chance = 1;
    size_t good_seeds = 0;
    int taken = 0;
    vector_each (seed, &seeds)
        good_seeds += run(target, seed);
    for (int round = 0; round < target->rounds && seeds.count; round++) {
        const Text *seed = &seeds.items[(size_t)round % seeds.count];
        AUTO_TEXT Text input = {0};
        text_add_bytes(&input, seed->data, seed->length);
        for (size_t changes = 1 + below(MOST_CHANGES, &chance); changes > 0; changes--)
            change(&input, seed, &chance);
        taken += run(target, &input);
    }
    bool passes = good_seeds == seeds.count && taken > 0 && taken < target->rounds;
    printf("%-4s %-12s took %zu of %zu seeds and %d of %d damaged copies\n", passes ? "ok" : "FAIL", target->name,
           good_seeds, seeds.count, taken, target->rounds);
    vector_each (seed, &seeds)
        text_free(seed);
    vector_free(&seeds);
    return passes;
}

int main(int count, char **words) {
    require(count > 1, "the folder of seeds is named");
    AUTO_FREE char *seeds = path_absolute(words[1]);
    bool passes = true;
    setlinebuf(stdout);
    sandbox_enter();
    printf("in %s\n", getenv("TMPDIR"));
    for (int i = 2; i < count; i++)
        passes &= exercise(seeds, target_named(words[i]));
    for (const FuzzTarget *target = FUZZ_TARGETS; count == 2 && target->name; target++)
        passes &= exercise(seeds, target);
    return !passes;
}
