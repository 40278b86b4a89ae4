//go:build !linux

package main

import "os"

// openMemoryFile gives no file, since only Linux lets a path name one.
func openMemoryFile() (*os.File, error) { return nil, nil }
