#include "tests/doubles/pace.hpp"

unsigned clgate::test::Pace() { return PACE; }
