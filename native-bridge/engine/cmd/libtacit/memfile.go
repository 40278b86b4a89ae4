package main

// #include <jni.h>
import "C"

import "os"

type memoryFile struct{ file *os.File }

func (m *memoryFile) Close() { _ = m.file.Close() }

//export Java_dev_tacit_bridge_MemoryFile_newFile
func Java_dev_tacit_bridge_MemoryFile_newFile(env *C.JNIEnv, _ C.jclass) C.jlong {
	return call(env, func() (C.jlong, error) {
		file, err := openMemoryFile()
		if file == nil {
			return 0, err
		}
		return register(&memoryFile{file}, nil)
	})
}

//export Java_dev_tacit_bridge_MemoryFile_descriptor
func Java_dev_tacit_bridge_MemoryFile_descriptor(env *C.JNIEnv, _ C.jclass, handle C.jlong) C.jint {
	return call(env, func() (C.jint, error) { return C.jint(lookup[*memoryFile](handle).file.Fd()), nil })
}
