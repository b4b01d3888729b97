// `floatw` is a vector of WIDTH floats. Buffers are aligned for any vector type.
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
typedef JOIN(float, WIDTH) floatw;
