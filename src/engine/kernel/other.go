//go:build !amd64

package kernel

func activate(string) string { return stock }

func forward(_, _ []uint64, _ []float64, _ float64) bool { return false }

func inverse(_, _ []uint64, _ []float64, _, _ float64) bool { return false }

const absent = "no vector kernels on this processor"

func mulAddBoth(_ []uint64, _, _ [2][]uint64, _ int, _ float64) { panic(absent) }

func tensorAdd(_, _ [2][]uint64, _ [3][]uint64, _ int, _ float64) { panic(absent) }

func combine(_ []uint64, _ float64, _ []uint64, _ float64, _ []uint64, _ int, _ float64) {
	panic(absent)
}

func wrapAbove(_ []uint64, _, _ uint64, _ []uint64, _ int) { panic(absent) }
