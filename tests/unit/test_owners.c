#include "testing.h"

#include "orchestrator/triage/owners.h"

TEST(the_last_rule_that_matches_names_the_owners) {
    static const char rules[] = "# who has what\r\n* @all\r\n*.js @web  # scripts\n/docs/* @writers\nplayer/ @sound "
                                "@lead\n/app/**/feed @feed\n/vendor/\n[Native] @native\n*.c\n";
    static const char *const cases[][2] = {{"README", "@all"},
                                           {"src/a.js", "@web"},
                                           {"docs/a.md", "@writers"},
                                           {"docs/deep/a.md", "@all"},
                                           {"src/docs/a.md", "@all"},
                                           {"src/player/ui/a.js", "@sound @lead"},
                                           {"src/myplayer/a.kt", "@all"},
                                           {"app/feed/List.kt", "@feed"},
                                           {"app/a/b/feed/List.kt", "@feed"},
                                           {"vendor/a.js", "(null)"},
                                           {"lib/a.c", "@native"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_made(owners_of_file(rules, cases[i][0]), cases[i][1]);
}

RUN_TESTS(CASE(the_last_rule_that_matches_names_the_owners))
