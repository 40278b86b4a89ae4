package main

// #include <jni.h>
import "C"

import (
	"tacit.dev/engine/codec"
	"tacit.dev/engine/guard"
	"tacit.dev/engine/scheme"
	"tacit.dev/engine/secret"
)

//export Java_dev_tacit_bridge_secret_SecretKey_generateKey
func Java_dev_tacit_bridge_secret_SecretKey_generateKey(env *C.JNIEnv, _ C.jclass, ring C.jlong) C.jlong {
	return call(env, func() (C.jlong, error) { return register(secret.Generate(lookup[*scheme.Ring](ring)), nil) })
}

//export Java_dev_tacit_bridge_secret_SecretKey_importKey
func Java_dev_tacit_bridge_secret_SecretKey_importKey(env *C.JNIEnv, _ C.jclass, ring C.jlong, data C.jarray) C.jlong {
	return call(env, func() (C.jlong, error) {
		bytes := read[byte](env, data)
		defer clear(bytes)
		return register(secret.Import(lookup[*scheme.Ring](ring), bytes))
	})
}

//export Java_dev_tacit_bridge_secret_SecretKey_exportKey
func Java_dev_tacit_bridge_secret_SecretKey_exportKey(env *C.JNIEnv, _ C.jclass, key C.jlong) C.jarray {
	return call(env, func() (C.jarray, error) {
		bytes := lookup[*secret.Key](key).Export()
		defer clear(bytes)
		return write(env, bytes), nil
	})
}

//export Java_dev_tacit_bridge_secret_SecretKey_keyId
func Java_dev_tacit_bridge_secret_SecretKey_keyId(env *C.JNIEnv, _ C.jclass, key C.jlong) C.jarray {
	return call(env, func() (C.jarray, error) {
		id := lookup[*secret.Key](key).ID
		return write(env, id[:]), nil
	})
}

//export Java_dev_tacit_bridge_secret_SecretKey_makeEvaluationKey
func Java_dev_tacit_bridge_secret_SecretKey_makeEvaluationKey(env *C.JNIEnv, _ C.jclass, key C.jlong, purpose C.jint) C.jarray {
	return call(env, func() (C.jarray, error) {
		data, err := lookup[*secret.Key](key).EvaluationKey(codec.Purpose(purpose))
		return write(env, data), err
	})
}

// mapAll fills out with work(i) for each i, on all cores.
func mapAll[T byte | uint64](env *C.JNIEnv, key *secret.Key, modulus C.jlong, count int, out C.jobjectArray, work func(*scheme.Space, int) ([]T, error)) error {
	space, err := key.Ring.Space(uint64(modulus))
	if err != nil {
		return err
	}
	results := make([][]T, count)
	err = guard.Each(count, func(i int) (err error) {
		results[i], err = work(space, i)
		return err
	})
	if err == nil {
		writeAll(env, results, out)
	}
	return err
}

//export Java_dev_tacit_bridge_secret_SecretKey_encryptAll
func Java_dev_tacit_bridge_secret_SecretKey_encryptAll(env *C.JNIEnv, _ C.jclass, handle, modulus C.jlong, levels, parts C.jarray, values, out C.jobjectArray) {
	do(env, func() error {
		key, level, part, slots := lookup[*secret.Key](handle), read[int32](env, levels), read[int32](env, parts), readAll[uint64](env, values)
		return mapAll(env, key, modulus, len(slots), out, func(s *scheme.Space, i int) ([]byte, error) {
			return key.Encrypt(s, int(level[i]), int(part[i]), slots[i])
		})
	})
}

//export Java_dev_tacit_bridge_secret_SecretKey_decryptAll
func Java_dev_tacit_bridge_secret_SecretKey_decryptAll(env *C.JNIEnv, _ C.jclass, handle, modulus C.jlong, parts C.jint, replies, out C.jobjectArray) {
	do(env, func() error {
		key, data := lookup[*secret.Key](handle), readAll[byte](env, replies)
		return mapAll(env, key, modulus, len(data), out, func(s *scheme.Space, i int) ([]uint64, error) {
			return key.Decrypt(s, int(parts), data[i])
		})
	})
}

