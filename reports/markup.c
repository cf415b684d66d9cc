#include "reports/markup.h"

#include "base/escape.h"

void markup(Text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at != '%' || *++at == '%') {
            text_add_char(out, *at);
            continue;
        }
        at += strspn(at, ".1z");
        if (*at == 's')
            escape_markup(out, va_arg(arguments, const char *));
        else if (*at == 'f')
            text_addf(out, "%.1f", va_arg(arguments, double));
        else if (*at == 'u')
            text_addf(out, "%zu", va_arg(arguments, size_t));
        else
            text_addf(out, "%d", va_arg(arguments, int));
    }
    va_end(arguments);
}
