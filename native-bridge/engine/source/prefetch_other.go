//go:build !linux

package source

func prefetch(string, int64, int) {}