//export Java_dev_tacit_bridge_secret_SecretKey_replyPhase
func Java_dev_tacit_bridge_secret_SecretKey_replyPhase(env *C.JNIEnv, _ C.jclass, handle, modulus C.jlong, parts C.jint, reply C.jarray) C.jarray {
	return call(env, func() (C.jarray, error) {
		key := lookup[*secret.Key](handle)
		space, err := key.Ring.Space(uint64(modulus))
		if err != nil {
			return 0, err
		}
		phase, _, err := key.Phase(space, int(parts), read[byte](env, reply))
		return write(env, phase), err
	})
}

//export Java_dev_tacit_bridge_secret_SecretKey_encryptAllScalars
func Java_dev_tacit_bridge_secret_SecretKey_encryptAllScalars(env *C.JNIEnv, _ C.jclass, handle, modulus C.jlong, levels, scales C.jarray, values, out C.jobjectArray) {
	do(env, func() error {
		key, level, scale, scalars := lookup[*secret.Key](handle), read[int32](env, levels), read[uint64](env, scales), readAll[uint64](env, values)
		return mapAll(env, key, modulus, len(scalars), out, func(s *scheme.Space, i int) ([]byte, error) {
			return key.EncryptScalars(s, int(level[i]), scale[i], scalars[i])
		})
	})
}

//export Java_dev_tacit_bridge_secret_SecretKey_decryptAllSums
func Java_dev_tacit_bridge_secret_SecretKey_decryptAllSums(env *C.JNIEnv, _ C.jclass, handle, modulus C.jlong, parts C.jarray, replies, out C.jobjectArray) {
	do(env, func() error {
		key, part, data := lookup[*secret.Key](handle), read[int32](env, parts), readAll[byte](env, replies)
		return mapAll(env, key, modulus, len(data), out, func(s *scheme.Space, i int) ([]uint64, error) {
			return key.DecryptSums(s, int(part[i]), data[i])
		})
	})
}

//export Java_dev_tacit_bridge_secret_SecretKey_encryptAllPlanes
func Java_dev_tacit_bridge_secret_SecretKey_encryptAllPlanes(env *C.JNIEnv, _ C.jclass, handle, modulus C.jlong, level C.jint, tags C.jarray, values, out C.jobjectArray) {
	do(env, func() error {
		key, tag, slots := lookup[*secret.Key](handle), read[uint64](env, tags), readAll[int32](env, values)
		return mapAll(env, key, modulus, len(slots), out, func(s *scheme.Space, i int) ([]byte, error) {
			return key.EncryptPlane(s, int(level), tag[i], slots[i])
		})
	})
}

//export Java_dev_tacit_bridge_secret_SecretKey_decryptAllPlanes
func Java_dev_tacit_bridge_secret_SecretKey_decryptAllPlanes(env *C.JNIEnv, _ C.jclass, handle, modulus C.jlong, tags C.jarray, planes, out C.jobjectArray) {
	do(env, func() error {
		key, tag, data := lookup[*secret.Key](handle), read[uint64](env, tags), readAll[byte](env, planes)
		return mapAll(env, key, modulus, len(data), out, func(s *scheme.Space, i int) ([]uint64, error) {
			return key.DecryptPlane(s, tag[i], data[i])
		})
	})
}

func cacheOne(env *C.JNIEnv, handle C.jlong, cache func(*secret.Key) (bool, error)) C.jboolean {
	return call(env, func() (C.jboolean, error) {
		if added, err := cache(lookup[*secret.Key](handle)); !added {
			return C.JNI_FALSE, err
		}
		return C.JNI_TRUE, nil
	})
}

//export Java_dev_tacit_bridge_secret_SecretKey_cacheOneZero
func Java_dev_tacit_bridge_secret_SecretKey_cacheOneZero(env *C.JNIEnv, _ C.jclass, handle C.jlong) C.jboolean {
	return cacheOne(env, handle, (*secret.Key).CacheZero)
}

//export Java_dev_tacit_bridge_secret_SecretKey_cacheOneBlank
func Java_dev_tacit_bridge_secret_SecretKey_cacheOneBlank(env *C.JNIEnv, _ C.jclass, handle C.jlong) C.jboolean {
	return cacheOne(env, handle, (*secret.Key).CacheBlank)
}
