// Command libtacit is the engine as a JNI library. Every export runs inside call, so that a
// failure or a panic becomes a Java exception.
package main

/*
#include <jni.h>
#include <stdlib.h>

static jsize array_length(JNIEnv *env, jarray array) { return array ? (*env)->GetArrayLength(env, array) : 0; }

static int copy_array(JNIEnv *env, jarray array, void *memory, size_t bytes, int to_java) {
  void *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  if (!elements) return 0;
  __builtin_memcpy(to_java ? elements : memory, to_java ? memory : elements, bytes);
  (*env)->ReleasePrimitiveArrayCritical(env, array, elements, to_java ? 0 : JNI_ABORT);
  return 1;
}

static jarray new_bytes(JNIEnv *env, jsize length) { return (*env)->NewByteArray(env, length); }
static jarray new_longs(JNIEnv *env, jsize length) { return (*env)->NewLongArray(env, length); }
static jarray get_element(JNIEnv *env, jobjectArray array, jsize i) { return (*env)->GetObjectArrayElement(env, array, i); }
static void set_element(JNIEnv *env, jobjectArray array, jsize i, jarray element) { (*env)->SetObjectArrayElement(env, array, i, element); }
static void delete_reference(JNIEnv *env, jarray reference) { (*env)->DeleteLocalRef(env, reference); }

static void throw_failure(JNIEnv *env, const char *message) {
  if ((*env)->ExceptionCheck(env)) return;
  jclass type = (*env)->FindClass(env, "dev/tacit/bridge/EngineFailure");
  if (type) (*env)->ThrowNew(env, type, message);
}
*/
import "C"

import (
	"strings"
	"unsafe"

	"tacit.dev/engine/guard"
)

func main() {}

const outOfHeap = "the Java heap is exhausted"

// call returns the result of work, or throws "CODE message" into Java.
func call[T any](env *C.JNIEnv, work func() (T, error)) (result T) {
	err := guard.Call(func() (err error) {
		result, err = work()
		return err
	})
	if err != nil {
		// JNI strings must be modified UTF-8, which ASCII is.
		message := C.CString(strings.Map(func(r rune) rune {
			if r < ' ' || r > '~' {
				return '?'
			}
			return r
		}, string(guard.CodeOf(err))+" "+err.Error()))
		defer C.free(unsafe.Pointer(message))
		C.throw_failure(env, message)
	}
	return result
}

func do(env *C.JNIEnv, work func() error) {
	call(env, func() (struct{}, error) { return struct{}{}, work() })
}

type element interface{ byte | int32 | int64 | uint64 }

func transfer[T element](env *C.JNIEnv, array C.jarray, values []T, toJava C.int) {
	if len(values) > 0 && C.copy_array(env, array, unsafe.Pointer(&values[0]), C.size_t(len(values))*C.size_t(unsafe.Sizeof(values[0])), toJava) == 0 {
		panic(outOfHeap)
	}
}

// read copies a Java array, so that no Go value outlives the memory it points to.
func read[T element](env *C.JNIEnv, array C.jarray) []T {
	values := make([]T, C.array_length(env, array))
	transfer(env, array, values, 0)
	return values
}

func readAll[T element](env *C.JNIEnv, arrays C.jobjectArray) [][]T {
	all := make([][]T, C.array_length(env, C.jarray(arrays)))
	for i := range all {
		array := C.get_element(env, arrays, C.jsize(i))
		all[i] = read[T](env, array)
		C.delete_reference(env, array)
	}
	return all
}

func write[T byte | int64 | uint64](env *C.JNIEnv, values []T) C.jarray {
	var array C.jarray
	if unsafe.Sizeof(T(0)) == 1 {
		array = C.new_bytes(env, C.jsize(len(values)))
	} else {
		array = C.new_longs(env, C.jsize(len(values)))
	}
	if array == 0 {
		panic(outOfHeap)
	}
	transfer(env, array, values, 1)
	return array
}

func writeAll[T byte | uint64](env *C.JNIEnv, all [][]T, arrays C.jobjectArray) {
	if len(all) != int(C.array_length(env, C.jarray(arrays))) {
		panic("the result array has the wrong length")
	}
	for i, values := range all {
		array := write(env, values)
		C.set_element(env, arrays, C.jsize(i), array)
		C.delete_reference(env, array)
	}
}
