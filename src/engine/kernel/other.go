//go:build !amd64

package kernel

func supported() bool { return false }

func forward(_, _ []uint64, _ []float64, _ float64) bool { return false }

func inverse(_, _ []uint64, _ []float64, _, _ float64) bool { return false }

func mulAdd(_, _, _ []uint64, _ int, _ float64) { panic("no vector kernels on this processor") }

func tensorAdd(_, _ [2][]uint64, _ [3][]uint64, _ int, _ float64) {
	panic("no vector kernels on this processor")
}
