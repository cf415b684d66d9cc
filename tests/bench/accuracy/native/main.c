/* Usage: programs CASE leaky|fixed. Does one step for each line of input, or as many as it says. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cases.h"

static const Case *find(const Case *cases, const char *name) {
    for (; cases->name; cases++)
        if (strcmp(cases->name, name) == 0)
            return cases;
    return NULL;
}

int main(int count, char **words) {
    if (count != 3)
        return 2;
    const Case *chosen = find(c_cases, words[1]);
    if (!chosen && !(chosen = find(cxx_cases, words[1])))
        return 2;
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("ready");
    char line[32];
    for (int steps = 0; fgets(line, sizeof line, stdin);) {
        if (strcmp(line, "measure\n") == 0) {
            struct mallinfo2 heap = mallinfo2();
            printf("bytes %zu\n", heap.uordblks + heap.hblkhd);
        } else {
            for (long left = strcmp(line, "step\n") == 0 ? 1 : strtol(line, NULL, 10); left > 0; left--)
                chosen->step(++steps, strcmp(words[2], "leaky") == 0);
            puts("done");
        }
    }
    return 0;
}
