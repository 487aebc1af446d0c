package main

import (
	"bytes"
	"context"
	bin "encoding/binary"
	"fmt"
	"io"
	"net/http"
	"path"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

var streamed = []schema.GroupVersionKind{podKind, replicaSetKind, deploymentKind, widgetKind}

const floorSynced = "synced"

// runFloor reads the four kinds' streaming lists and watches over client-go's
// transport, and throws the bytes away: the least that a client can cost.
func runFloor(kubeconfig string) {
	config := must(clientcmd.BuildConfigFromFlags("", kubeconfig))
	var readers sync.WaitGroup
	for _, kind := range streamed {
		body := openWatch(context.Background(), config, kind, "sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true")
		readers.Go(func() {
			buffer := make([]byte, 64<<10)
			for {
				// The bookmark that ends the list is flushed last, so it ends a read.
				n := must(body.Read(buffer))
				if bytes.Contains(buffer[max(0, n-512):n], []byte("initial-events-end")) {
					fmt.Println(floorSynced)
				}
			}
		})
	}
	readers.Wait()
}

func openWatch(ctx context.Context, config *rest.Config, kind schema.GroupVersionKind, query string) io.ReadCloser {
	prefix := "/apis"
	if kind.Group == "" {
		prefix = "/api"
	}
	url := config.Host + path.Join(prefix, kind.Group, kind.Version, resourceOf(kind)) + "?watch=true&" + query
	request := must(http.NewRequestWithContext(ctx, http.MethodGet, url, nil))
	request.Header.Set("Accept", "application/vnd.kubernetes.protobuf,application/json")
	request.Header.Set("Accept-Encoding", "identity")
	response, err := must(rest.HTTPClientFor(config)).Do(request)
	check(err)
	check(equal("the status of a watch", response.StatusCode, http.StatusOK))
	return response.Body
}

// podEventTimes starts to watch Pods as the floor does. The function that it
// returns gives the time at which each of the next n events arrived.
func podEventTimes(config *rest.Config, n int) func() []time.Time {
	body := openWatch(context.Background(), config, podKind, "sendInitialEvents=false&resourceVersionMatch=NotOlderThan")
	times := make([]time.Time, n)
	var reader sync.WaitGroup
	reader.Go(func() {
		defer body.Close()
		for i := range times {
			var size uint32
			check(bin.Read(body, bin.BigEndian, &size))
			must(io.CopyN(io.Discard, body, int64(size)))
			times[i] = time.Now()
		}
	})
	return func() []time.Time {
		reader.Wait()
		return times
	}
}
