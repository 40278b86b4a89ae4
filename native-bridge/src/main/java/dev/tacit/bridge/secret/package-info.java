/** The engine's secret keys, encryption and decryption. Only a client may use it. */
package dev.tacit.bridge.secret;
