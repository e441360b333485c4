#include <jni.h>
#include <memory>
#include <vector>

namespace geometry {

struct alignas(128) Aligned {
    char bytes[256] = {};
};

struct Polygon {
    std::vector<double> corners = std::vector<double>(100);
};

void *volatile last;

__attribute__((noinline)) void triangulate(int /*depth*/) {
    last = new Polygon;
    last = nullptr;
}

} // namespace geometry

extern "C" JNIEXPORT void JNICALL Java_Shapes_lose(JNIEnv * /*env*/, jclass /*type*/, jint depth) {
    geometry::triangulate(depth);
    geometry::last = nullptr;
}

extern "C" JNIEXPORT void JNICALL Java_Shapes_tidy(JNIEnv * /*env*/, jclass /*type*/) {
    auto one = std::make_unique<geometry::Polygon>();
    auto several = std::make_unique<geometry::Polygon[]>(3);
    auto aligned = std::make_unique<geometry::Aligned>();
    auto several_aligned = std::make_unique<geometry::Aligned[]>(3);
    for (void *each :
         std::initializer_list<void *>{one.get(), several.get(), aligned.get(), several_aligned.get(), nullptr}) {
        geometry::last = each;
    }
}
