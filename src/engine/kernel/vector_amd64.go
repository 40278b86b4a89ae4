package kernel

// #cgo CFLAGS: -O2
// #cgo noescape tacit_forward
// #cgo nocallback tacit_forward
// #cgo noescape tacit_inverse
// #cgo nocallback tacit_inverse
// #cgo noescape tacit_tensor_add
// #cgo nocallback tacit_tensor_add
// #cgo noescape tacit_combine
// #cgo nocallback tacit_combine
// #cgo noescape tacit_mul_add_both
// #cgo nocallback tacit_mul_add_both
// #cgo noescape tacit_wrap_above
// #cgo nocallback tacit_wrap_above
//
// #include "vector_amd64.h"
//
// typedef const tacit_kernels *set;
// typedef const uint64_t *from;
// typedef uint64_t *to;
//
// // Go cannot call through a C function pointer.
// static int tacit_forward(set k, from in, to out, size_t n, const double *roots, double q) { return k->forward(in, out, n, roots, q); }
// static int tacit_inverse(set k, from in, to out, size_t n, const double *roots, double n_inv, double q) { return k->inverse(in, out, n, roots, n_inv, q); }
// static void tacit_tensor_add(set k, from a0, from a1, from b0, from b1, to s0, to s1, to s2, size_t n, double q) { k->tensor_add(a0, a1, b0, b1, s0, s1, s2, n, q); }
// static void tacit_combine(set k, from a, double alpha, from b, double beta, to out, size_t n, double q) { k->combine(a, alpha, b, beta, out, n, q); }
// static void tacit_mul_add_both(set k, from a, from b0, from b1, to s0, to s1, size_t n, double q) { k->mul_add_both(a, b0, b1, s0, s1, n, q); }
// static void tacit_wrap_above(set k, from in, uint64_t largest, uint64_t wrap, to out, size_t n) { k->wrap_above(in, largest, wrap, out, n); }
import "C"

import "golang.org/x/sys/cpu"

var active *C.tacit_kernels

// activate picks the widest kernels that the processor has and the limit allows, and names them.
func activate(limit string) string {
	switch {
	case limit == stock || !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return stock
	case limit == "avx2" || !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ:
		active = &C.tacit_avx2
		return "avx2"
	default:
		active = &C.tacit_avx512
		return "avx512"
	}
}

// words checks the length that C will rely on.
func words(values []uint64, n int) *C.uint64_t {
	_ = values[n-1]
	return (*C.uint64_t)(&values[0])
}

func forward(in, out []uint64, roots []float64, q float64) bool {
	n := len(roots)
	return C.tacit_forward(active, words(in, n), words(out, n), C.size_t(n), (*C.double)(&roots[0]), C.double(q)) != 0
}

func inverse(in, out []uint64, roots []float64, nInverse, q float64) bool {
	n := len(roots)
	return C.tacit_inverse(active, words(in, n), words(out, n), C.size_t(n), (*C.double)(&roots[0]), C.double(nInverse), C.double(q)) != 0
}

func tensorAdd(a, b [2][]uint64, sum [3][]uint64, n int, q float64) {
	C.tacit_tensor_add(active, words(a[0], n), words(a[1], n), words(b[0], n), words(b[1], n),
		words(sum[0], n), words(sum[1], n), words(sum[2], n), C.size_t(n), C.double(q))
}

func combine(a []uint64, alpha float64, b []uint64, beta float64, out []uint64, n int, q float64) {
	C.tacit_combine(active, words(a, n), C.double(alpha), words(b, n), C.double(beta), words(out, n), C.size_t(n), C.double(q))
}

func mulAddBoth(a []uint64, b, sum [2][]uint64, n int, q float64) {
	C.tacit_mul_add_both(active, words(a, n), words(b[0], n), words(b[1], n), words(sum[0], n), words(sum[1], n), C.size_t(n), C.double(q))
}

func wrapAbove(in []uint64, largest, wrap uint64, out []uint64, n int) {
	C.tacit_wrap_above(active, words(in, n), C.uint64_t(largest), C.uint64_t(wrap), words(out, n), C.size_t(n))
}
