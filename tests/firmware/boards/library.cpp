// Ordinary C++: static objects, the heap, virtual calls and exceptions.
#include <cstdio>
#include <memory>

struct Shape {
    virtual ~Shape() = default;
    virtual int corners() const = 0;
};

struct Square : Shape {
    int corners() const override
    {
        return 4;
    }
};

static struct Greeter {
    Greeter()
    {
        std::puts("constructed");
    }
    ~Greeter()
    {
        std::puts("destroyed");
    }
} greeter;

static Shape *volatile shape;

__attribute__((noinline)) void check(int corners)
{
    if (corners > 10) {
        throw corners;
    }
}

int main()
{
    std::unique_ptr<Shape> owner(shape = new Square);
    try {
        for (int corners = 0;; corners += shape->corners()) {
            check(corners);
        }
    } catch (int corners) {
        std::printf("caught %d\n", corners);
    }
}
