//go:build !linux

package scheme

func preferHugePages(*uint64) {}
