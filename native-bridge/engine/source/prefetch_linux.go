package source

import (
	"os"

	"golang.org/x/sys/unix"
)

// prefetch asks the system to read part of a file into its cache. The read that follows reports any failure.
func prefetch(path string, offset int64, size int) {
	if file, err := os.Open(path); err == nil {
		_ = unix.Fadvise(int(file.Fd()), offset, int64(size), unix.FADV_WILLNEED)
		_ = file.Close()
	}
}
