// Keeps an order for each line of its input, unless it is "fixed".
#include <iostream>
#include <memory>
#include <string>
#include <vector>

namespace shop {
struct Order {
    char goods[500];
};

struct Ledger {
    std::vector<std::unique_ptr<Order>> orders;

    __attribute__((always_inline)) void take() {
        orders.push_back(std::make_unique<Order>()); // order
    }
};

__attribute__((noinline)) void serve(Ledger &ledger, bool fixed) {
    ledger.take(); // serve
    if (fixed)
        ledger.orders.clear();
}
} // namespace shop

int main(int count, char **) {
    shop::Ledger ledger;
    std::cout << "ready" << std::endl;
    for (std::string line; std::getline(std::cin, line);) {
        shop::serve(ledger, count > 1);
        std::cout << "done" << std::endl;
    }
}
