#include <stddef.h>
#include <stdint.h>

// The most terms that one pass of a sum takes; see the bounds in modular_amd64.h.
#define TERMS 4

// One pass of a sum. It goes by value, since C may not follow a Go pointer to Go pointers.
typedef struct {
  // Term i has its vectors from in[4 * i] on.
  const uint64_t *in[4 * TERMS];
  double weights[TERMS], constant, q;
  // What the sums start from; all null for zero.
  const uint64_t *base[3];
  uint64_t *out[3];
  size_t terms, n;
} tacit_pass;

// A ring of degree n modulo q. Its roots are centred, and in bit-reversed order.
typedef struct {
  const double *roots;
  size_t n;
  double q;
} tacit_ring;

// One implementation of every kernel, for one width of vector.
typedef struct {
  void (*forward)(tacit_ring, const uint64_t *in, double source, double largest, uint64_t *out);
  void (*inverse)(tacit_ring, const uint64_t *in, double scale, uint64_t *out);
  void (*automorphism)(const uint16_t *reversed, size_t n, const uint64_t *in, uint64_t element, uint64_t *out);
  // Weigh, multiply, dot and tensor.
  void (*sums[4])(const tacit_pass *);
  int (*below)(const uint64_t *in, size_t n, uint64_t bound);
  int (*cut)(uint64_t *values, size_t n, unsigned width, uint64_t bound);
  int (*unpack)(const uint8_t *in, size_t n, unsigned width, uint64_t bound, uint64_t *out);
  void (*pack)(const uint64_t *in, size_t n, unsigned width, uint8_t *out);
} tacit_kernels;

#define ALL_KERNELS {forward, inverse, automorphism, {weigh, multiply, dot, tensor}, below, cut, unpack, pack}

extern const tacit_kernels tacit_avx2, tacit_avx512;
