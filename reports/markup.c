#include "reports/markup.h"

#include "base/escape.h"

static void write_escaped(Text *out, void (*escape)(Text *, const char *), const char *format, va_list arguments) {
    for (const char *at = format; *at; at++) {
        if (*at != '%' || *++at == '%') {
            text_add_char(out, *at);
            continue;
        }
        at += strspn(at, ".1z");
        if (*at == 's')
            escape(out, va_arg(arguments, const char *));
        else if (*at == 'f')
            text_addf(out, "%.1f", va_arg(arguments, double));
        else if (*at == 'u')
            text_addf(out, "%zu", va_arg(arguments, size_t));
        else if (*at == 'd')
            text_addf(out, "%d", va_arg(arguments, int));
        else if (string_starts(at, "lld") && (at += 2))
            text_addf(out, "%lld", va_arg(arguments, long long));
        else
            abort(); /* the arguments after it would be misread */
    }
}

void markup(Text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_escaped(out, escape_markup, format, arguments);
    va_end(arguments);
}

void markdown(Text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_escaped(out, escape_markdown, format, arguments);
    va_end(arguments);
}
