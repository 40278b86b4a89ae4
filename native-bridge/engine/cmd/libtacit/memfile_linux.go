package main

import (
	"os"

	"golang.org/x/sys/unix"
)

func openMemoryFile() (*os.File, error) {
	descriptor, err := unix.MemfdCreate("tacit", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptor), "tacit"), nil
}
