//go:build !linux

package eval

func prefetch(string, int64, int) {}
