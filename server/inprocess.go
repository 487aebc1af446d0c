package server

import (
	"context"
	"net"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	"github.com/kubevitals/kubevitals/aggregator"
)

// InProcess serves a graph with no socket and no login. stop ends every call and waits for it.
func InProcess(g *aggregator.Graph) (conn grpc.ClientConnInterface, stop func()) {
	return InProcessWith(Options{Graph: g})
}

// InProcessWith is InProcess with Clusters, Rollouts and Log too.
// opts.Rollouts must have passed spec.CheckNamed.
func InProcessWith(opts Options) (conn grpc.ClientConnInterface, stop func()) {
	s, err := newServer(Options{Graph: opts.Graph, Clusters: opts.Clusters, Rollouts: opts.Rollouts, Log: opts.Log})
	if err != nil {
		panic(err)
	}
	s.startServices()
	listener := bufconn.Listen(chunkBytes)
	client, err := grpc.NewClient("passthrough:///localhost",
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }),
		grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		panic(err) // The target and the options are constants.
	}
	var serving sync.WaitGroup
	serving.Go(func() { s.rollouts.Run(s.closing) })
	// Serve fails only when stop came first.
	serving.Go(func() { _ = s.grpc.Serve(listener) })
	return client, func() {
		_ = client.Close() // It fails only when closed before.
		s.close()
		s.grpc.Stop()
		serving.Wait()
	}
}
