#include "device-pool/driver.h"

Driver *driver_new(const Scenario *scenario, const Variables *variables, HttpClient *http) {
    static const DriverType *const types[] = {&NODE_DRIVER, &JVM_DRIVER};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (string_equal(types[i]->kind, scenario->target.kind)) {
            Driver *driver = memory_zeroed(1, types[i]->size);
            *driver = (Driver){types[i], scenario, variables, http, 0};
            return driver;
        }
    }
    return NULL;
}

void driver_free(Driver *driver) {
    if (driver)
        driver->type->stop(driver);
    free(driver);
}
