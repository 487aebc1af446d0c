package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// serveCall runs a gRPC method for an HTTP request, in protojson.
func (s *Server) serveCall(w http.ResponseWriter, r *http.Request) {
	c := s.calls[r.PathValue("call")]
	if c == nil {
		writeError(w, status.Error(codes.NotFound, "the API has no such call"))
		return
	}
	if r.URL.RawQuery != "" {
		writeError(w, status.Error(codes.InvalidArgument, "the request goes in the body of a POST, as JSON, and not in the query"))
		return
	}
	stream := &httpStream{w: w, r: r, streams: c.streams}
	stream.ctx = metadata.NewIncomingContext(r.Context(), metadata.MD{":authority": {r.Host}, "authorization": r.Header["Authorization"]})
	switch err := s.serve(c, stream); {
	case err == nil:
	case stream.begun:
		writeErrorBody(w, err)
	default:
		writeError(w, err)
	}
}

// httpStream is a grpc.ServerStream that reads one JSON request and writes a line for each answer.
type httpStream struct {
	ctx            context.Context
	w              http.ResponseWriter
	r              *http.Request
	streams, begun bool
}

func (s *httpStream) Context() context.Context   { return s.ctx }
func (*httpStream) SetHeader(metadata.MD) error  { return nil }
func (*httpStream) SendHeader(metadata.MD) error { return nil }
func (*httpStream) SetTrailer(metadata.MD)       {}

func (s *httpStream) RecvMsg(request any) error {
	body, err := io.ReadAll(http.MaxBytesReader(s.w, s.r.Body, maxRequestBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return status.Errorf(codes.ResourceExhausted, "a request may have %d bytes", maxRequestBytes)
	}
	if err == nil && len(bytes.TrimSpace(body)) > 0 {
		err = protojson.Unmarshal(body, request.(proto.Message))
	}
	if err != nil {
		return status.Errorf(codes.InvalidArgument, "the request is not valid: %v", err)
	}
	if s.streams {
		control := http.NewResponseController(s.w)
		return errors.Join(control.SetReadDeadline(time.Time{}), control.SetWriteDeadline(time.Time{}))
	}
	return nil
}

func (s *httpStream) SendMsg(answer any) error {
	message, err := decoded(answer)
	if err != nil {
		return err
	}
	line, err := protojson.Marshal(message)
	if err != nil {
		return err
	}
	if !s.begun {
		s.begun = true
		header := s.w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Content-Type", "application/json")
		if s.streams {
			header.Set("Content-Type", "application/x-ndjson")
			header.Set("X-Accel-Buffering", "no") // Or an nginx ingress holds the lines back.
		}
	}
	if _, err := s.w.Write(append(line, '\n')); err != nil {
		return status.Error(codes.Canceled, err.Error())
	}
	return http.NewResponseController(s.w).Flush()
}

var httpStatuses = map[codes.Code]int{
	codes.InvalidArgument:    http.StatusBadRequest,
	codes.FailedPrecondition: http.StatusBadRequest,
	codes.Unauthenticated:    http.StatusUnauthorized,
	codes.PermissionDenied:   http.StatusForbidden,
	codes.NotFound:           http.StatusNotFound,
	codes.ResourceExhausted:  http.StatusTooManyRequests,
	codes.Unimplemented:      http.StatusNotImplemented,
	codes.Unavailable:        http.StatusServiceUnavailable,
}

func writeError(w http.ResponseWriter, err error) {
	code, known := httpStatuses[status.Code(err)]
	if !known {
		code = http.StatusInternalServerError
	}
	if code == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	writeErrorBody(w, err)
}

func writeErrorBody(w io.Writer, err error) {
	problem := status.Convert(err)
	body := map[string]map[string]string{"error": {"code": problem.Code().String(), "message": problem.Message()}}
	_ = json.NewEncoder(w).Encode(body) // A caller who has left cannot be told.
}
