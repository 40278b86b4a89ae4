package main

// #include <jni.h>
import "C"

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"tacit.dev/engine/guard"
	"tacit.dev/engine/kernel"
	"tacit.dev/engine/scheme"
)

// Java holds numbers, never pointers, so a stale handle is an error and not a wild read.
var (
	handles    sync.Map
	lastHandle atomic.Int64
)

// heapFloor is never touched, so it takes no memory. It keeps a small heap from being collected,
// and its pools emptied, several times a query.
var heapFloor []byte

func init() {
	heapFloor = make([]byte, 224<<20)
	runtime.KeepAlive(heapFloor)
	// The heap is mostly long-lived plaintexts without pointers: cheap to scan and dear to double.
	debug.SetGCPercent(15)
	guard.UseWorkers(runtime.GOMAXPROCS(0))
}

func register[T any](object T, err error) (C.jlong, error) {
	if err != nil {
		return 0, err
	}
	handle := lastHandle.Add(1)
	handles.Store(handle, object)
	return C.jlong(handle), nil
}

func lookup[T any](handle C.jlong) T {
	object, _ := handles.Load(int64(handle))
	typed, ok := object.(T)
	if !ok {
		panic("a handle is closed or of the wrong kind")
	}
	return typed
}

func lookupAll[T any](env *C.JNIEnv, array C.jarray) (objects []T) {
	for _, handle := range read[int64](env, array) {
		objects = append(objects, lookup[T](C.jlong(handle)))
	}
	return objects
}

//export Java_dev_tacit_bridge_Engine_release
func Java_dev_tacit_bridge_Engine_release(env *C.JNIEnv, _ C.jclass, handle C.jlong) {
	do(env, func() error {
		object, _ := handles.LoadAndDelete(int64(handle))
		if holder, ok := object.(interface{ Close() }); ok {
			holder.Close()
		}
		return nil
	})
}

//export Java_dev_tacit_bridge_Engine_setThreads
func Java_dev_tacit_bridge_Engine_setThreads(env *C.JNIEnv, _ C.jclass, threads C.jint) {
	do(env, func() error {
		guard.UseWorkers(int(threads))
		return nil
	})
}

//export Java_dev_tacit_bridge_Engine_setMemoryLimit
func Java_dev_tacit_bridge_Engine_setMemoryLimit(env *C.JNIEnv, _ C.jclass, bytes C.jlong) {
	do(env, func() error {
		debug.SetMemoryLimit(int64(bytes) + int64(len(heapFloor)))
		return nil
	})
}

//export Java_dev_tacit_bridge_Engine_collect
func Java_dev_tacit_bridge_Engine_collect(env *C.JNIEnv, _ C.jclass) {
	do(env, func() error {
		// A pool lets go of its items in the second collection.
		runtime.GC()
		debug.FreeOSMemory()
		return nil
	})
}

//export Java_dev_tacit_bridge_Engine_kernelName
func Java_dev_tacit_bridge_Engine_kernelName(env *C.JNIEnv, _ C.jclass) C.jarray {
	return call(env, func() (C.jarray, error) { return write(env, []byte(kernel.Name())), nil })
}

//export Java_dev_tacit_bridge_Engine_newRing
func Java_dev_tacit_bridge_Engine_newRing(env *C.JNIEnv, _ C.jclass, logN C.jint, q, p C.jarray) C.jlong {
	return call(env, func() (C.jlong, error) {
		return register(scheme.NewRing(int(logN), read[uint64](env, q), read[uint64](env, p)))
	})
}
