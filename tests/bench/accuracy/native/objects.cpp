// The cases in C++.
#include <map>
#include <memory>
#include <string>
#include <vector>

extern "C" {
#include "cases.h"
}

namespace {

struct Widget {
    std::shared_ptr<Widget> child, owner;
    std::weak_ptr<Widget> parent;
};

void build_dialog(int, bool leaky) {
    auto dialog = std::make_shared<Widget>();
    dialog->child = std::make_shared<Widget>();
    if (leaky)
        dialog->child->owner = dialog;
    else
        dialog->child->parent = dialog;
}

void lookup_price(int id, bool leaky) {
    static std::map<std::string, double> prices{{"tea", 2.5}};
    std::string name = "an article that is not on sale, number " + std::to_string(id);
    if (leaky ? prices[name] > 0 : prices.count(name) > 0)
        prices.erase(name);
}

struct Frame {
    char pixels[256];
};

void queue_frames(int, bool leaky) {
    static std::vector<Frame *> frames;
    frames.push_back(new Frame());
    if (frames.size() < 30)
        return;
    for (size_t i = 0; !leaky && i < frames.size(); i++)
        delete frames[i];
    frames.clear();
}

} // namespace

const Case cxx_cases[] = {
    {"shared-cycle", build_dialog},
    {"map-subscript", lookup_price},
    {"cleared-pointers", queue_frames},
    {nullptr, nullptr},
};
