// Package redact takes secrets out of text that is to be printed or stored.
package redact

import (
	"regexp"
	"strings"
)

var urlCredentials = regexp.MustCompile(`(://)[^/]*@|\?.*`)

// URL drops the user, the password and the query, which may hold a token.
func URL(text string) string {
	return urlCredentials.ReplaceAllString(text, "$1")
}

var urlLogin = regexp.MustCompile(`\b((?:https?|oci)://)[^/\s"'?#]+@`)

// Logins puts *** in the place of the login of each URL in a text. A user alone may be a token.
func Logins(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return urlLogin.ReplaceAllString(text, "$1***@")
}

// Address is URL for an address that may not parse, so that any @ but a digest's may end a password.
func Address(text string) string {
	beforeDigest, _, _ := strings.Cut(text, "@sha256:")
	at := strings.LastIndex(beforeDigest, "@")
	if at < 0 {
		return URL(text)
	}
	scheme, _, hasScheme := strings.Cut(text[:at], "://")
	if !hasScheme {
		return URL(text[at+1:])
	}
	return URL(scheme + "://" + text[at+1:])
}
