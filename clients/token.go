package clients

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/kubevitals/kubevitals/internal/textfile"
)

const maxTokenFile = 64 << 10

// TokenSource returns the bearer token for one call.
type TokenSource func(context.Context) (string, error)

// StaticToken always returns token.
func StaticToken(token string) TokenSource {
	return func(context.Context) (string, error) { return token, nil }
}

// TokenFile reads the token from path for each call, so that it follows a
// projected service account token as the kubelet rotates it.
func TokenFile(path string) TokenSource {
	return func(context.Context) (string, error) {
		token, err := textfile.Read(path, maxTokenFile)
		return string(token), err
	}
}

// bearer presents a TokenSource to gRPC.
type bearer TokenSource

func (b bearer) GetRequestMetadata(ctx context.Context, _ ...string) (map[string]string, error) {
	token, err := b(ctx)
	token = strings.TrimSpace(token)
	if err == nil && (token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' })) {
		err = errors.New("it must be one word of printable ASCII")
	}
	if err != nil {
		return nil, status.Error(codes.Unauthenticated, fmt.Sprintf("reading the token: %v", err))
	}
	return map[string]string{"authorization": "Bearer " + token}, nil
}

// RequireTransportSecurity makes gRPC itself refuse to send the token in clear text.
func (bearer) RequireTransportSecurity() bool { return true }
