//go:build !amd64

package kernel

func activate(string) string { return stock }

const absent = "no vector kernels on this processor"

func vectorForward(*Prime, []uint64, uint64, uint64, []uint64) { panic(absent) }

func vectorInverse(*Prime, []uint64, float64, []uint64) { panic(absent) }

func vectorAutomorphism(*Prime, []uint64, uint64, []uint64) { panic(absent) }

func vectorSum(*Prime, sum) { panic(absent) }

func vectorBelow([]uint64, uint64) bool { panic(absent) }

func vectorCut([]uint64, int, uint64) bool { panic(absent) }

func vectorUnpack([]byte, int, uint64, []uint64) bool { panic(absent) }

func vectorPack([]uint64, int, []byte) { panic(absent) }
